/** Making and moving, with what the user is shown afterwards. */
import type { TreeEntry } from "../../core/browse/tree.ts";
import type { PageToCreate } from "../../core/intents/create.ts";
import { navigate } from "../shell/router.svelte.ts";
import { pageUrl } from "../shell/routes.ts";
import { toast } from "../ui/toasts.svelte.ts";
import { counted } from "../ui/wording.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

/** A file by its id, or a folder. */
export type Movable = Pick<TreeEntry, "id" | "path">;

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
