/** What the user is asked before files are made, imported, moved or deleted. */
import { FilePlus, FolderInput, Trash2 } from "lucide";
import { OkfError } from "../../core/errors.ts";
import { fileNameOf } from "../../core/okf/paths.ts";
import { ask, openDialog } from "../ui/dialogs.svelte.ts";
import type { MenuItem } from "../ui/menu.ts";
import { toast } from "../ui/toasts.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";
import type { Brought } from "./brought.ts";
import type { Movable } from "./intents.ts";

export const newPage = (folder: string): Promise<void> => openDialog(import("./NewPage.svelte"), { folder });

export const importInto = (brought: Brought): Promise<void> =>
  openDialog(import("./Import.svelte"), { brought });

const askToMove = (entry: Movable) => openDialog(import("./Move.svelte"), { entry });

function askToDelete({ api }: OpenVault, { id, path }: Movable) {
  return ask({
    title: `Delete ${fileNameOf(path)}?`,
    message: `${id ? "It goes" : "Everything in this folder goes"} to the trash, where it can be restored.`,
    action: "Delete",
    danger: true,
    async run() {
      const deleted = await api.intents.deleteAt(path);
      if (deleted.length === 0) throw new OkfError("not-found", "It has been moved or deleted already.");
      toast(`Deleted ${path}.`, { action: { title: "Undo", run: () => api.intents.restorePages(deleted) } });
    },
  });
}

/** What can be done to a file or a folder. */
export function entryActions(vault: OpenVault, entry: Movable): MenuItem[] {
  if (!vault.canWrite) return [];
  return [
    ...(entry.id ? [] : [{ title: "New page here", icon: FilePlus, run: () => newPage(entry.path) }]),
    { title: "Rename or move", icon: FolderInput, keys: "F2", run: () => askToMove(entry) },
    { title: "Delete", icon: Trash2, danger: true, run: () => askToDelete(vault, entry) },
  ];
}
