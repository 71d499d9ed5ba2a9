/** Brings the catalog up to date, one segment a commit. Of two processes that do so at once, one's work counts. */
import { toHex } from "../bytes.ts";
import type { PageId } from "../ids.ts";
import { type Reader, systemClock, systemRandom } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { type Transaction, transact } from "../store/transaction.ts";
import { type Memo, Reading } from "./reading.ts";
import { SegmentBuilder } from "./segment-builder.ts";
import { backlogRow, blockRows, fenceRows, type Manifest, manifestRow, nameRows, rowKey } from "./segment.ts";
import { type Segment, SUMMARIES_PER_ROW, summaryRows } from "./segment.ts";
import { idTerm } from "./terms.ts";

/** Raise it with any change to what is indexed, or how. */
const FORMAT = 2;

const [SEGMENT_PAGES, SEGMENT_WEIGHT] = [2048, 16 * 1024 * 1024];
/** Other work gets its turn after this many pages. */
const SLICE_PAGES = 64;
/** So many segments of about one size are made into one. */
const FAN_OUT = 8;

export interface Progress {
  readonly done: number;
  readonly total: number;
}

export class Indexer {
  readonly #replica: Replica;
  readonly #memos = new Map<string, Memo>();

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  get #edition(): string {
    return `${FORMAT} ${this.#replica.writer} ${this.#replica.vault ?? ""}`;
  }

  async #manifest(reader: Reader): Promise<Manifest | undefined> {
    const manifest = await manifestRow.get(reader, "");
    return manifest?.edition === this.#edition ? manifest : undefined;
  }

  read<T>(body: (reading: Reading) => Promise<T>): Promise<T> {
    return this.#replica.ports.cache.read(async (snapshot) =>
      body(new Reading(snapshot, (await this.#manifest(snapshot))?.segments ?? [], this.#memos)),
    );
  }

  /** Returns once all that was committed before the call is indexed, or when `report` returns false. */
  async catchUp(report: (progress: Progress) => boolean): Promise<void> {
    const { pages, ports } = this.#replica;
    for (let done = 0; ;) {
      const [manifest, backlog = []] = await ports.cache.read((snapshot) =>
        Promise.all([this.#manifest(snapshot), backlogRow.get(snapshot, "")]),
      );
      const { cursor, pages: changed } = await pages.changesSince(manifest?.cursor);
      const queue = changed
        ? [...new Set([...changed, ...backlog])]
        : (await pages.list()).map(({ id }) => id);
      if (changed && queue.length === 0) return;

      const builder = new SegmentBuilder(queue.length);
      let taken = 0;
      while (taken < Math.min(queue.length, SEGMENT_PAGES) && builder.weight < SEGMENT_WEIGHT) {
        if (!report({ done: done + taken, total: done + queue.length })) return;
        if (taken > 0) await new Promise<void>((resume) => systemClock.after(0, resume));
        for (const page of await pages.getMany(queue.slice(taken, (taken += SLICE_PAGES)))) {
          if (!page.deleted) builder.add(page);
        }
      }
      const left = await transact(ports.cache, async (tx) => {
        if ((await this.#manifest(tx))?.serial !== manifest?.serial) return undefined;
        if (!changed)
          for (const table of [fenceRows, nameRows, blockRows, summaryRows]) await table.clear(tx);
        const older = await this.#strike(
          tx,
          changed ? (manifest?.segments ?? []) : [],
          queue.slice(0, taken),
        );
        const segments = builder.summaries.length > 0 ? [...older, builder.write(tx, randomId())] : older;
        manifestRow.put(tx, "", { edition: this.#edition, serial: randomId(), cursor, segments });
        const rest = taken < queue.length ? queue.slice(taken) : await this.#scattered(tx, segments);
        backlogRow.put(tx, "", rest.length > 0 ? rest : undefined);
        return rest.length;
      });
      if (left === 0) return;
      done += Math.min(taken, queue.length);
    }
  }

  /** Strikes pages out, and drops the segments that have none left. */
  async #strike(tx: Transaction, segments: readonly Segment[], ids: readonly PageId[]): Promise<Segment[]> {
    const reading = new Reading(tx.snapshot, segments, this.#memos);
    const [terms, found] = [new Set(ids.map(idTerm)), [] as number[]];
    const prefixes = ids.length > FAN_OUT ? [idTerm("" as PageId)] : [...terms];
    for (const prefix of prefixes) {
      await reading.postings(prefix, false, (term) =>
        terms.has(term) ? (slot) => found.push(slot) : undefined,
      );
    }
    return reading.placed.flatMap(({ segment, first }) => {
      const own = new Set(
        found.map((slot) => slot - first).filter((slot) => slot >= 0 && slot < segment.slots),
      );
      const struck = [...segment.struck, ...own];
      if (struck.length < segment.slots) return { ...segment, struck };
      fenceRows.delete(tx, segment.id);
      nameRows.delete(tx, segment.id);
      for (let row = 0; row < segment.blocks; row++) blockRows.delete(tx, rowKey(segment, row));
      for (let row = 0; row * SUMMARIES_PER_ROW < segment.slots; row++)
        summaryRows.delete(tx, rowKey(segment, row));
      return [];
    });
  }

  /** Segments are merged by indexing their pages again. These are the pages whose turn it is. */
  async #scattered(tx: Transaction, segments: readonly Segment[]): Promise<PageId[]> {
    const reading = new Reading(tx, segments, this.#memos);
    const tiers = segments.map(tierOf);
    const crowded = tiers.find(
      (tier) => tier !== undefined && tiers.filter((other) => other === tier).length >= FAN_OUT,
    );
    const ids: PageId[] = [];
    for (const placed of reading.placed) {
      const { segment, first } = placed;
      const hollow = segment.struck.length > Math.max(SLICE_PAGES, segment.slots / 2);
      if (!hollow && (crowded === undefined || tierOf(segment) !== crowded)) continue;
      for (const [slot, { id }] of (await reading.namesIn(placed)).entries())
        if (reading.live[first + slot]) ids.push(id);
    }
    return ids;
  }
}

/** Undefined for a segment so large that a crowd of its kind would not fit in one. */
function tierOf({ slots, weight }: Segment): number | undefined {
  if (slots * FAN_OUT > SEGMENT_PAGES || weight * FAN_OUT > SEGMENT_WEIGHT) return undefined;
  return Math.floor(Math.log2(slots) / Math.log2(FAN_OUT));
}

const randomId = () => toHex(systemRandom(8));
