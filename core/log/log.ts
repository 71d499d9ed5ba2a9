import type { BlobId, RecordId, WriterId } from "../ids.ts";
import type { BlobStore, Store } from "../ports.ts";
import { sortable } from "../store/table.ts";
import { transact } from "../store/transaction.ts";
import { awaitedBlobs, type Heads, type LogState, readRecord, recordKey, recordRows } from "./chain.ts";
import { byOrder } from "./order.ts";
import { decodeRecord, type SignedRecord } from "./record.ts";

/** How many of one writer's records are read at a time. */
const BATCH = 32;

/** The durable records, as sync reads them. */
export class Log {
  readonly #store: Store;
  readonly #blobs: BlobStore;
  readonly #state: () => LogState;

  constructor({ store, blobs }: { store: Store; blobs: BlobStore }, state: () => LogState) {
    this.#store = store;
    this.#blobs = blobs;
    this.#state = state;
  }

  get heads(): Heads {
    return this.#state().heads;
  }

  get frontier(): readonly RecordId[] {
    return this.#state().frontier;
  }

  get(id: RecordId): Promise<SignedRecord | undefined> {
    return this.#store.read((snapshot) => readRecord(snapshot, id));
  }

  async chainAt(writer: WriterId, counter: number): Promise<string | undefined> {
    const head = this.heads.get(writer);
    if (!head || counter > head.counter) return undefined;
    if (counter === head.counter) return head.chain;
    const row = await this.#store.read((snapshot) =>
      recordRows.get(snapshot, recordKey({ writer, counter })),
    );
    return row?.chain;
  }

  /** In log order, each writer's records after its counter in `have` and up to its counter in `upTo`. */
  async *since(
    have: ReadonlyMap<WriterId, number>,
    upTo: ReadonlyMap<WriterId, { readonly counter: number }> = this.heads,
  ): AsyncGenerator<SignedRecord> {
    // One run for each writer that has more to give, sorted by their next records.
    const runs: { next: SignedRecord; rest: SignedRecord[] }[] = [];
    const resume = async (writer: WriterId, after: number, read: SignedRecord[]) => {
      const rest = read.length > 0 ? read : await this.#batch(writer, after, upTo.get(writer)?.counter ?? 0);
      const next = rest.shift();
      if (next) runs.splice(runs.findLastIndex((run) => byOrder(run.next, next) < 0) + 1, 0, { next, rest });
    };
    for (const writer of upTo.keys()) await resume(writer, have.get(writer) ?? 0, []);
    for (let run = runs.shift(); run; run = runs.shift()) {
      yield run.next;
      await resume(run.next.writer, run.next.counter, run.rest);
    }
  }

  /** The attachments that records name and this replica does not hold. */
  async lackingBlobs(): Promise<BlobId[]> {
    const lacking: BlobId[] = [];
    const arrived: BlobId[] = [];
    for (const [key] of await this.#store.read((snapshot) => awaitedBlobs.range(snapshot))) {
      const id = key as BlobId;
      ((await this.#blobs.size(id)) === undefined ? lacking : arrived).push(id);
    }
    if (arrived.length > 0) {
      await transact(this.#store, (tx) =>
        Promise.resolve(arrived.forEach((id) => awaitedBlobs.delete(tx, id))),
      );
    }
    return lacking;
  }

  async #batch(writer: WriterId, after: number, last: number): Promise<SignedRecord[]> {
    if (after >= last) return [];
    const range = { prefix: `${writer}/`, after: sortable(after, 10), before: sortable(last + 1, 10) };
    const rows = await this.#store.read((snapshot) => recordRows.range(snapshot, { ...range, limit: BATCH }));
    return rows.map(([, row]) => decodeRecord(row.bytes));
  }
}
