/** Where a vault's pages go as files, so that no two names collide on any file system. */
import type { PageId } from "../ids.ts";
import { folderOf, foldPath, joinPath, withSuffix } from "../okf/paths.ts";
import type { Listed } from "../vault/page.ts";
import { copyMark } from "../view/claims.ts";

export const LOG_PATH = "log.md";

/** A folder, under the first of its spellings. */
export interface Contents {
  readonly path: string;
  readonly files: Listed[];
  readonly folders: string[];
}

export interface Layout {
  /** Every live page, at its file's path. */
  readonly files: readonly Listed[];
  /** The pages whose file cannot have their path, because a folder or another file does. */
  readonly displaced: ReadonlyMap<PageId, string>;
  /** The indexes to generate, by path. */
  readonly indexes: ReadonlyMap<string, Contents>;
  /** Whether to generate the log. */
  readonly log: boolean;
}

/** The name of a copy that stands beside `path`. */
export const copyPath = (path: string, id: PageId, serial = ""): string =>
  withSuffix(path, `.conflict-${copyMark(id).slice(0, 8)}${serial}`);

/** `listed` is in the order of its paths. */
export function layoutOf(listed: readonly Listed[]): Layout {
  const folders = new Map<string, Contents>([["", { path: "", files: [], folders: [] }]]);
  const contentsOf = (path: string): Contents => {
    let contents = folders.get(foldPath(path));
    if (!contents) {
      folders.set(foldPath(path), (contents = { path, files: [], folders: [] }));
      contentsOf(folderOf(path)).folders.push(path);
    }
    return contents;
  };
  const homes = listed.map(({ path }) => contentsOf(folderOf(path)));

  const taken = new Set(folders.keys());
  const take = (path: string) => taken.size < taken.add(foldPath(path)).size;
  const placed = listed.map(({ path }) => take(path));
  const displaced = new Map<PageId, string>();
  const files = listed.map((file, index) => {
    let { path } = file;
    if (!placed[index]) {
      do path = copyPath(path, file.id);
      while (!take(path));
      displaced.set(file.id, path);
      file = { ...file, path };
    }
    homes[index]?.files.push(file);
    return file;
  });

  const indexes = [...folders.values()].map((folder) => [joinPath(folder.path, "index.md"), folder] as const);
  return { files, displaced, indexes: new Map(indexes.filter(([path]) => take(path))), log: take(LOG_PATH) };
}
