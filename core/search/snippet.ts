import { isAscii } from "../okf/case-fold.ts";
import { plainText } from "../okf/titles.ts";
import { foldText } from "./words.ts";

/** Plain text on one line, with the offsets of the parts to highlight. It is never markup. */
export interface Snippet {
  readonly text: string;
  readonly marks: readonly (readonly [from: number, to: number])[];
}

const [BEFORE, LENGTH] = [50, 200];
/** A snippet comes from the start of a very long page. */
const MAX_SEARCHED = 200_000;
const MAX_MATCHES = 50;
const FOREIGN = /[^\0-\x7f]\p{M}*/gu;

/** Folds as far as that leaves every offset where it is. */
const foldInPlace = (text: string) =>
  isAscii(text)
    ? text.toLowerCase()
    : text
        .replace(FOREIGN, (character) =>
          foldText(character).length === character.length ? foldText(character) : character,
        )
        .replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

function matchesIn(
  text: string,
  patterns: readonly RegExp[],
): { from: number; to: number; pattern: RegExp }[] {
  const folded = foldInPlace(text);
  const found = [];
  for (const pattern of patterns) {
    let count = 0;
    for (const { 0: match, index } of folded.matchAll(pattern)) {
      if (count++ === MAX_MATCHES) break;
      found.push({ from: index, to: index + match.length, pattern });
    }
  }
  return found.sort((left, right) => left.from - right.from);
}

export function marked(text: string, patterns: readonly RegExp[]): Snippet {
  const marks: [number, number][] = [];
  for (const { from, to } of matchesIn(text, patterns))
    if (from >= (marks.at(-1)?.[1] ?? 0)) marks.push([from, to]);
  return { text, marks };
}

/** Markdown as the words that it shows, without the marks of headings, lists, quotes and tables. */
export const flattened = (markdown: string): string =>
  plainText(markdown.normalize("NFC"))
    .replace(/^[ \t]*(?:#{1,6} |[-*+] (?:\[.\] )?|> ?|`{3,}.*|[-|:][-|: ]{2,}$)|\|/gm, " ")
    .replace(/\s+/g, " ");

/** About `LENGTH` characters from a little before `at`, cut between words where there are any. */
export function excerpt(text: string, at: number): string {
  const start = at <= BEFORE ? 0 : at - BEFORE + text.slice(at - BEFORE, at).indexOf(" ") + 1;
  const whole = start + LENGTH >= text.length;
  const part = text.slice(start, start + LENGTH);
  const kept = whole ? part : part.replace(/ \S{0,20}$/, "");
  return `${start > 0 ? "…" : ""}${kept.trim().replace(/^\p{Cs}|\p{Cs}$/gu, "")}${whole ? "" : "…"}`;
}

/** The passage that has the most of the patterns. Undefined if the text has none. */
export function snippetOf(markdown: string, patterns: readonly RegExp[]): Snippet | undefined {
  const text = flattened(markdown.slice(0, MAX_SEARCHED));
  const matches = matchesIn(text, patterns);
  let best = { at: 0, variety: 0 };
  for (const [index, { from }] of matches.entries()) {
    const near = matches.slice(index, index + 16).filter(({ to }) => to - from < LENGTH - BEFORE);
    const variety = new Set(near.map(({ pattern }) => pattern)).size;
    if (variety > best.variety) best = { at: from, variety };
  }
  return best.variety > 0 ? marked(excerpt(text, best.at), patterns) : undefined;
}
