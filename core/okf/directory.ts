/** Where a link leads. It is decided when asked, so a link to a missing page works from the moment that it exists. */
import type { PageId } from "../ids.ts";
import type { Reference } from "./references.ts";
import { fileNameOf, folderOf, foldPath, isMarkdown, joinPath, withoutMarkdownExtension } from "./paths.ts";

/** A live page or attachment, by all that a link may call it. */
export interface Named {
  readonly id: PageId;
  readonly path: string;
  readonly title?: string;
  readonly aliases?: readonly string[];
}

export type Resolution =
  /** `index`: the link names the folder that this page is the `index.md` of. */
  | { readonly kind: "page"; readonly page: Named; readonly index?: true }
  | { readonly kind: "folder"; readonly path: string }
  /** `path`: where a file would satisfy the link. */
  | { readonly kind: "missing"; readonly path: string }
  | { readonly kind: "outside" };

export interface Names {
  /** Each takes a folded text. `path` has its extension, and `name` has any but `.md`. */
  find(by: "path" | "name" | "title" | "alias", key: string): readonly Named[];
  hasFolder(folded: string): boolean;
}

/** The last part of a path or a title as links to it are matched. */
export const nameKey = (text: string): string => foldPath(withoutMarkdownExtension(fileNameOf(text)));

type Lookup = Parameters<Names["find"]>[0];

const KEYS: Record<Lookup, (page: Named) => readonly string[]> = {
  path: ({ path }) => [foldPath(path)],
  name: ({ path }) => [nameKey(path)],
  title: ({ title }) => (title ? [foldPath(title)] : []),
  alias: ({ aliases = [] }) => aliases.map(foldPath),
};

/** Each lookup table is made when a link first needs it. */
export class Directory implements Names {
  readonly #pages: Set<Named>;
  readonly #tables = new Map<Lookup, Map<string, Named[]>>();
  #folders: Set<string> | undefined;

  constructor(pages: Iterable<Named> = []) {
    this.#pages = new Set(pages);
  }

  get pages(): ReadonlySet<Named> {
    return this.#pages;
  }

  add(page: Named): void {
    this.#pages.add(page);
    this.#folders = undefined;
    for (const [by, table] of this.#tables) enter(table, by, page);
  }

  /** Takes the very object that was added. */
  remove(page: Named): void {
    this.#pages.delete(page);
    this.#folders = undefined;
    for (const [by, table] of this.#tables) {
      for (const key of KEYS[by](page))
        table.set(key, table.get(key)?.filter((other) => other !== page) ?? []);
    }
  }

  find(by: Lookup, key: string): readonly Named[] {
    let table = this.#tables.get(by);
    if (!table) {
      this.#tables.set(by, (table = new Map<string, Named[]>()));
      for (const page of this.#pages) enter(table, by, page);
    }
    return table.get(key) ?? [];
  }

  hasFolder(folded: string): boolean {
    if (!this.#folders) {
      this.#folders = new Set([""]);
      for (const { path } of this.#pages) {
        for (let folder = foldPath(folderOf(path)); !this.#folders.has(folder); folder = folderOf(folder)) {
          this.#folders.add(folder);
        }
      }
    }
    return this.#folders.has(folded);
  }
}

function enter(table: Map<string, Named[]>, by: Lookup, page: Named): void {
  for (const key of KEYS[by](page)) {
    const others = table.get(key);
    if (others) others.push(page);
    else table.set(key, [page]);
  }
}

/** The path that `target` spells from a folder. Undefined if it climbs out of the vault. */
export function pathFrom(folder: string, target: string): string | undefined {
  const joined = target.startsWith("/") ? target.slice(1) : joinPath(folder, target);
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(joined)) return joined;
  const parts: string[] = [];
  for (const part of joined.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/** `from` is the path of the page that has the link. */
export function resolveLink(names: Names, from: string, { form, target }: Reference): Resolution {
  const near = target === "" ? from : pathFrom(folderOf(from), target);
  const rooted = form === "markdown" || target.startsWith(".") ? undefined : pathFrom("", target);
  const paths = [near, rooted].filter((path) => path !== undefined);
  const [first] = paths;
  if (first === undefined) return { kind: "outside" };
  const namesFolder = target.endsWith("/");
  const page = namesFolder
    ? undefined
    : (firstOf(paths, (path) => fileAt(names, path)) ??
      (form === "wiki" ? byName(names, target) : undefined));
  if (page) return { kind: "page", page };
  const folder =
    form === "wiki" && !namesFolder ? undefined : firstOf(paths, (path) => folderAt(names, path));
  if (folder) return folder;
  const wanted = form === "wiki" ? (rooted ?? first) : first;
  if (namesFolder) return { kind: "missing", path: joinPath(wanted, "index.md") };
  return { kind: "missing", path: /\.[a-z][a-z\d]{0,4}$/i.test(wanted) ? wanted : `${wanted}.md` };
}

function firstOf<Found>(
  paths: readonly string[],
  find: (path: string) => Found | undefined,
): Found | undefined {
  for (const path of paths) {
    const found = find(path);
    if (found) return found;
  }
  return undefined;
}

function fileAt(names: Names, path: string): Named | undefined {
  const folded = foldPath(path);
  return (
    names.find("path", folded)[0] ?? (isMarkdown(path) ? undefined : names.find("path", `${folded}.md`)[0])
  );
}

/** A folder with no `index.md` of its own has a generated one, as the root has a `log.md`. */
function folderAt(names: Names, path: string): Resolution | undefined {
  const [page] = names.find("path", foldPath(joinPath(path, "index.md")));
  if (page) return { kind: "page", page, index: true };
  const folder = fileNameOf(path) === "index.md" || path === "log.md" ? folderOf(path) : path;
  return names.hasFolder(foldPath(folder)) ? { kind: "folder", path: folder } : undefined;
}

/** Of several pages with one name, the one nearest the root is meant, on every replica. */
function byName(names: Names, target: string): Named | undefined {
  const folded = foldPath(target);
  const tail = `/${withoutMarkdownExtension(folded)}`;
  const nearest = (pages: readonly Named[]) =>
    pages.length < 2
      ? pages[0]
      : pages.reduce((best, page) => (comesFirst(page.path, best.path) ? page : best));
  const named = names.find("name", nameKey(target));
  return (
    nearest(named.filter(({ path }) => withoutMarkdownExtension(foldPath(path)).endsWith(tail))) ??
    nearest(names.find("title", folded)) ??
    nearest(names.find("alias", folded))
  );
}

function comesFirst(path: string, other: string): boolean {
  const deeper = path.split("/").length - other.split("/").length;
  return deeper === 0 ? path < other : deeper < 0;
}
