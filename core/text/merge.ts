import { byWord } from "./edits.ts";
import { type Edit, edited } from "./patch.ts";
import { lineChanges } from "./lines.ts";
import { followMoves } from "./moves.ts";
import { linesOf, runTogether, wordsOf } from "./tokens.ts";
import { union } from "./union.ts";

/**
 * Both authors' changes to `base`, or undefined if they overlap. Lines that both add at one place come in the
 * order of the arguments. The result depends on nothing but the three texts.
 */
export function merge(base: string, first: string, second: string): string | undefined {
  if (first === base) return second;
  if (second === base || second === first) return first;

  // Whether the last line has a line end is merged apart, so that adding a line after it does not count as changing it.
  const lineEnd = [base, first, second].some((text) => text.includes("\r\n")) ? "\r\n" : "\n";
  const isOpen = (text: string) => text !== "" && !text.endsWith("\n");
  const closed = (text: string) => (isOpen(text) ? text + lineEnd : text);
  const merged = mergeLines(closed(base), closed(first), closed(second));
  if (!merged || !isOpen(isOpen(first) === isOpen(base) ? second : first)) return merged;
  return merged.slice(0, merged.endsWith(lineEnd) ? -lineEnd.length : -1);
}

function mergeLines(base: string, first: string, second: string): string | undefined {
  const lines = linesOf(base);
  const sides = followMoves(lines, lineChanges(lines, linesOf(first)), lineChanges(lines, linesOf(second)));
  const edits = settle(base, clashesOf(...sides), (clash) => settleLines(base, clash));
  if (!edits) return undefined;
  const merged = edited(base, edits);
  const shared = edits.flatMap(({ shared }) => shared).flatMap(wordsOf);
  return doubles(shared, [base, first, second], merged) ? undefined : merged;
}

/** A stretch of the base, with the edits that each author made in it. One of them may have made none. */
interface Clash {
  readonly from: number;
  to: number;
  readonly first: Edit[];
  readonly second: Edit[];
}

/** Edits clash if they overlap, or insert at one place. Those that merely touch do not. */
function clashesOf(first: readonly Edit[], second: readonly Edit[]): Clash[] {
  const all = [
    ...first.map((edit) => ({ edit, side: "first" as const })),
    ...second.map((edit) => ({ edit, side: "second" as const })),
  ].sort((a, b) => a.edit.from - b.edit.from || a.edit.to - b.edit.to);
  const clashes: Clash[] = [];
  for (const { edit, side } of all) {
    let clash = clashes.at(-1);
    if (!clash || (edit.from >= clash.to && edit.to > clash.from)) {
      clash = { from: edit.from, to: edit.to, first: [], second: [] };
      clashes.push(clash);
    }
    clash.to = Math.max(clash.to, edit.to);
    clash[side].push(edit);
  }
  return clashes;
}

interface Settled extends Edit {
  /** The parts of the base that both authors took out of it. */
  readonly shared: readonly string[];
}

/** One edit for each clash. Where the authors disagree it is `decide`'s, and without one there are none. */
function settle(
  base: string,
  clashes: readonly Clash[],
  decide?: (clash: Clash) => Settled | undefined,
): Settled[] | undefined {
  const edits: Settled[] = [];
  for (const clash of clashes) {
    const edit = agreed(base, clash) ?? decide?.(clash);
    if (!edit) return undefined;
    edits.push(edit);
  }
  return edits;
}

const removes = ({ text }: Edit) => text === "";
const textOf = (edits: readonly Edit[]) => edits.map(({ text }) => text).join("");

function agreed(base: string, { from, to, first, second }: Clash): Settled | undefined {
  const both = [...first, ...second];
  if (first.length === 0 || second.length === 0) return { from, to, text: textOf(both), shared: [] };
  const shared = [base.slice(from, to)];
  if (both.every(removes)) return { from, to, text: "", shared };
  const text = edited(base, first, from, to);
  return text === edited(base, second, from, to) ? { from, to, text, shared } : undefined;
}

function settleLines(base: string, { from, to, first, second }: Clash): Settled | undefined {
  if (from === to) return { from, to, text: union(textOf(first), textOf(second)), shared: [] };
  if (first.some(removes) || second.some(removes)) return undefined;

  const words = (edits: Edit[]) => edits.flatMap((edit) => byWord(base, edit));
  const edits = settle(base, clashesOf(words(first), words(second)));
  if (!edits || garbles(base, edits)) return undefined;
  return { from, to, text: edited(base, edits, from, to), shared: edits.flatMap(({ shared }) => shared) };
}

/** Whether edits that touch would make one word out of two. */
function garbles(base: string, edits: readonly Edit[]): boolean {
  return edits.some((edit, index) => {
    const last = edits[index - 1];
    if (last?.to !== edit.from) return false;
    return runTogether(last.text || base.charAt(last.from - 1), edit.text || base.charAt(edit.to));
  });
}

/** Whether one of `words`, which each text has once, is there twice after merging: both authors moved it. */
function doubles(words: readonly string[], texts: readonly string[], merged: string): boolean {
  let suspects = new Set(words);
  const keep = (text: string, wanted: (count: number) => boolean) => {
    if (suspects.size === 0) return;
    const counts = new Map<string, number>();
    for (const word of wordsOf(text)) if (suspects.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    suspects = new Set([...suspects].filter((word) => wanted(counts.get(word) ?? 0)));
  };
  keep(merged, (count) => count > 1);
  for (const text of texts) keep(text, (count) => count === 1);
  return suspects.size > 0;
}
