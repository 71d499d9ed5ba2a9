import { messageOf } from "../../core/errors.ts";
import type { VaultId } from "../../core/ids.ts";
import type { Vault } from "../../worker/client.ts";
import { download } from "../ui/download.ts";
import { toast } from "../ui/toasts.svelte.ts";
import { replayJournals, type Unsaved } from "./journal.ts";

/** Saves the typing that a closed tab left behind. Call it whenever a vault opens. */
export function recoverTyping(vault: VaultId, api: Vault): Promise<void> {
  async function downloadText({ page, tips, patches }: Unsaved) {
    const { applyPatch } = await import("../../core/text/patch.ts");
    const base = await api.pages.text(page, tips).catch(() => undefined);
    const whole = patches.reduce(
      (text, patch) => (text === undefined ? text : applyPatch(text, patch)),
      base,
    );
    const typed = patches.flat().map(([, , insert]) => insert);
    download("unsaved.md", new Blob([whole ?? typed.join("\n")]));
  }

  return replayJournals(
    vault,
    (shown, patch) => api.edit.patchBody(shown, patch),
    (unsaved, error, discard) =>
      toast(`Some of your typing is not saved. ${messageOf(error)}`, {
        problem: true,
        action: { title: "Download it", run: () => downloadText(unsaved).then(discard) },
      }),
  );
}
