/** The one syntax of a search, in the app, on the command line and for agents. No text is an error in it. */
import { TRUST_TIERS } from "../okf/facts.ts";
import { type Word, wordsOf } from "./words.ts";

export const QUERY_SYNTAX =
  'Words match by their start, whatever their case and accents. "Quoted words" must stand side by side, and -word ' +
  'must be absent. Filters: type:Metric (or type:"BigQuery Table"), tag:sales, folder:tables, status:draft, ' +
  "trust:human (or machine, unverified), is:stale (or fresh, attachment, page). A filter can have a - too.";

/** Filters given apart from the query's text. All must hold. */
export interface Filters {
  readonly type?: string;
  readonly tag?: string;
  readonly folder?: string;
  readonly status?: string;
  readonly trust?: string;
  readonly stale?: boolean;
}

const FACETS = ["type", "tag", "folder", "status", "trust", "is"] as const;

export interface Filter {
  readonly facet: (typeof FACETS)[number];
  readonly value: string;
  readonly negated: boolean;
}

/** Words that stand side by side: one word, a quoted phrase, or something like `order_id`. */
export interface Clause {
  readonly words: readonly Word[];
  /** The last word is whole, and not just the start of one. */
  readonly quoted: boolean;
  readonly negated: boolean;
  /** It adds a little to a page's rank, but a page need not have it. */
  readonly optional?: boolean;
}

export interface Query {
  readonly clauses: readonly Clause[];
  readonly filters: readonly Filter[];
}

const MAX_LENGTH = 1000;
const MAX_CLAUSES = 32;
const TOKEN = new RegExp(
  `(-(?=[^\\s-]))?(?:(${FACETS.join("|")}):(?=\\S))?(?:["“]([^"”]*)["”]?|(\\S+))`,
  "gi",
);

/** What makes an English question of some keywords. */
const FILLERS = new Set(
  "a an and are be can do does for from how i in is it my of on or the to we what when where which why with".split(
    " ",
  ),
);

const isFiller = ({ words, quoted }: Clause) =>
  !quoted && words.length === 1 && FILLERS.has(words[0]?.text ?? "");

function filterOf(facet: Filter["facet"], typed: string, negated = false): Filter {
  const value = typed.replace(/^(?:#|\.?\/)|\/$/g, "");
  const lower = value.toLowerCase();
  if (facet === "trust")
    return { facet, value: TRUST_TIERS.find((tier) => tier.startsWith(lower)) ?? value, negated };
  if (facet !== "is") return { facet, value, negated };
  return lower === "fresh" ? { facet, value: "stale", negated: !negated } : { facet, value: lower, negated };
}

export function parseQuery(text: string, given: Filters = {}): Query {
  const [clauses, filters] = [[] as Clause[], [] as Filter[]];
  for (const [, minus, name, phrase, word = ""] of text.slice(0, MAX_LENGTH).matchAll(TOKEN)) {
    const facet = FACETS.find((each) => each === name?.toLowerCase());
    const [words, negated] = [wordsOf(phrase ?? word), minus !== undefined];
    if (facet) filters.push(filterOf(facet, phrase ?? word, negated));
    else if (words.length > 0) clauses.push({ words, quoted: phrase !== undefined || negated, negated });
  }
  // Marks alone match no page, where an empty query matches all.
  if (clauses.length + filters.length === 0 && text.trim()) filters.push(filterOf("is", "nothing"));
  for (const facet of FACETS) {
    const value = facet === "is" ? undefined : given[facet];
    if (value) filters.push(filterOf(facet, value));
  }
  if (given.stale !== undefined) filters.push(filterOf("is", "stale", !given.stale));
  const kept = clauses.slice(0, MAX_CLAUSES);
  const hasKeyword = kept.some((clause) => !clause.negated && !isFiller(clause));
  return {
    clauses: kept.map((clause) => ({ ...clause, optional: hasKeyword && isFiller(clause) })),
    filters,
  };
}
