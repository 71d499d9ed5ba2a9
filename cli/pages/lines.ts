/** How the page commands look on a terminal. */
import type { Snippet } from "../../core/search/snippet.ts";
import { type Line, type Span, styled } from "../output.ts";

/** Keeps a name that has a line break or a tab in it from passing for more than one line or column. */
export const oneLine = (text: string): string => text.replaceAll("\n", "\\n").replaceAll("\t", "\\t");

const MAX_PADDED = 60;

/** Lines up all columns but the last. */
export function table(rows: readonly (readonly Span[])[]): Line[] {
  const textOf = (cell: Span) => oneLine(typeof cell === "string" ? cell : cell.text);
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length)));
  }
  return rows.map((row) =>
    row.slice(0, row.findLastIndex((cell) => textOf(cell) !== "") + 1).map((cell, column, cells) => {
      const width = Math.min(widths[column] ?? 0, MAX_PADDED);
      const text =
        column === cells.length - 1 || width === 0 ? textOf(cell) : `${textOf(cell).padEnd(width)}  `;
      return typeof cell === "string" ? text : { ...cell, text };
    }),
  );
}

export function highlighted({ text, marks }: Snippet): Span[] {
  const spans = marks.flatMap(([from, to], index) => [
    text.slice(marks[index - 1]?.[1], from),
    styled("bold", text.slice(from, to)),
  ]);
  return [...spans, text.slice(marks.at(-1)?.[1])];
}

const DIFF_STYLES = { "+": "green", "-": "red", "@": "cyan" } as const;

export const diffLines = (diff: string): Line[] =>
  diff
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => {
      const sign = line[0];
      return sign === "+" || sign === "-" || sign === "@" ? styled(DIFF_STYLES[sign], line) : line;
    });
