/** Numbers the terms of a segment. Indexing spends its time here, so a word seen before allocates nothing. */
import { fromUtf8 } from "../bytes.ts";
import { termsOf, wordsOf } from "./words.ts";

/** For each byte of UTF-8: an ASCII letter or digit in lower case, any byte past ASCII itself, and else 0. */
const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte).toLowerCase();
  return byte > 127 ? byte : /[a-z\d]/.test(character) ? character.charCodeAt(0) : 0;
});

/** A cached spelling takes two hashes and its term's number. */
const CELL = 3;
const encoder = new TextEncoder();

/** `list` if it has room for `length`, and else a longer copy. */
export function roomFor(list: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= list.length) return list;
  const longer = new Int32Array(2 * length);
  longer.set(list);
  return longer;
}

export class Vocabulary {
  readonly terms: string[] = [];
  readonly #numbers = new Map<string, number>();
  /** In front of `#numbers`. It knows a spelling by 64 bits of hash alone. */
  readonly #cache: Int32Array;
  #bytes = new Uint8Array(1024);
  #found = new Int32Array(1024);

  constructor(expectedPages: number) {
    this.#cache = new Int32Array(CELL << (expectedPages > 16 ? 17 : 11));
  }

  numberOf(term: string): number {
    let number = this.#numbers.get(term);
    if (number === undefined) this.#numbers.set(term, (number = this.terms.push(term) - 1));
    return number;
  }

  /** The number of each word's term, in order. The next call overwrites the result. */
  scan(text: string): Int32Array {
    if (this.#bytes.length <= 3 * text.length) this.#bytes = new Uint8Array(3 * text.length + 1);
    const [bytes, cache] = [this.#bytes, this.#cache];
    const { written } = encoder.encodeInto(text, bytes);
    const mask = cache.length / CELL - 1;
    bytes[written] = 0;
    let count = 0;
    for (let at = 0; at < written; at++) {
      const start = at;
      let first = 0;
      let second = 0;
      for (let lower; (lower = LOWER[bytes[at] ?? 0] ?? 0) !== 0; at++) {
        if (lower === 0xe2 && bytes[at + 1] === 0x80) break;
        first = Math.imul(first ^ lower, 0x01000193);
        second = Math.imul(((second << 5) | (second >>> 27)) + lower, 0x9e3779b1);
      }
      const end = at;
      // Dashes and curly quotes, from U+2000 on, are common enough in English to be worth ending a spelling here.
      if (bytes[at] === 0xe2) at += 2;
      if (end === start) continue;
      const cell = CELL * ((second >>> 15) & mask);
      if (cache[cell] === first && cache[cell + 1] === second) {
        if (count === this.#found.length) this.#found = roomFor(this.#found, count + 1);
        this.#found[count++] = cache[cell + 2] ?? 0;
        continue;
      }
      const before = count;
      count = this.#learn(fromUtf8(bytes.subarray(start, end)), count);
      if (count === before + 1) cache.set([first, second, this.#found[before] ?? 0], cell);
    }
    return this.#found.subarray(0, count);
  }

  /** Puts a spelling's terms after the `count` that were found, and returns how many there are then. */
  #learn(spelling: string, count: number): number {
    const terms = wordsOf(spelling).flatMap(termsOf);
    this.#found = roomFor(this.#found, count + terms.length);
    for (const term of terms) this.#found[count++] = this.numberOf(term);
    return count;
  }
}
