// Ranges are spelled out because `\p{…}` follows the engine's Unicode version, and every replica must merge alike.
// Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are left out: without spaces, each character is a token.
const LETTER = String.raw`[\w\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff\u10a0-\u177f\u1800-\u1fff\ua640-\ua7ff\uac00-\ud7ff]`;
/** Dates, versions and contractions are one word, so that two edits of one are never blended. */
const WORD = String.raw`${LETTER}+(?:(?:[.:'’-]|(?<=\d),(?=\d))${LETTER}+){0,16}`;
const FLAG = String.raw`(?:\ud83c[\udde6-\uddff]){2}`;
const CHARACTER = String.raw`(?:[\ud800-\udbff][\udc00-\udfff]|[^\r\n])`;
/** Accents, vowel signs, variation selectors, skin tones, emoji tags, and whatever a zero-width joiner adds. */
const MODIFIER = String.raw`[\u0300-\u036f\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u20e3\u3099\u309a\ufe00-\ufe0f]|\ud83c[\udffb-\udfff]|\udb40[\udc00-\uddef]|\u200d${CHARACTER}`;

const TOKEN = new RegExp(String.raw`${WORD}| +|\r\n?|\n|${FLAG}|${CHARACTER}(?:${MODIFIER}){0,16}`, "g");
const TWO_LETTERS = new RegExp(`^${LETTER}{2}$`);

/** Each line keeps its line end. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Words, runs of spaces, line ends, and other characters one by one. They join to give the text. */
export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** Whether the text is more than white space and ASCII punctuation. */
export const hasWords = (text: string): boolean => /[^\s!-/:-@[-`{-~]/.test(text);

export const wordsOf = (text: string): string[] => tokensOf(text).filter(hasWords);

/** Whether the last word of `left` and the first of `right` would become one. */
export const runTogether = (left: string, right: string): boolean =>
  TWO_LETTERS.test(left.slice(-1) + right.charAt(0));

export function splitsPair(text: string, at: number): boolean {
  return (text.charCodeAt(at - 1) & 0xfc00) === 0xd800 && (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}
