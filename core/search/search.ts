import type { Page } from "../vault/page.ts";
import type { Pages } from "../view/pages.ts";
import type { Clause, Query } from "./query.ts";
import { needsText, rank } from "./ranking.ts";
import type { Reading } from "./reading.ts";
import { excerpt, flattened, marked, type Snippet, snippetOf } from "./snippet.ts";
import { type Summary, summaryAt } from "./summary.ts";
import { foldText, patternOf } from "./words.ts";

export interface Paging {
  readonly offset?: number;
  readonly limit?: number;
}

export interface Hit extends Summary {
  readonly snippet: Snippet;
}

export interface Results {
  readonly hits: readonly Hit[];
  /** How many pages match: at most so many, unless `exact`. Phrases are confirmed only as far as the hits need. */
  readonly total: number;
  readonly exact: boolean;
  /** No page has every word, so these have some of them. */
  readonly loose: boolean;
}

/** How many pages one search reads to confirm its phrases. */
const MAX_CONFIRMED = 4096;

/** A hit shows its title already. */
const TOP_HEADING = /^\s*# .*/;

function confirms(page: Page, phrases: readonly (readonly [Clause, RegExp])[]): boolean {
  const text = foldText([page.path, ...page.fields.map(({ source }) => source), page.body].join("\n"));
  return phrases.every(([{ negated }, pattern]) => negated !== text.search(pattern) >= 0);
}

export async function search(
  reading: Reading,
  pages: Pages,
  query: Query,
  paging: Paging,
  now: number,
): Promise<Results> {
  const { offset = 0, limit = 20 } = paging;
  const { slots, loose } = await rank(reading, query, now);
  const clauses = query.clauses.map((clause) => [clause, patternOf(clause.words, clause.quoted)] as const);
  const phrases = clauses.filter(([clause]) => needsText(clause) && (clause.quoted || !loose));
  const patterns = clauses
    .filter(([{ negated, optional }]) => !negated && !optional)
    .map(([, pattern]) => pattern);

  const hits: Hit[] = [];
  let next = phrases.length > 0 ? 0 : offset;
  let [passed, rejected] = [next, 0];
  for (
    let batch = limit;
    hits.length < limit && next < slots.length && rejected < MAX_CONFIRMED;
    batch = 64
  ) {
    const summaries = await reading.summaries(slots.slice(next, (next += batch)));
    const read = new Map((await pages.getMany(summaries.map(({ id }) => id))).map((page) => [page.id, page]));
    for (const summary of summaries) {
      const page = read.get(summary.id);
      if (!page || page.deleted || (phrases.length > 0 && !confirms(page, phrases))) rejected++;
      else if (passed++ >= offset && hits.length < limit) {
        const body = page.body.replace(TOP_HEADING, "");
        const opening = () => excerpt(summary.description ?? flattened(body.slice(0, 1000)), 0);
        hits.push({
          ...summaryAt(summary, now),
          snippet: snippetOf(body, patterns) ?? marked(opening(), patterns),
        });
      }
    }
  }
  return { hits, total: slots.length - rejected, exact: phrases.length === 0 || next >= slots.length, loose };
}
