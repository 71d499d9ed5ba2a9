import { Download, History, Link, Waypoints } from "lucide";
import { OkfError } from "../../core/errors.ts";
import type { PageId } from "../../core/ids.ts";
import { emitFile } from "../../core/okf/file.ts";
import { fileNameOf } from "../../core/okf/paths.ts";
import type { Page } from "../../core/vault/page.ts";
import { entryActions } from "../files/actions.ts";
import { navigate } from "../shell/router.svelte.ts";
import { pageUrl, screenUrl } from "../shell/routes.ts";
import { download } from "../ui/download.ts";
import type { MenuItem } from "../ui/menu.ts";
import { toast } from "../ui/toasts.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

/** Gives the body with a change made, or undefined if what it was to change is no longer there. */
export type BodyEdit = (body: string) => string | undefined;

let lastEdit: Promise<unknown> = Promise.resolve();

/** Edits take turns, so that two quick ticks on neighbouring lines are not taken for two authors' overlapping changes. */
export function editBody({ api }: OpenVault, id: PageId, edit: BodyEdit): Promise<void> {
  const run = async () => {
    const page = await api.pages.get(id);
    const body = page && edit(page.body);
    if (!page || body === undefined) throw new OkfError("invalid", "The page has just changed. Try again.");
    await api.edit.setBody({ id, tips: page.tips }, body);
  };
  return (lastEdit = lastEdit.then(run, run));
}

export function pageCommands(vault: OpenVault, page: Page): MenuItem[] {
  const { id, path, attachment } = page;
  const file = async () => (attachment ? vault.api.file(attachment, path) : new Blob([emitFile(page)]));
  async function copyLink() {
    await navigator.clipboard.writeText(location.origin + pageUrl(vault.id, path));
    toast("Copied the link.");
  }
  return [
    { title: "History", icon: History, run: () => navigate(screenUrl(vault.id, "history", { page: id })) },
    {
      title: "Graph around this page",
      icon: Waypoints,
      run: () => navigate(screenUrl(vault.id, "graph", { around: path })),
    },
    { title: "Copy link", icon: Link, run: copyLink },
    { title: "Download", icon: Download, run: async () => download(fileNameOf(path), await file()) },
    ...(page.deleted ? [] : entryActions(vault, { id, path })).map((item, at) => ({
      ...item,
      divided: at === 0,
    })),
  ];
}
