import { pathFrom } from "../okf/directory.ts";
import type { Reference } from "../okf/references.ts";
import { folderOf } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";

export interface Destination {
  /** A folder's ends in a slash. */
  readonly path: string;
  readonly missing?: true;
}

/**
 * Where the links of the page at `from` lead; undefined for one that leads out of the vault. A link that spells its
 * file's path is answered without the catalog, so that most pages need not wait for it.
 */
export async function follow(
  replica: Replica,
  from: string,
  references: readonly Reference[],
): Promise<(Destination | undefined)[]> {
  const spelled = await Promise.all(
    references.map(async ({ target }) => {
      const path = pathFrom(folderOf(from), target);
      return path && !target.endsWith("/") ? (await replica.pages.at(path))?.path : undefined;
    }),
  );
  const rest = references.filter((_, at) => spelled[at] === undefined);
  const catalog = rest.length > 0 ? (await import("../search/catalog.ts")).Catalog.of(replica) : undefined;
  const resolutions = (await catalog?.resolve(from, rest)) ?? [];
  return spelled.map((path) => {
    if (path !== undefined) return { path };
    const to = resolutions.shift();
    if (to?.kind === "page") return { path: to.page.path };
    if (to?.kind === "folder") return { path: to.path && `${to.path}/` };
    return to?.kind === "missing" ? { path: to.path, missing: true } : undefined;
  });
}
