/** Differences between two texts, for people to read. */
import { align, type Hunk, slide } from "./align.ts";
import { byWord, editsOf } from "./edits.ts";
import { lineChanges } from "./lines.ts";
import { linesOf } from "./tokens.ts";

export interface Span {
  readonly kind: "same" | "removed" | "added";
  readonly text: string;
}

/** Word by word. The spans that are not added spell `before`, and those that are not removed spell `after`. */
export function wordDiff(before: string, after: string): Span[] {
  const old = linesOf(before);
  const { lines, hunks } = lineChanges(old, linesOf(after));
  const spans: Span[] = [];
  const add = (kind: Span["kind"], text: string) => {
    const last = spans.at(-1);
    if (last?.kind === kind) spans[spans.length - 1] = { kind, text: last.text + text };
    else if (text) spans.push({ kind, text });
  };
  let at = 0;
  for (const { from, to, text } of editsOf(old, lines, hunks).flatMap((edit) => byWord(before, edit))) {
    add("same", before.slice(at, from));
    add("removed", before.slice(from, to));
    add("added", text);
    at = to;
  }
  add("same", before.slice(at));
  return spans;
}

export interface DiffSection {
  /** The numbers of its first line in each text, from 1. */
  readonly beforeLine: number;
  readonly afterLine: number;
  /** One span for each line, with its line end. */
  readonly lines: readonly Span[];
}

/** The changed lines, each run with up to `context` unchanged lines around it. */
export function lineDiff(before: string, after: string, context = 3): DiffSection[] {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const hunks = slide(old, fresh, align(old, fresh));
  const sections: { beforeLine: number; afterLine: number; lines: Span[] }[] = [];
  const add = (kind: Span["kind"], from: number, to: number) => {
    for (const text of (kind === "added" ? fresh : old).slice(from, to))
      sections.at(-1)?.lines.push({ kind, text });
  };
  const near = (one?: Hunk, next?: Hunk) => one && next && next.from - one.to <= 2 * context;
  hunks.forEach((hunk, index) => {
    const [last, next] = [hunks[index - 1], hunks[index + 1]];
    if (!near(last, hunk)) {
      const lead = Math.min(context, hunk.from);
      sections.push({ beforeLine: hunk.from - lead + 1, afterLine: hunk.start - lead + 1, lines: [] });
      add("same", hunk.from - lead, hunk.from);
    }
    add("removed", hunk.from, hunk.to);
    add("added", hunk.start, hunk.end);
    add("same", hunk.to, next && near(hunk, next) ? next.from : hunk.to + context);
  });
  return sections;
}

const SIGNS = { same: " ", removed: "-", added: "+" };

/** The format that `patch` reads, without the two lines that name the files. Empty if the texts are equal. */
export function unifiedDiff(before: string, after: string, context = 3): string {
  const format = ({ beforeLine, afterLine, lines }: DiffSection) => {
    const range = (first: number, absent: Span["kind"]) => {
      const count = lines.filter(({ kind }) => kind !== absent).length;
      return `${count === 0 ? first - 1 : first},${count}`;
    };
    const body = lines.map(({ kind, text }) => SIGNS[kind] + text + (text.endsWith("\n") ? "" : NO_LINE_END));
    return `@@ -${range(beforeLine, "added")} +${range(afterLine, "removed")} @@\n${body.join("")}`;
  };
  return lineDiff(before, after, context).map(format).join("");
}

const NO_LINE_END = "\n\\ No newline at end of file\n";
