import diffSequences from "@jest/diff-sequences";
import { bisect } from "../bisect.ts";

/** Tokens `from` up to `to` of the old sequence give way to tokens `start` up to `end` of the new. */
export interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
}

/** The comparisons that one search may make, for each token in it. So no text costs more than its length. */
const EFFORT_PER_TOKEN = 64;
const TOO_HARD = new Error("The search for common tokens was cut short.");

/**
 * What differs between two sequences, in order. Tokens that occur once in each pin the two together, and a search
 * for the shortest edit fills the gaps. A gap that takes too much effort is one hunk.
 */
export function align(before: readonly string[], after: readonly string[]): Hunk[] {
  const whole = trimmed(before, after, { from: 0, to: before.length, start: 0, end: after.length });
  const pins = anchors(before.slice(whole.from, whole.to), after.slice(whole.start, whole.end));
  const hunks: Hunk[] = [];
  let { from, start } = whole;
  const fillUpTo = (to: number, end: number) => {
    if (to > from || end > start) {
      for (const hunk of search(before, after, trimmed(before, after, { from, to, start, end })))
        hunks.push(hunk);
    }
    from = to + 1;
    start = end + 1;
  };
  for (const [old, fresh] of pins) fillUpTo(whole.from + old, whole.start + fresh);
  fillUpTo(whole.to, whole.end);
  return hunks;
}

function trimmed(before: readonly string[], after: readonly string[], { from, to, start, end }: Hunk): Hunk {
  while (from < to && start < end && before[from] === after[start]) [from, start] = [from + 1, start + 1];
  while (from < to && start < end && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  return { from, to, start, end };
}

function search(before: readonly string[], after: readonly string[], gap: Hunk): Hunk[] {
  const [removed, added] = [gap.to - gap.from, gap.end - gap.start];
  if (removed === 0 || added === 0) return removed + added > 0 ? [gap] : [];
  const hunks: Hunk[] = [];
  let { from, start } = gap;
  let effort = EFFORT_PER_TOKEN * (removed + added);
  const same = (old: number, fresh: number) => {
    if (--effort < 0) throw TOO_HARD;
    return before[gap.from + old] === after[gap.start + fresh];
  };
  const found = (length: number, old: number, fresh: number) => {
    const [to, end] = [gap.from + old, gap.start + fresh];
    if (to > from || end > start) hunks.push({ from, to, start, end });
    [from, start] = [to + length, end + length];
  };
  try {
    diffSequences(removed, added, same, found);
  } catch (error) {
    if (error !== TOO_HARD) throw error;
    return [gap];
  }
  found(0, removed, added);
  return hunks;
}

type Pair = readonly [old: number, fresh: number];

/** The places of the tokens that occur exactly once in each sequence, in the order of `before`. */
export function uniquePairs(before: readonly string[], after: readonly string[]): Pair[] {
  if (before.length === 0 || after.length === 0) return [];
  const fresh = solePlaces(after);
  const pairs: Pair[] = [];
  for (const [token, old] of solePlaces(before)) {
    const place = fresh.get(token) ?? -1;
    if (old >= 0 && place >= 0) pairs.push([old, place]);
  }
  return pairs;
}

/** -1 for a token that repeats. */
function solePlaces(tokens: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  tokens.forEach((token, place) => places.set(token, places.has(token) ? -1 : place));
  return places;
}

interface Run {
  readonly pair: Pair;
  readonly previous: Run | undefined;
}

/** The longest run of unique pairs that is in order on both sides, by patience sorting. */
export function anchors(before: readonly string[], after: readonly string[]): Pair[] {
  const piles: Run[] = [];
  for (const pair of uniquePairs(before, after)) {
    // A lone space says nothing about where two texts correspond.
    if (before[pair[0]]?.trim() === "") continue;
    const low = bisect(piles, (pile) => pile.pair[1] < pair[1]);
    piles[low] = { pair, previous: piles[low - 1] };
  }
  const pairs: Pair[] = [];
  for (let run = piles.at(-1); run; run = run.previous) pairs.push(run.pair);
  return pairs.reverse();
}

/**
 * Moves each pure insertion or removal as far on as it goes with the same effect, so that two authors who made
 * the same change are seen to have made it in the same place.
 */
export function slide(before: readonly string[], after: readonly string[], hunks: readonly Hunk[]): Hunk[] {
  return hunks.map((hunk, index) => {
    const { from, to, start, end } = hunk;
    if (from < to && start < end) return hunk;
    const room = (hunks[index + 1]?.from ?? before.length) - to;
    let by = 0;
    while (by < room && before[from + by] === after[start + by]) by++;
    return { from: from + by, to: to + by, start: start + by, end: end + by };
  });
}
