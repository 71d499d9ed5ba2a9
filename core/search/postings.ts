import { type Block, POSTING_BYTES } from "./segment.ts";
import { roomFor } from "./vocabulary.ts";

const BLOCK_BYTES = 16 * 1024;

/** Gathers postings page by page in one flat list, and sorts them into blocks by term at the end. */
export class Postings {
  /** Pairs: a term's number, then the slot times 256 plus the impact. */
  #list = new Int32Array(1024);
  #length = 0;

  add(term: number, slot: number, impact: number): void {
    this.#list = roomFor(this.#list, this.#length + 2);
    this.#list[this.#length++] = term;
    this.#list[this.#length++] = (slot << 8) | impact;
  }

  /** `terms` is by number. */
  blocks(terms: readonly string[]): Block[] {
    const list = this.#list;
    const counts = new Int32Array(terms.length);
    for (let at = 0; at < this.#length; at += 2) {
      const term = list[at] ?? 0;
      counts[term] = (counts[term] ?? 0) + 1;
    }
    const bytes = new Uint8Array(2 * terms.length + (POSTING_BYTES * this.#length) / 2);
    const view = new DataView(bytes.buffer);
    const numbers = new Map(terms.map((term, number) => [term, number]));
    /** By term: where its next posting goes. */
    const cursors = new Int32Array(terms.length);
    const ranges: { terms: string[]; from: number; to: number; size: number }[] = [];
    let end = 0;
    for (const term of terms.toSorted()) {
      const number = numbers.get(term) ?? 0;
      let range = ranges.at(-1);
      if (!range || range.size >= BLOCK_BYTES)
        ranges.push((range = { terms: [], from: end, to: end, size: 0 }));
      const length = 2 + POSTING_BYTES * (counts[number] ?? 0);
      view.setUint16(end, counts[number] ?? 0);
      cursors[number] = end + 2;
      range.terms.push(term);
      range.size += length + term.length;
      range.to = end += length;
    }
    for (let at = 0; at < this.#length; at += 2) {
      const term = list[at] ?? 0;
      const posting = list[at + 1] ?? 0;
      const cursor = cursors[term] ?? 0;
      view.setUint16(cursor, posting >> 8);
      bytes[cursor + 2] = posting;
      cursors[term] = cursor + POSTING_BYTES;
    }
    return ranges.map((range) => ({
      terms: range.terms.join("\n"),
      postings: bytes.slice(range.from, range.to),
    }));
  }
}
