import { myName } from "../shell/preferences.ts";
import { ask } from "../ui/dialogs.svelte.ts";
import { toast } from "../ui/toasts.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

export function askForName({ api, me }: OpenVault): Promise<void> {
  const run = (name: string) => api.people.renameMember((myName.value = name));
  return ask({
    title: "Change your name",
    field: { label: "Your name", value: me?.name },
    action: "Change",
    run,
  });
}

/** An invite leads straight into its vault, so one that names nobody admits a guest, who is then asked. */
export function greetGuest(vault: OpenVault): void {
  const name = vault.me?.name ?? "";
  if (!/^Guest [\da-f]{4}$/.test(name) || !vault.canWrite) return;
  toast(`Others see you as ${name}.`, { action: { title: "Give your name", run: () => askForName(vault) } });
}
