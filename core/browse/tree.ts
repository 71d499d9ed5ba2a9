/** The vault's files as the rows of a folder tree, handed out a screenful at a time. */
import type { PageId } from "../ids.ts";
import { fileNameOf, folderOf, withoutMarkdownExtension } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import type { Listed } from "../vault/page.ts";
import { compareNames } from "./order.ts";

export interface TreeEntry {
  readonly kind: "folder" | "page" | "attachment";
  /** A folder has none. */
  readonly id?: PageId;
  readonly path: string;
  readonly name: string;
}

export interface TreeRow extends TreeEntry {
  /** From 1, as are `place`, among the row's `siblings`. */
  readonly level: number;
  readonly place: number;
  readonly siblings: number;
}

export interface TreeQuery {
  /** The folders that show their contents. */
  readonly open: readonly string[];
  readonly from: number;
  readonly count: number;
}

/** Each folder's entries: folders first, then by name. */
type Folders = ReadonlyMap<string, readonly TreeEntry[]>;

interface Tree {
  readonly cursor: number;
  readonly files: Map<PageId, Listed>;
  readonly folders: Folders;
}

function arrange(files: Tree["files"]): Folders {
  const folders = new Map<string, TreeEntry[]>([["", []]]);
  function entriesOf(path: string): TreeEntry[] {
    const known = folders.get(path);
    if (known) return known;
    entriesOf(folderOf(path)).push({ kind: "folder", path, name: fileNameOf(path) });
    const entries: TreeEntry[] = [];
    folders.set(path, entries);
    return entries;
  }
  for (const { id, path, attachment } of files.values()) {
    const name = withoutMarkdownExtension(fileNameOf(path));
    entriesOf(folderOf(path)).push({ kind: attachment ? "attachment" : "page", id, path, name });
  }
  const rank = ({ kind }: TreeEntry) => (kind === "folder" ? 0 : 1);
  for (const entries of folders.values())
    entries.sort((a, b) => rank(a) - rank(b) || compareNames(a.name, b.name));
  return folders;
}

/** Typing changes no path, so it costs the tree one read. */
async function caughtUp({ pages }: Replica, tree?: Tree): Promise<Tree> {
  const { cursor, pages: changed } = await pages.changesSince(tree?.cursor);
  if (tree && changed && changed.length < 100) {
    const read = await pages.getMany(changed);
    const unmoved = read.every(
      ({ id, path, deleted }) => tree.files.get(id)?.path === (deleted ? undefined : path),
    );
    if (unmoved && read.length === changed.length) return { ...tree, cursor };
  }
  const files = new Map((await pages.list()).map((file) => [file.id, file]));
  return { cursor, files, folders: arrange(files) };
}

const trees = new WeakMap<Replica, Promise<Tree>>();

async function foldersOf(replica: Replica): Promise<Folders> {
  const before = trees.get(replica)?.catch(() => undefined) ?? Promise.resolve(undefined);
  const tree = before.then((known) => caughtUp(replica, known));
  trees.set(replica, tree);
  return (await tree).folders;
}

/** Calls `visit` for each visible row in turn, and returns how many there are. */
function walk(
  folders: Folders,
  open: readonly string[],
  visit: (row: TreeRow, index: number) => void,
): number {
  const opened = new Set(open);
  let index = 0;
  function descend(folder: string, level: number) {
    const entries = folders.get(folder) ?? [];
    entries.forEach(({ kind, id, path, name }, at) => {
      visit({ kind, id, path, name, level, place: at + 1, siblings: entries.length }, index++);
      if (kind === "folder" && opened.has(path)) descend(path, level + 1);
    });
  }
  descend("", 1);
  return index;
}

export async function rows(replica: Replica, { open, from, count }: TreeQuery) {
  const found: TreeRow[] = [];
  const total = walk(await foldersOf(replica), open, (row, index) => {
    if (index >= from && index < from + count) found.push(row);
  });
  return { total, first: from, rows: found };
}

/** The first visible row that has one of these paths. */
export async function rowOf(
  replica: Replica,
  open: readonly string[],
  paths: readonly string[],
): Promise<number | undefined> {
  let found: number | undefined;
  walk(await foldersOf(replica), open, (row, index) => {
    if (paths.includes(row.path)) found ??= index;
  });
  return found;
}

/** The start of a folder's entries, and how many it has. A folder with none does not exist, unless it is the root. */
export async function entries(replica: Replica, folder: string, limit: number) {
  const all = (await foldersOf(replica)).get(folder) ?? [];
  return { total: all.length, entries: all.slice(0, limit) };
}

/** Folders whose path holds `text`, for choosing one. */
export async function folderNames(replica: Replica, text: string, limit: number): Promise<string[]> {
  const paths = [...(await foldersOf(replica)).keys()];
  return paths.filter((path) => path && path.toLowerCase().includes(text.toLowerCase())).slice(0, limit);
}
