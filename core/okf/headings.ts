/** A body's headings, their anchors, and the sections under them. */
import { foldCase } from "./case-fold.ts";
import { proseOf } from "./prose.ts";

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

/** Inline Markdown as the words that it shows, closely enough for a title, an anchor or a snippet. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/!?\[\[(?:[^[\]|\n]*\|)?([^[\]|\n]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]\n]*)\]\((?:[^()\n]|\([^()\n]*\))*\)/g, "$1")
    .replace(
      /\\([!-/:-@[-`{-~])|`+([^`\n]*)`+|\*+(?=\S)|(?<=\S)\*+|~~|\b_{1,3}(?=[^\s_])|(?<=[^\s_])_{1,3}\b/g,
      "$1$2",
    );

/** As GitHub makes them, so that a link to a heading works there too. `text` has no Markdown in it. */
export const anchorOf = (text: string): string =>
  text
    .normalize("NFC")
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** Gives the anchors of one page's headings, in order. A repeated one gets `-1`, `-2` and so on. */
export function anchorMaker(): (text: string) => string {
  const repeats = new Map<string, number>();
  return (text) => {
    const base = anchorOf(text);
    let anchor = base;
    while (repeats.has(anchor)) {
      const count = (repeats.get(base) ?? 0) + 1;
      repeats.set(base, count);
      anchor = `${base}-${count}`;
    }
    repeats.set(anchor, 0);
    return anchor;
  };
}

const HASHED = /^\uFEFF? {0,3}(#{1,6})(?:[ \t](.*))?(?:\r?\n|$)/;
const UNDERLINED = /(?<=^|\n\r?\n) {0,3}(?![-*+>] |\d+[.)] )(\S.*)\r?\n {0,3}(=+|-+)[ \t]*(?:\r?\n|$)/;
const HEADING = new RegExp(`${HASHED.source.replace("^", "(?<![^\n])")}|${UNDERLINED.source}`, "g");

const wordsOf = (line: string) => plainText(line.trim().replace(/(?:^|[ \t])#+$/, "")).trim();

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

/** The words of a top heading that the body opens with. */
export function firstTitle(body: string): string | undefined {
  const [, hashed, underlined] =
    /^(?:# +(.*)|(.+)\r?\n=+[ \t]*(?:\r?\n|$))/.exec(body.trimStart().slice(0, 1024)) ?? [];
  return wordsOf(hashed ?? underlined ?? "") || undefined;
}
