/** Making, moving and deleting, with what the user is asked before and told after. */
import { FilePlus, FolderInput, Trash2 } from "lucide";
import type { TreeEntry } from "../../core/browse/tree.ts";
import { OkfError } from "../../core/errors.ts";
import type { PageToCreate } from "../../core/intents/create.ts";
import { fileNameOf } from "../../core/okf/paths.ts";
import { navigate } from "../shell/router.svelte.ts";
import { pageUrl } from "../shell/routes.ts";
import { ask, openDialog } from "../ui/dialogs.svelte.ts";
import type { MenuItem } from "../ui/menu.ts";
import { toast } from "../ui/toasts.svelte.ts";
import { counted } from "../ui/wording.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

/** A file by its id, or a folder. */
export type Movable = Pick<TreeEntry, "id" | "path">;

export const newPage = (folder: string): Promise<void> => openDialog(import("./NewPage.svelte"), { folder });

export async function createPage({ id, api }: OpenVault, page: PageToCreate): Promise<void> {
  const url = pageUrl(id, (await api.intents.createPage(page)).path);
  navigate(url, { edit: true, replace: url === location.pathname });
}

export async function move({ api }: OpenVault, { id, path }: Movable, to: string): Promise<void> {
  if (to === path) return;
  const { relinked, skipped } = await (id ? api.intents.movePage(id, to) : api.intents.moveFolder(path, to));
  const updated = relinked.length > 0 ? ` Links in ${counted(relinked.length, "page")} follow it.` : "";
  const left =
    skipped.length > 0
      ? ` ${counted(skipped.length, "page")} that you may not change kept the old link.`
      : "";
  toast(`Moved to ${to}.${updated}${left}`, { sticky: left !== "" });
}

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
