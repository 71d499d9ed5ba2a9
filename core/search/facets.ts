import type { Reading } from "./reading.ts";
import { facetStart, readFacetTerm } from "./terms.ts";

export interface Counted {
  readonly name: string;
  readonly count: number;
}

/** How many pages have each tag or type, the most first. Spellings that differ by case count as the commonest. */
export async function countFacet(reading: Reading, facet: "tag" | "type"): Promise<Counted[]> {
  const counts = new Map<string, number>();
  await reading.postings(
    facetStart(facet),
    false,
    (term) => () => counts.set(term, (counts.get(term) ?? 0) + 1),
  );
  const merged = new Map<string, Counted>();
  const most = (left: Counted, right: Counted) =>
    right.count - left.count || (left.name < right.name ? -1 : 1);
  for (const { key, name, count } of Array.from(counts, ([term, count]) => ({
    ...readFacetTerm(term),
    count,
  })).sort(most)) {
    const other = merged.get(key);
    merged.set(key, { name: other?.name ?? name, count: count + (other?.count ?? 0) });
  }
  return [...merged.values()].sort(most);
}
