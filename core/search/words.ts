/** What counts as a word, the same for pages, queries and snippets. */
import { foldCase, isAscii } from "../okf/case-fold.ts";

/** Longer words are matched by their start. */
export const MAX_WORD_LENGTH = 40;

/** Scripts that put no spaces between words, or (Korean) none before a word's endings. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUN = new RegExp(`((?:(?=${LETTER})[${UNSPACED}]\\p{M}?)+)|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
/** Latin, Greek and Cyrillic accents, Hebrew points and Arabic vowel marks. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\ufe0f/g;
const STROKED: Record<string, string> = { ø: "o", đ: "d", ł: "l", ħ: "h", ı: "i", æ: "ae", œ: "oe" };

/** Without case, accents or compatibility forms. */
export function foldText(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return foldCase(text.normalize("NFKD").replace(ACCENTS, "")).replace(
    /[øđłħıæœ]/g,
    (letter) => STROKED[letter] ?? "",
  );
}

export interface Word {
  readonly text: string;
  /** Of a script without spaces, so that it may be any number of words. */
  readonly unspaced: boolean;
}

export function wordsOf(text: string): Word[] {
  return Array.from(foldText(text).matchAll(RUN), ([word, unspaced]) => ({
    text: word,
    unspaced: Boolean(unspaced),
  }));
}

/** An unspaced run is indexed as each character with the next, so that any part of it can be found. */
export function termsOf({ text, unspaced }: Word): string[] {
  if (!unspaced) return [text.slice(0, MAX_WORD_LENGTH).toWellFormed()];
  return Array.from(text).map((character, index, all) => character + (all[index + 1] ?? ""));
}

/** Matches `words` side by side in a folded text. The first starts a word; the last ends one if `whole`. */
export function patternOf(words: readonly Word[], whole: boolean): RegExp {
  const edge = (word: Word | undefined, look: string) =>
    word?.unspaced ? "" : `(?${look}(?![${UNSPACED}])${LETTER})`;
  const joined = words.map(({ text }) => text).join(String.raw`[^\p{L}\p{N}]{0,16}`);
  return new RegExp(edge(words[0], "<!") + joined + (whole ? edge(words.at(-1), "!") : ""), "gu");
}
