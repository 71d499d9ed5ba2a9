import type { Bytes } from "./bytes.ts";
import type { BlobId } from "./ids.ts";

/** Keys from `from` up to but not including `to`. */
export interface KeyRange {
  readonly from: string;
  readonly to: string;
  readonly limit?: number;
  /** Last key first. `limit` then counts from the end. */
  readonly reverse?: boolean;
}

/** Keys are printable ASCII of at most 512 characters, and sort as strings do. */
export interface Reader {
  get(key: string): Promise<unknown>;
  range(range: KeyRange): Promise<[key: string, value: unknown][]>;
}

export interface Snapshot extends Reader {
  /** How many commits the store had taken. */
  readonly version: number;
}

/** `undefined` deletes the key. */
export type Writes = ReadonlyMap<string, unknown>;

/**
 * An ordered key-value store with optimistic transactions. A value is made of JSON's types and `Uint8Array`s,
 * and nobody changes it once it is written or read. Several processes may use one store.
 */
export interface Store {
  /**
   * Runs `body` on one consistent state that holds every commit finished before the call, and nothing that is
   * not yet durable. `body` may await anything but this store, and may be run again.
   */
  read<T>(body: (snapshot: Snapshot) => Promise<T>): Promise<T>;
  /** Writes all or nothing, and resolves once it is durable: false if the store is no longer at `version`. */
  commit(version: number, writes: Writes): Promise<boolean>;
  /** Calls `listener` soon after another process commits, and perhaps at other times. Returns how to stop. */
  watch(listener: () => void): () => void;
  close(): Promise<void>;
}

/** A blob on its way in. Nobody else sees it before `keep`. */
export interface BlobWriter {
  write(chunk: Bytes): Promise<void>;
  /** Makes the bytes the blob `id`, atomically and durably. The caller has checked their hash. */
  keep(id: BlobId): Promise<void>;
  /** Stops writing. A writer made for a blob id leaves its bytes as that blob's part; any other drops them. */
  pause(): Promise<void>;
  discard(): Promise<void>;
}

/** Immutable byte strings of any size, by id. Nothing here holds a whole blob in memory. */
export interface BlobStore {
  /** Undefined if the blob is not here. */
  size(id: BlobId): Promise<number | undefined>;
  /** Fails with `not-found` if the blob is not here. */
  read(id: BlobId, offset?: number): AsyncIterable<Bytes>;
  /** The bytes that a paused transfer left. They are not durable, and nothing vouches for them. */
  readPart(id: BlobId): AsyncIterable<Bytes>;
  /** With an id, appends to that blob's part. */
  write(part?: BlobId): Promise<BlobWriter>;
}

/** An ordered, reliable, two-way stream with no message boundaries. */
export interface ByteStream {
  /** Ends when the peer closes, and throws if the transport fails. It has one reader. */
  readonly incoming: AsyncIterable<Bytes>;
  /** Resolves when the stream can take more. */
  send(bytes: Bytes): Promise<void>;
  /** Sends what is queued, then closes. */
  close(): void;
}

/** An Ed25519 key. */
export interface Signer {
  readonly publicKey: Bytes;
  sign(message: Bytes): Promise<Bytes>;
}

export interface Clock {
  /** Milliseconds since 1970. It dates records for people, and never decides anything about pages. */
  now(): number;
  /** Returns how to cancel. */
  after(milliseconds: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds);
    return () => clearTimeout(timer);
  },
};

export type Random = (length: number) => Bytes;

export const systemRandom: Random = (length) => crypto.getRandomValues(new Uint8Array(length));
