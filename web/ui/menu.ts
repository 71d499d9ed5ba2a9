import type { IconNode } from "lucide";
import { openDialog } from "./dialogs.svelte.ts";

export interface MenuItem {
  readonly title: string;
  readonly icon?: IconNode;
  /** A shortcut, to show beside the title. */
  readonly keys?: string;
  readonly danger?: boolean;
  /** Draws a rule above the item. */
  readonly divided?: boolean;
  readonly run: () => unknown;
}

/** Opens a menu under the button that was clicked, or at the pointer for a context menu. */
export function openMenu(event: MouseEvent, items: readonly MenuItem[]): Promise<void> {
  event.preventDefault();
  const button = event.type === "click" && event.currentTarget instanceof Element && event.currentTarget;
  const anchor = button ? button.getBoundingClientRect() : new DOMRect(event.clientX, event.clientY);
  return openDialog(import("./Menu.svelte"), { anchor, items });
}
