import { SvelteSet } from "svelte/reactivity";
import type { MenuItem } from "../ui/menu.ts";
import { attempt } from "../ui/toasts.svelte.ts";
import { matchesKeys } from "./keys.ts";

/** Something that the palette offers, and that its `keys` run. A key without Mod is ignored while typing. */
export type Command = MenuItem;

const providers = new SvelteSet<() => readonly Command[]>();

/** Offers commands for as long as the calling component is mounted. */
export function provideCommands(provider: () => readonly Command[]): void {
  $effect(() => {
    providers.add(provider);
    return () => providers.delete(provider);
  });
}

export const commands = (): Command[] => [...providers].flatMap((provider) => provider());

export function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const [target] = event.composedPath();
  const typing =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches("input:not([type=checkbox]), textarea, select"));
  if (typing && !event.ctrlKey && !event.metaKey) return;
  const command = commands().find(({ keys }) => keys && matchesKeys(keys, event));
  if (!command) return;
  event.preventDefault();
  void attempt(command.run);
}
