import type { PageId } from "../ids.ts";
import { isInside } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";

/** Deletes the file at a path, or all that is in the folder there, as one record. Returns what `restorePages` takes. */
export async function deleteAt(replica: Replica, path: string): Promise<PageId[]> {
  const file = await replica.pages.at(path);
  const doomed = file
    ? [file]
    : (await replica.pages.list()).filter((page) => path && isInside(page.path, path));
  return replica.change(async (draft) => {
    for (const { id } of doomed) {
      const page = file ?? (await draft.get(id));
      if (page && !page.deleted) await draft.delete(page);
    }
    return doomed.map(({ id }) => id);
  });
}

export const restorePages = (replica: Replica, ids: readonly PageId[]): Promise<void> =>
  replica.change(async (draft) => {
    for (const id of ids) await draft.undelete(id);
  });
