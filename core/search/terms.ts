/** Besides its words, a page is indexed under its id, its names, its facets and its links. These terms start with a mark. */
import type { PageId } from "../ids.ts";
import { type Named, nameKey, pathFrom } from "../okf/directory.ts";
import type { Link } from "../okf/links.ts";
import type { Reference } from "../okf/references.ts";
import { fileNameOf, folderOf, foldPath } from "../okf/paths.ts";
import type { StoredSummary } from "./summary.ts";

export type Facet = "type" | "tag" | "folder" | "status" | "trust" | "stale" | "is";

/** Blocks put a line feed between terms, and terms a tab between their parts. */
const oneLine = (text: string) => text.replace(/[\n\t]/g, " ");

export const idTerm = (id: PageId): string => `=${id}`;

export const facetStart = (facet: Facet): string => `#${facet}:`;

/** What the terms of a value start with: of that value alone, or also of the folders or tags `nested` in it. */
export const facetPrefix = (facet: Facet, value: string, nested: boolean): string =>
  `${facetStart(facet)}${oneLine(foldPath(value))}/${nested ? "" : "\t"}`;

const facetTerm = (facet: Facet, value: string) => facetPrefix(facet, value, false) + oneLine(value);

/** `key` is the same for all spellings of `name`. */
export function readFacetTerm(term: string): { key: string; name: string } {
  const [key = "", name = ""] = term.split("\t");
  return { key, name };
}

export function facetTerms(page: StoredSummary): string[] {
  return [
    facetTerm("is", page.attachment ? "attachment" : "page"),
    facetTerm("folder", folderOf(page.path)),
    facetTerm("status", page.status),
    facetTerm("trust", page.trust),
    ...(page.type === undefined ? [] : [facetTerm("type", page.type)]),
    ...(page.staleFrom === undefined ? [] : [facetTerm("stale", String(page.staleFrom))]),
    ...page.tags.map((tag) => facetTerm("tag", tag.replace(/^#/, ""))),
  ];
}

/** All that a link to the page may end in. */
export const namesOf = ({ path, title, aliases = [] }: Omit<Named, "id">): string[] => [
  path,
  ...aliases,
  ...(title ? [title] : []),
  ...(foldPath(fileNameOf(path)) === "index.md" ? [folderOf(path)] : []),
];

export const nameTerm = (name: string): string => `@${oneLine(nameKey(name))}`;

export const LINK_START = ">";

/** What every link term starts with that may lead to something of this name. */
export const linksNaming = (name: string): string => `${LINK_START}${oneLine(nameKey(name))}\t`;

/** A Markdown link is kept as a path from the root, since where it leads does not depend on other pages. */
export function linkTerm({ form, target, unused }: Link, from: string): string | undefined {
  const path = pathFrom(folderOf(from), target);
  if (target === "" || path === undefined) return undefined;
  const kept = form === "markdown" ? `/${path}${path && target.endsWith("/") ? "/" : ""}` : target;
  return `${linksNaming(path)}${unused ? "unused" : form}\t${oneLine(kept)}`;
}

/** Undefined for an unused definition. */
export function readLinkTerm(term: string): Reference | undefined {
  const [, form, target = ""] = term.split("\t");
  return form === "markdown" || form === "wiki" || form === "field" ? { form, target } : undefined;
}
