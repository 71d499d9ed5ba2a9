import type { Bytes } from "../bytes.ts";
import type { BlobId } from "../ids.ts";
import { byOrder } from "../log/order.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Replica } from "../replica.ts";
import { type Marks, KIB } from "./frames.ts";
import { countersOf, covers, opsBeyond } from "./marks.ts";

/** A commit that is larger is not kept: each exchange reads it from the log at its own pace. */
const MAX_BATCH_BYTES = 64 * KIB;
const MAX_BATCHES = 256;
/**
 * A frame costs the same few system calls whatever it holds. So after telling a crowd, the feed rests for so many
 * milliseconds a follower, and what is committed meanwhile goes out as one batch.
 */
const REST_PER_FOLLOWER = 0.08;
const CROWD = 64;

/** The records of one commit or a few, in log order. The first exchange to send them all leaves the frame for the others. */
export interface Batch {
  readonly records: readonly SignedRecord[];
  frame?: Bytes;
}

export interface Follower {
  /** The log has grown. */
  grown(): void;
  /** Blobs that its peer asked for and that were not here. */
  readonly missed: Set<BlobId>;
  found(id: BlobId): void;
}

const feeds = new WeakMap<Replica, Feed>();

/**
 * What all of one replica's exchanges share, so that a commit is read and encoded once for any number of peers.
 * It keeps a fixed amount: a peer that falls behind it catches up from the log.
 */
export class Feed {
  /** The blobs whose parts an exchange is using. */
  readonly parts = new Set<BlobId>();
  readonly #replica: Replica;
  readonly #followers = new Set<Follower>();
  #stops: (() => void)[] = [];
  #known: Marks = new Map();
  #batches: Batch[] = [];
  #cursor = 0;
  #untold: (readonly SignedRecord[])[] = [];
  #work = Promise.resolve();
  #seeking = false;

  static of(replica: Replica): Feed {
    const feed = feeds.get(replica) ?? new Feed(replica);
    feeds.set(replica, feed);
    return feed;
  }

  private constructor(replica: Replica) {
    this.#replica = replica;
  }

  /** Counts batches. The log holds at least all that came before it. */
  get cursor(): number {
    return this.#cursor;
  }

  /** Undefined if they are no longer kept. */
  after(cursor: number): Batch[] | undefined {
    const start = this.#batches.length - (this.#cursor - cursor);
    return start < 0 ? undefined : this.#batches.slice(start);
  }

  /** Returns how to stop. */
  follow(follower: Follower): () => void {
    if (this.#followers.size === 0) {
      this.#known = this.#replica.log.heads;
      this.#stops = [
        this.#replica.subscribe(({ records }) => this.#committed(records)),
        this.#replica.ports.store.watch(() => this.seekBlobs()),
      ];
    }
    this.#followers.add(follower);
    return () => {
      this.#followers.delete(follower);
      if (this.#followers.size === 0) for (const stop of this.#stops) stop();
    };
  }

  blobCame(id: BlobId): void {
    for (const follower of this.#followers) if (follower.missed.delete(id)) follower.found(id);
  }

  /** Looks for missed blobs that came some other way. One that cannot be looked at is tried again next time. */
  seekBlobs(): void {
    const missed = new Set<BlobId>();
    for (const follower of this.#followers) for (const id of follower.missed) missed.add(id);
    if (this.#seeking || missed.size === 0) return;
    this.#seeking = true;
    const seek = async (id: BlobId) => {
      if ((await this.#replica.ports.blobs.size(id)) !== undefined) this.blobCame(id);
    };
    void Promise.allSettled([...missed].map(seek)).then(() => (this.#seeking = false));
  }

  #committed(records: readonly SignedRecord[]): void {
    if (this.#untold.push(records) > 1) return;
    this.#work = this.#work.then(async () => {
      const { log, ports } = this.#replica;
      const [{ heads }, told] = [log, this.#untold.splice(0).flat()];
      // If the log cannot be read, each exchange finds that out for itself, and says so.
      const fresh = await this.#between(this.#known, heads, told).catch(() => undefined);
      this.#known = heads;
      if (fresh?.length === 0) return;
      this.#batches = fresh ? [...this.#batches.slice(1 - MAX_BATCHES), { records: fresh }] : [];
      this.#cursor++;
      for (const follower of this.#followers) follower.grown();
      const { size } = this.#followers;
      if (size >= CROWD)
        await new Promise<void>((rested) => ports.clock.after(size * REST_PER_FOLLOWER, rested));
    });
  }

  /** Reads the log only if `told` is not the whole story. Undefined if there is too much to keep. */
  async #between(known: Marks, heads: Marks, told: readonly SignedRecord[]) {
    const unknown = told.filter((record) => !covers(known, record)).sort(byOrder);
    const isAll = unknown.reduce((ops, { count }) => ops + count, 0) === opsBeyond(heads, known);
    const records: SignedRecord[] = [];
    let bytes = 0;
    for await (const record of isAll ? unknown : this.#replica.log.since(countersOf(known), heads)) {
      if ((bytes += record.bytes.length) > MAX_BATCH_BYTES) return undefined;
      records.push(record);
    }
    return records;
  }
}
