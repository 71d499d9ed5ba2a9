/** Which pages a query matches as far as postings can tell, and how well. */
import type { Clause, Filter, Query } from "./query.ts";
import { type Reading, type Slot, slotsIn } from "./reading.ts";
import { facetPrefix, facetStart } from "./terms.ts";
import { termsOf } from "./words.ts";

/** What a longer word, or the singular, is worth beside the very word. */
const [LONGER_WORD, OTHER_NUMBER] = [0.6, 0.9];
const OPTIONAL_WORD = 0.2;

/** By slot: 1 where every filter holds. */
async function filtered(reading: Reading, filters: readonly Filter[], now: number): Promise<Uint8Array> {
  const allowed = reading.live.slice();
  for (const { facet, value, negated } of filters) {
    const marks = new Uint8Array(allowed.length);
    const mark = (slot: Slot) => (marks[slot] = 1);
    if (facet === "is" && value === "stale") {
      const start = facetStart("stale");
      await reading.postings(start, false, (term) =>
        now >= parseInt(term.slice(start.length)) ? mark : undefined,
      );
    } else if (facet === "folder" && value === "") marks.fill(1);
    else
      await reading.postings(
        facetPrefix(facet, value, facet === "folder" || facet === "tag"),
        false,
        () => mark,
      );
    for (let slot = 0; slot < allowed.length; slot++) if (marks[slot] === Number(negated)) allowed[slot] = 0;
  }
  return allowed;
}

/** Postings have no positions, so only the text can confirm that several terms stand side by side. */
export const needsText = ({ words }: Clause): boolean =>
  words.length > 1 || words.some(({ text, unspaced }) => unspaced && Array.from(text).length > 2);

/** The terms that a clause needs, each with whether longer ones will do. */
function lookupsOf({ words, quoted, optional }: Clause): [term: string, prefix: boolean][] {
  return words.flatMap((word, index): [string, boolean][] => {
    const terms = termsOf(word);
    if (!word.unspaced)
      return terms.map((term) => [
        term,
        !quoted && !optional && index === words.length - 1 && term.length > 1,
      ]);
    return terms.length > 1
      ? terms.slice(0, -1).map((term) => [term, false])
      : terms.map((term) => [term, true]);
  });
}

async function termScores(reading: Reading, wanted: string, prefix: boolean): Promise<Float32Array> {
  const scores = new Float32Array(reading.live.length);
  let pages = 0;
  const taker = (worth: number) => (slot: Slot, impact: number) => {
    const before = scores[slot] ?? 0;
    if (before === 0) pages++;
    if (impact * worth > before) scores[slot] = impact * worth;
  };
  const [same, other, longer] = [taker(1), taker(OTHER_NUMBER), taker(LONGER_WORD)];
  const singular = prefix ? /^([a-z]{2,}[^s])s$/.exec(wanted)?.[1] : undefined;
  await Promise.all([
    reading.postings(wanted, !prefix, (term) =>
      term === wanted ? same : term === `${wanted}s` ? other : longer,
    ),
    singular && reading.postings(singular, true, () => other),
  ]);
  const rarity = Math.log(1 + (scores.length - pages + 0.5) / (pages + 0.5));
  // Even a word that every page has tells a page about it from one that mentions it.
  for (let slot = 0; slot < scores.length; slot++) scores[slot] = (scores[slot] ?? 0) * (rarity + 0.2);
  return scores;
}

/** Zero for a page that lacks any of the clause's terms. */
async function clauseScores(reading: Reading, clause: Clause): Promise<Float32Array> {
  const [total = new Float32Array(), ...others] = await Promise.all(
    lookupsOf(clause).map(([term, prefix]) => termScores(reading, term, prefix)),
  );
  for (const scores of others) {
    for (let slot = 0; slot < total.length; slot++) {
      const sum = total[slot] ?? 0;
      const score = scores[slot] ?? 0;
      total[slot] = sum && score && sum + score;
    }
  }
  return total;
}

export interface Ranking {
  /** Best first. */
  readonly slots: readonly Slot[];
  /** No page has every word, so these have some of them. */
  readonly loose: boolean;
}

export async function rank(reading: Reading, { clauses, filters }: Query, now: number): Promise<Ranking> {
  const allowed = await filtered(reading, filters, now);
  const decisive = clauses.filter((clause) => !(clause.negated && needsText(clause)));
  const scored = await Promise.all(decisive.map((clause) => clauseScores(reading, clause)));
  const totals = new Float32Array(allowed.length);
  const [met, missed] = [new Uint8Array(allowed.length), new Uint8Array(allowed.length)];
  for (const [index, { negated, quoted, optional }] of decisive.entries()) {
    const scores = scored[index] ?? [];
    for (let slot = 0; slot < totals.length; slot++) {
      const score = scores[slot] ?? 0;
      if (negated ? score > 0 : quoted && score === 0) allowed[slot] = 0;
      else if (score > 0) totals[slot] = (totals[slot] ?? 0) + score * (optional ? OPTIONAL_WORD : 1);
      else if (!negated && !optional) missed[slot] = 1;
      if (score > 0 && !optional) met[slot] = 1;
    }
  }
  const slots = slotsIn(allowed);
  const complete = slots.filter((slot) => !missed[slot]);
  const matched = complete.length > 0 ? complete : slots.filter((slot) => met[slot]);
  matched.sort((left, right) => (totals[right] ?? 0) - (totals[left] ?? 0));
  return { slots: matched, loose: complete.length === 0 && matched.length > 0 };
}
