/** What one author did to a text's lines: which were revised, added, removed or moved. */
import { align, anchors, type Hunk, slide, uniquePairs } from "./align.ts";
import { hasWords, wordsOf } from "./tokens.ts";

export interface LineChanges {
  readonly lines: readonly string[];
  /** Lines added or removed whole have hunks of their own, and so has each line that moved away. */
  readonly hunks: readonly Hunk[];
  /** From a line of the base to its place in `lines`. */
  readonly moves: ReadonlyMap<number, number>;
}

type Kind = "text" | "empty" | "moved";

interface Side {
  readonly lines: readonly string[];
  readonly moved: ReadonlySet<number>;
}

export function lineChanges(base: readonly string[], lines: readonly string[]): LineChanges {
  const coarse = align(base, lines);
  const moves = movesIn(base, lines, coarse);
  const before = { lines: base, moved: new Set(moves.keys()) };
  const after = { lines, moved: new Set(moves.values()) };
  const fine = coarse.flatMap((hunk) => split(before, after, hunk));
  const hunks = joined(slide(base, lines, joined(fine, before)), before);
  return { lines, hunks, moves };
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

function movesIn(
  base: readonly string[],
  lines: readonly string[],
  hunks: readonly Hunk[],
): Map<number, number> {
  const removed = hunks.flatMap(({ from, to }) => range(from, to));
  const added = hunks.flatMap(({ start, end }) => range(start, end));
  const texts = removed.map((line) => base[line] ?? "");
  const pairs = uniquePairs(
    texts,
    added.map((line) => lines[line] ?? ""),
  );
  const worded = pairs.filter(([old]) => hasWords(texts[old] ?? ""));
  return new Map(worded.map(([old, fresh]) => [removed[old] ?? 0, added[fresh] ?? 0]));
}

/** Splits a hunk around the groups of lines that share words, as a revised or rewrapped paragraph does. */
function split(before: Side, after: Side, hunk: Hunk): Hunk[] {
  const [removed, added] = [hunk.to - hunk.from, hunk.end - hunk.start];
  if (removed * added <= 1) return paired(before, after, hunk);
  const [old, fresh] = [wordsIn(before, hunk.from, hunk.to), wordsIn(after, hunk.start, hunk.end)];
  const groups: Hunk[] = [];
  for (const pair of anchors(old.words, fresh.words)) {
    const [from = 0, start = 0] = [old.lines[pair[0]], fresh.lines[pair[1]]];
    const last = groups.at(-1);
    const continued = last && (from < last.to || start < last.end) ? groups.pop() : undefined;
    groups.push({
      from: continued?.from ?? from,
      to: from + 1,
      start: continued?.start ?? start,
      end: start + 1,
    });
  }
  const gapBefore = (index: number) => {
    const [last, next] = [groups[index - 1], groups[index]];
    const [from, start] = last ? [last.to, last.end] : [hunk.from, hunk.start];
    return paired(before, after, { from, to: next?.from ?? hunk.to, start, end: next?.start ?? hunk.end });
  };
  return [...groups.flatMap((group, index) => [...gapBefore(index), group]), ...gapBefore(groups.length)];
}

function wordsIn(side: Side, from: number, to: number): { words: string[]; lines: number[] } {
  const [words, lines]: [string[], number[]] = [[], []];
  for (let line = from; line < to; line++) {
    if (side.moved.has(line)) continue;
    for (const word of wordsOf(side.lines[line] ?? "")) {
      words.push(word);
      lines.push(line);
    }
  }
  return { words, lines };
}

/** An empty line or a bare bullet that somebody fills is not revised: two who fill it both add a line. */
function kindOf(side: Side, line: number): Kind {
  if (side.moved.has(line)) return "moved";
  return /^[-*+]?$/.test(side.lines[line]?.trim() ?? "") ? "empty" : "text";
}

/** With no words to go by, lines are taken to revise each other in order, and the rest to be added or removed. */
function paired(before: Side, after: Side, { from, to, start, end }: Hunk): Hunk[] {
  const hunks: Hunk[] = [];
  while (from < to || start < end) {
    const old = from < to ? kindOf(before, from) : undefined;
    const fresh = start < end ? kindOf(after, start) : undefined;
    const revised = old === fresh && old !== "moved";
    const adds = revised || (fresh !== undefined && (old === undefined || fresh !== "text"));
    const hunk = { from, to: from + Number(revised || !adds), start, end: start + Number(adds) };
    if (!revised || before.lines[from] !== after.lines[start]) hunks.push(hunk);
    [from, start] = [hunk.to, hunk.end];
  }
  return hunks;
}

/** Makes one hunk of each run of added lines, and of each run of lines that are gone. */
function joined(hunks: readonly Hunk[], before: Side): Hunk[] {
  const adds = ({ from, to }: Hunk) => from === to;
  const drops = ({ from, start, end }: Hunk) => start === end && !before.moved.has(from);
  const runs: Hunk[] = [];
  for (const hunk of hunks) {
    const last = runs.at(-1);
    const joins = last?.to === hunk.from && ((adds(last) && adds(hunk)) || (drops(last) && drops(hunk)));
    if (joins) runs[runs.length - 1] = { ...last, to: hunk.to, end: hunk.end };
    else runs.push(hunk);
  }
  return runs;
}
