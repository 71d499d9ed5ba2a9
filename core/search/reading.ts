import type { Named } from "../okf/directory.ts";
import type { Reader } from "../ports.ts";
import { blockRows, fenceRows, nameRows, POSTING_BYTES, rowKey, type Segment } from "./segment.ts";
import { SUMMARIES_PER_ROW, summaryRows } from "./segment.ts";
import type { StoredSummary } from "./summary.ts";

/** What a process remembers of a segment between reads. */
export interface Memo {
  fences?: readonly string[];
  names?: readonly Named[];
}

/** A page's number among the slots of all segments. It holds for one `Reading`. */
export type Slot = number;

/** Is given each term, and returns what takes that term's postings, if they are of interest. */
export type Visitor = (term: string) => ((slot: Slot, impact: number) => void) | undefined;

interface Placed {
  readonly segment: Segment;
  readonly first: Slot;
  readonly memo: Memo;
}

/** The catalog at one moment. It reads only the rows that a question needs. */
export class Reading {
  /** By slot: 1 unless it is struck out. */
  readonly live: Uint8Array;
  readonly placed: readonly Placed[];
  readonly #reader: Reader;
  readonly #rows = new Map<string, Promise<unknown>>();

  constructor(reader: Reader, segments: readonly Segment[], memos: Map<string, Memo>) {
    this.#reader = { range: (range) => reader.range(range), get: (key) => this.#once(key, reader) };
    let next = 0;
    this.placed = segments.map((segment) => {
      const memo = memos.get(segment.id) ?? {};
      return { segment, first: (next += segment.slots) - segment.slots, memo };
    });
    memos.clear();
    this.live = new Uint8Array(next).fill(1);
    for (const { segment, first, memo } of this.placed) {
      memos.set(segment.id, memo);
      for (const slot of segment.struck) this.live[first + slot] = 0;
    }
  }

  #once(key: string, reader: Reader): Promise<unknown> {
    const row = this.#rows.get(key) ?? reader.get(key);
    this.#rows.set(key, row);
    return row;
  }

  /** Visits the live postings of every term that starts with `prefix`, or of that term alone if `exact`. */
  async postings(prefix: string, exact: boolean, visitor: Visitor): Promise<void> {
    const last = exact ? prefix : `${prefix}\uffff`;
    await Promise.all(
      this.placed.map(async ({ segment, first, memo }) => {
        const fences = (memo.fences ??= (await fenceRows.get(this.#reader, segment.id)) ?? []);
        const rows = fences.flatMap((fence, row) =>
          fence <= last && (fences[row + 1] ?? "\uffff") > prefix ? row : [],
        );
        const blocks = await Promise.all(
          rows.map((row) => blockRows.get(this.#reader, rowKey(segment, row))),
        );
        for (const { terms, postings } of blocks.filter((block) => block !== undefined)) {
          let at = 0;
          for (const term of terms.split("\n")) {
            if (term > last) break;
            const end = at + 2 + POSTING_BYTES * pairAt(postings, at);
            const visit = term >= prefix ? visitor(term) : undefined;
            for (at += 2; visit && at < end; at += POSTING_BYTES) {
              const slot = first + pairAt(postings, at);
              if (this.live[slot]) visit(slot, postings[at + 2] ?? 0);
            }
            at = end;
          }
        }
      }),
    );
  }

  /** By slot, the struck ones too. */
  async names(): Promise<Named[]> {
    return ([] as Named[]).concat(...(await Promise.all(this.placed.map((placed) => this.namesIn(placed)))));
  }

  async namesIn({ segment, memo }: Placed): Promise<readonly Named[]> {
    return (memo.names ??= (await nameRows.get(this.#reader, segment.id)) ?? []);
  }

  async summaries(slots: readonly Slot[]): Promise<StoredSummary[]> {
    const places = slots.flatMap((slot) => {
      const placed = this.placed.findLast(({ first }) => first <= slot);
      if (!placed) return [];
      const own = slot - placed.first;
      return {
        key: rowKey(placed.segment, Math.floor(own / SUMMARIES_PER_ROW)),
        index: own % SUMMARIES_PER_ROW,
      };
    });
    const keys = [...new Set(places.map(({ key }) => key))];
    const found = await Promise.all(keys.map((key) => summaryRows.get(this.#reader, key)));
    const rows = new Map(keys.map((key, index) => [key, found[index]]));
    return places.flatMap(({ key, index }) => rows.get(key)?.[index] ?? []);
  }
}

const pairAt = (bytes: Uint8Array, at: number) => ((bytes[at] ?? 0) << 8) | (bytes[at + 1] ?? 0);

/** The slots whose entry is not zero. */
export function slotsIn(marks: ArrayLike<number>): Slot[] {
  const slots: Slot[] = [];
  for (let slot = 0; slot < marks.length; slot++) if (marks[slot]) slots.push(slot);
  return slots;
}
