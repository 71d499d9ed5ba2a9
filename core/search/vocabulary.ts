/** Numbers the terms of a segment. Indexing spends its time here, so an ASCII word seen before allocates nothing. */
import { MAX_WORD_LENGTH, termsOf, wordsOf } from "./words.ts";

const FOREIGN = 1;
/** For each ASCII code: the letter or digit in lower case, or 0 for what ends a word. */
const LOWER = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  return /[a-z\d]/.test(character) ? character.charCodeAt(0) : 0;
});

/** Dashes, curly quotes and their like are common enough in English to be worth the quick way. */
const classOf = (code: number) =>
  code < 128 ? (LOWER[code] ?? 0) : code >> 7 === 0x40 && code < 0x2070 ? 0 : FOREIGN;

export class Vocabulary {
  readonly terms: string[] = [];
  readonly #numbers = new Map<string, number>();
  /** A cache in front of `#numbers`, by a word's hash. It holds numbers plus one. */
  readonly #recent: Int32Array;

  constructor(expectedPages: number) {
    this.#recent = new Int32Array(expectedPages > 16 ? 1 << 17 : 1 << 11);
  }

  numberOf(term: string): number {
    let number = this.#numbers.get(term);
    if (number === undefined) this.#numbers.set(term, (number = this.terms.push(term) - 1));
    return number;
  }

  /** Calls `visit` with the number of each word's term. */
  scan(text: string, from: number, to: number, visit: (term: number) => void): void {
    for (let at = from; at < to; at++) {
      const start = at;
      let hash = 0;
      let foreign = false;
      for (let lower; at < to && (lower = classOf(text.charCodeAt(at))) !== 0; at++) {
        hash = Math.imul(hash ^ lower, 0x01000193);
        if (lower === FOREIGN) foreign = true;
      }
      if (foreign)
        for (const term of wordsOf(text.slice(start, at)).flatMap(termsOf)) visit(this.numberOf(term));
      else if (at > start) visit(this.#asciiNumber(text, start, Math.min(at, start + MAX_WORD_LENGTH), hash));
    }
  }

  #asciiNumber(text: string, start: number, end: number, hash: number): number {
    const slot = (hash ^ (hash >>> 15)) & (this.#recent.length - 1);
    const guess = (this.#recent[slot] ?? 0) - 1;
    const term = guess < 0 ? "" : (this.terms[guess] ?? "");
    let same = term.length === end - start;
    for (let at = start; same && at < end; at++)
      same = term.charCodeAt(at - start) === LOWER[text.charCodeAt(at)];
    if (same) return guess;
    const number = this.numberOf(text.slice(start, end).toLowerCase());
    this.#recent[slot] = number + 1;
    return number;
  }
}
