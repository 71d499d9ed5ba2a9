import type { Reader } from "../ports.ts";
import type { Transaction } from "./transaction.ts";

/** Keys that start with `prefix`. The bounds are exclusive, and are what follows the prefix. */
export interface TableRange {
  readonly prefix?: string;
  readonly after?: string;
  readonly before?: string;
  readonly limit?: number;
  readonly reverse?: boolean;
}

const LOWEST = " ";
const PAST_HIGHEST = "\x7f";

/** Spells a whole number below 2^48 so that keys sort as numbers do. */
export const sortable = (number: number, digits = 12): string => number.toString(16).padStart(digits, "0");

/** The rows of one type in a store, under the keys `<name>/…`. */
export class Table<Row> {
  readonly #prefix: string;

  constructor(name: string) {
    this.#prefix = `${name}/`;
  }

  get(reader: Reader, key: string): Promise<Row | undefined> {
    return reader.get(this.#prefix + key) as Promise<Row | undefined>;
  }

  /** The keys come back whole, with `range.prefix`. */
  async range(reader: Reader, range: TableRange = {}): Promise<[key: string, row: Row][]> {
    const start = this.#prefix + (range.prefix ?? "");
    const entries = await reader.range({
      from: range.after === undefined ? start : start + range.after + LOWEST,
      to: start + (range.before ?? PAST_HIGHEST),
      limit: range.limit,
      reverse: range.reverse,
    });
    return entries.map(([key, row]) => [key.slice(this.#prefix.length), row as Row]);
  }

  /** `range`, read a batch at a time, for callers that may stop early. */
  async *scan(reader: Reader, range: TableRange = {}): AsyncGenerator<[key: string, row: Row]> {
    for (let rest = range, limit = 16; ; limit = Math.min(limit * 4, 1024)) {
      const batch = await this.range(reader, { ...rest, limit });
      yield* batch;
      const last = batch[limit - 1]?.[0].slice(range.prefix?.length);
      if (last === undefined) return;
      rest = range.reverse ? { ...range, before: last } : { ...range, after: last };
    }
  }

  /** An undefined row deletes the key. */
  put(tx: Transaction, key: string, row: Row | undefined): void {
    tx.writes.set(this.#prefix + key, row);
  }

  delete(tx: Transaction, key: string): void {
    this.put(tx, key, undefined);
  }

  async clear(tx: Transaction): Promise<void> {
    for (const [key] of await this.range(tx)) this.delete(tx, key);
  }
}
