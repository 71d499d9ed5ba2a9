/** A body's headings, their anchors, and the sections under them. */
import { foldCase } from "./case-fold.ts";
import { proseOf } from "./prose.ts";
import { anchorMaker, anchorOf, wordsOf } from "./titles.ts";

export interface Heading {
  readonly level: number;
  /** Without its Markdown. */
  readonly text: string;
  readonly anchor: string;
  /** Offsets: of the heading's line, of the text under it, and of the next heading that is no deeper. */
  readonly start: number;
  readonly textStart: number;
  readonly end: number;
}

const HASHED = /^\uFEFF? {0,3}(#{1,6})(?:[ \t](.*))?(?:\r?\n|$)/;
const UNDERLINED = /(?<=^|\n\r?\n) {0,3}(?![-*+>] |\d+[.)] )(\S.*)\r?\n {0,3}(=+|-+)[ \t]*(?:\r?\n|$)/;
const HEADING = new RegExp(`${HASHED.source.replace("^", "(?<![^\n])")}|${UNDERLINED.source}`, "g");

export function headingsOf(body: string): Heading[] {
  const anchorFor = anchorMaker();
  const headings: { -readonly [Key in keyof Heading]: Heading[Key] }[] = [];
  const open: typeof headings = [];
  for (const [from, to] of proseOf(body)) {
    for (const { 0: lines, 1: hashes, 2: hashed, 3: underlined, 4: rule, index } of body
      .slice(from, to)
      .matchAll(HEADING)) {
      const [start, text] = [from + index, wordsOf(hashed ?? underlined ?? "")];
      const level = hashes?.length ?? (rule?.startsWith("=") ? 1 : 2);
      for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
        last.end = start;
        open.pop();
      }
      const heading = {
        level,
        text,
        anchor: anchorFor(text),
        start,
        textStart: start + lines.length,
        end: body.length,
      };
      headings.push(heading);
      open.push(heading);
    }
  }
  return headings;
}

/** The section that a person or a link names: by its heading, with or without the `#`, or by its anchor. */
export function sectionOf(body: string, name: string): Heading | undefined {
  const headings = headingsOf(body);
  const wanted = name.replace(/^#+/, "").trim();
  return (
    headings.find(({ text }) => foldCase(text) === foldCase(wordsOf(wanted))) ??
    headings.find(({ anchor }) => anchor === anchorOf(wanted))
  );
}
