/** Keeps links leading where they did while pages move. A link that still does is left as it was typed. */
import type { Content } from "./content.ts";
import { Directory, type Named, type Names, pathFrom, type Resolution, resolveLink } from "./directory.ts";
import { linksOf } from "./field-links.ts";
import { encodePath, markdownLink, relativePath } from "./link-text.ts";
import type { Link } from "./links.ts";
import { readWikilink } from "./references.ts";
import { fileNameOf, folderOf, foldPath, isInside, isMarkdown, withoutMarkdownExtension } from "./paths.ts";
import { inline } from "./spelling.ts";
import { fieldFrom, textOf } from "./values.ts";
import { readYaml } from "./yaml.ts";

export interface Move {
  readonly from: string;
  readonly to: string;
}

interface Retargeted {
  readonly link: Link;
  readonly target: string;
  /** What `target` leads to. */
  readonly path: string;
}

/** One file's move, or one folder's with all that is in it. */
export class Relinker {
  readonly #before: Names;
  readonly #after: Names;
  readonly #move: Move;

  /** `moved`: the pages of `names` that move. */
  constructor(names: Names, move: Move, moved: readonly Named[]) {
    this.#before = names;
    this.#move = move;
    const gone = new Set(moved.map(({ id }) => id));
    const arrived = new Directory(
      moved.map(({ title, ...page }) => ({
        ...page,
        path: this.pathAfter(page.path),
        title: title === withoutMarkdownExtension(fileNameOf(page.path)) ? undefined : title,
      })),
    );
    this.#after = {
      find: (by, key) => [...names.find(by, key).filter(({ id }) => !gone.has(id)), ...arrived.find(by, key)],
      hasFolder: (folder) => arrived.hasFolder(folder) || (!this.#moves(folder) && names.hasFolder(folder)),
    };
  }

  #moves(path: string): boolean {
    return isInside(`${path}/`, this.#move.from);
  }

  pathAfter(path: string): string {
    const { from, to } = this.#move;
    return this.#moves(path)
      ? [to, ...path.split("/").slice(from.split("/").length)].filter(Boolean).join("/")
      : path;
  }

  /** The content of the page that was at `from`, and how many of its links changed. */
  relink(content: Content, from: string): { content: Content; links: number } {
    const edits = linksOf(content).flatMap((link) => this.#retarget(link, from) ?? []);
    const within = (field: string | undefined, text: string) =>
      splice(
        text,
        edits.filter(({ link }) => link.field === field).map((edit) => respelled(text, edit)),
      );
    const fields = content.fields.map((field) => {
      const source = within(field.key, field.source);
      return source === field.source ? field : fieldFrom(field.key, source);
    });
    return {
      content: { frame: content.frame, fields, body: within(undefined, content.body) },
      links: edits.length,
    };
  }

  /** The target that the link needs, in the style that it has. Undefined if its own will do. */
  #retarget(link: Link, from: string): Retargeted | undefined {
    const was = resolveLink(this.#before, from, link);
    const path = this.#destination(link, from, was);
    if (path === undefined) return undefined;
    const here = this.pathAfter(from);
    const leadsThere = (target: string) =>
      this.#isSame(was, resolveLink(this.#after, here, { ...link, target }));
    const respelt =
      was.kind === "page" &&
      foldPath(this.#move.from) === foldPath(this.#move.to) &&
      this.#moves(was.page.path);
    // Case matters to most readers of a Markdown link, though not to us.
    if (leadsThere(link.target) && !(respelt && link.form !== "wiki")) return undefined;
    const spelled = isMarkdown(link.target) ? path : withoutMarkdownExtension(path);
    const slash = link.target.endsWith("/") && spelled ? "/" : "";
    const target = [...styles(link, from, here, spelled).map((each) => each + slash), `/${path}`].find(
      leadsThere,
    );
    return target === undefined || target === link.target ? undefined : { link, target, path };
  }

  #destination(link: Link, from: string, was: Resolution): string | undefined {
    if (link.target === "" || was.kind === "outside") return undefined;
    if (was.kind === "page") {
      const path = this.pathAfter(was.page.path);
      return was.index && fileNameOf(path) === "index.md" ? folderOf(path) : path;
    }
    // Only a Markdown link is sure to mean a path.
    if (was.kind === "missing" && link.form !== "markdown") return undefined;
    const written = link.form === "markdown" ? pathFrom(folderOf(from), link.target) : was.path;
    return written === undefined ? undefined : this.pathAfter(written);
  }

  #isSame(was: Resolution, now: Resolution): boolean {
    if (was.kind === "outside" || now.kind === "outside") return false;
    if (was.kind === "page") return now.kind === "page" && now.page.id === was.page.id;
    const path =
      now.kind !== "page"
        ? now.path
        : now.index && was.kind === "folder"
          ? folderOf(now.page.path)
          : now.page.path;
    return foldPath(path) === foldPath(this.pathAfter(was.path));
  }
}

/** Ways to spell `path` from `here`, the closest to how the link was typed at `from` first. */
function styles({ form, target }: Link, from: string, here: string, path: string): string[] {
  if (target.startsWith("/")) return [`/${path}`];
  const near = relativePath(here, path) || ".";
  if (target.startsWith("./") && !near.startsWith(".")) return [`./${near}`];
  if (form === "markdown" || target.startsWith(".")) return [near];
  if (form === "wiki") return target.includes("/") ? [path] : [fileNameOf(path), path];
  return target.includes("/") && folderOf(from) !== "" ? [path, near] : [near];
}

type Edit = readonly [start: number, end: number, text: string];

function respelled(text: string, { link, target, path }: Retargeted): Edit {
  const { start, end, targetStart, targetEnd } = link;
  const fragment = link.fragment === undefined ? "" : `#${link.fragment}`;
  if (link.field !== undefined) {
    const value = textOf(readYaml(text.slice(start, end), "typed")) ?? "";
    if (link.form === "wiki")
      return [start, end, inline(value.replace(/^\[\[[^#|\]]*/, () => `[[${target}`))];
    return [start, end, inline((/[%#:]/.test(target) ? encodePath(target) : target) + fragment)];
  }
  if (link.form === "markdown") {
    const encoded = encodePath(target);
    return [targetStart, targetEnd, text[targetStart - 1] === "<" ? encoded.replaceAll("%20", " ") : encoded];
  }
  if (!/[#|[\]\n]/.test(target)) return [targetStart, targetEnd, target];
  // A wikilink has no way to spell these characters.
  const { label = link.target } = readWikilink(text.slice(targetStart, end - 2));
  return [start, end, markdownLink({ path, text: label, heading: link.fragment, embed: link.embed })];
}

function splice(text: string, edits: Edit[]): string {
  let [result, at] = ["", 0];
  for (const [start, end, replacement] of edits.sort(([left], [right]) => left - right)) {
    result += text.slice(at, start) + replacement;
    at = end;
  }
  return result + text.slice(at);
}
