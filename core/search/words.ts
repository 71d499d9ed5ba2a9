/** What counts as a word, the same for pages, queries and snippets. */
import { foldCase } from "../okf/case-fold.ts";

/** Longer words are matched by their start. */
const MAX_WORD_LENGTH = 40;

/** Scripts that put no spaces between words, or (Korean) none before a word's endings. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUN = new RegExp(`((?:(?=${LETTER})[${UNSPACED}]\\p{M}?)+)|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
/** Latin, Greek and Cyrillic accents, Hebrew points and Arabic vowel marks. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\ufe0f/g;
const STROKED: Record<string, string> = { ø: "o", đ: "d", ł: "l", ħ: "h", ı: "i", æ: "ae", œ: "oe" };

const foldForeign = (run: string) =>
  foldCase(run.normalize("NFKD").replace(ACCENTS, "")).replace(
    /[øđłħıæœ]/g,
    (letter) => STROKED[letter] ?? "",
  );

/** Without case, accents or compatibility forms. */
export const foldText = (text: string): string =>
  text.replace(/[\u0080-\uffff]+/g, foldForeign).toLowerCase();

export interface Word {
  readonly text: string;
  /** Of a script without spaces, so that it may be any number of words. */
  readonly unspaced: boolean;
}

export function wordsOf(text: string): Word[] {
  if (/^[a-z\d]+$/i.test(text)) return [{ text: text.toLowerCase(), unspaced: false }];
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

/** Punctuation and spaces, and the destination of a link whose text ends there. */
const GAP = String.raw`(?:\]\([^\s()]{1,512}\))?[^\p{L}\p{N}]{0,16}`;
const SPACED_LETTER = `(?![${UNSPACED}])${LETTER}`;

/** Matches `words` side by side in a folded text. The first starts a word; the last ends one if `whole`. */
export function patternOf(words: readonly Word[], whole: boolean): RegExp {
  // Looking back only after the first word lets the engine skip ahead to it.
  const parts = words.map(({ text, unspaced }, index) =>
    index > 0 || unspaced ? text : `${text}(?<!${SPACED_LETTER}${text})`,
  );
  return new RegExp(parts.join(GAP) + (whole && !words.at(-1)?.unspaced ? `(?!${SPACED_LETTER})` : ""), "gu");
}
