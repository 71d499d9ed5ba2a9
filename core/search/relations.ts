/** What the links of all pages add up to. */
import type { PageId } from "../ids.ts";
import { type Directory, type Named, type Names, type Resolution, resolveLink } from "../okf/directory.ts";
import { linksOf } from "../okf/field-links.ts";
import { byPath, fileNameOf, foldPath, isMarkdown, withoutMarkdownExtension } from "../okf/paths.ts";
import type { Reference } from "../okf/references.ts";
import type { Page } from "../vault/page.ts";
import type { Reading, Slot } from "./reading.ts";
import { excerpt, flattened, type Snippet } from "./snippet.ts";
import { LINK_START, readLinkTerm } from "./terms.ts";

export interface Wanted {
  /** Where the page would go. */
  readonly path: string;
  readonly title: string;
  /** The pages that link to it, by path. */
  readonly referrers: readonly Named[];
}

export interface Graph {
  readonly nodes: readonly Named[];
  /** Pairs of places in `nodes`: a page, then one that it links to. */
  readonly edges: Uint32Array;
}

/** A reading with its pages' names at hand. */
export interface Atlas {
  readonly reading: Reading;
  readonly names: Directory;
  readonly bySlot: readonly Named[];
}

/** Visits each link with where it leads. */
function eachLink(
  { reading, names, bySlot }: Atlas,
  visit: (from: Named, to: Resolution, link: Reference) => void,
) {
  return reading.postings(LINK_START, false, (term) => {
    const link = readLinkTerm(term);
    const fixed = link?.form === "markdown" ? resolveLink(names, "", link) : undefined;
    const take = (slot: Slot) => {
      const from = bySlot[slot];
      if (link && from) visit(from, fixed ?? resolveLink(names, from.path, link), link);
    };
    return link && take;
  });
}

/** Beyond so many, one pass over all links is quicker than looking each up. */
const MANY_PREFIXES = 32;

/** The pages with a link whose term starts with one of `prefixes`, wherever it leads. */
export async function pagesLinking(
  { reading, bySlot }: Atlas,
  prefixes: ReadonlySet<string>,
): Promise<Named[]> {
  const slots = new Set<Slot>();
  for (const prefix of prefixes.size > MANY_PREFIXES ? [LINK_START] : prefixes) {
    await reading.postings(prefix, false, (term) =>
      prefixes.has(term.slice(0, term.indexOf("\t") + 1)) ? (slot) => slots.add(slot) : undefined,
    );
  }
  return [...slots].flatMap((slot) => bySlot[slot] ?? []);
}

/** A path in the frontmatter wants a page only if it says `.md`: it may be the name of something else. */
export async function wantedPages(atlas: Atlas): Promise<Wanted[]> {
  const wanted = new Map<string, { path: string; referrers: Set<Named> }>();
  await eachLink(atlas, (from, to, link) => {
    if (to.kind !== "missing" || !isMarkdown(link.form === "field" ? link.target : to.path)) return;
    const key = foldPath(to.path);
    const entry = wanted.get(key) ?? { path: to.path, referrers: new Set() };
    if (to.path < entry.path) entry.path = to.path;
    entry.referrers.add(from);
    wanted.set(key, entry);
  });
  return [...wanted.values()]
    .sort((left, right) => right.referrers.size - left.referrers.size || byPath(left, right))
    .map(({ path, referrers }) => ({
      path,
      title: withoutMarkdownExtension(fileNameOf(path)),
      referrers: [...referrers].sort(byPath),
    }));
}

export async function graphOf(atlas: Atlas): Promise<Graph> {
  const nodes = atlas.bySlot.filter(({ path }, slot) => atlas.reading.live[slot] && isMarkdown(path));
  const places = new Map(nodes.map(({ id }, place) => [id, place]));
  const pairs = new Set<number>();
  await eachLink(atlas, (from, to) => {
    const [source, target] = [places.get(from.id), to.kind === "page" ? places.get(to.page.id) : undefined];
    if (source !== undefined && target !== undefined && source !== target)
      pairs.add(source * nodes.length + target);
  });
  const edges = new Uint32Array(2 * pairs.size);
  let at = 0;
  for (const pair of pairs) {
    edges[at++] = Math.floor(pair / nodes.length);
    edges[at++] = pair % nodes.length;
  }
  return { nodes, edges };
}

const CONTEXT_REACH = 600;

/** The words around the first link of `page` that leads to `id`, with the link's own marked. */
export function contextOf(page: Page, id: PageId, names: Names): Snippet {
  const link = linksOf(page).find((each) => {
    const to = resolveLink(names, page.path, each);
    return to.kind === "page" && to.page.id === id;
  });
  if (!link) return { text: "", marks: [] };
  if (link.field !== undefined) return { text: `${link.field}: ${link.target}`, marks: [] };
  const { body } = page;
  const lead = body.slice(Math.max(0, link.start - CONTEXT_REACH), link.start);
  const [rest = ""] = body.slice(link.end, link.end + CONTEXT_REACH).split("\n");
  const [before, own] = [
    flattened(lead.slice(lead.lastIndexOf("\n") + 1)),
    flattened(body.slice(link.start, link.end)),
  ];
  const text = excerpt(before + own + flattened(rest), before.length);
  const at = own ? text.indexOf(own) : -1;
  return { text, marks: at < 0 ? [] : [[at, at + own.length]] };
}
