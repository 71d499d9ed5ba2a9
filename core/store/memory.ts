import { bisect } from "../bisect.ts";
import { type Bytes, concat } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import type { BlobStore, BlobWriter, KeyRange, Snapshot, Store, Writes } from "../ports.ts";

/** A store that lasts as long as the object: for a vault as of a checkpoint, and for tests. */
export class MemoryStore implements Store {
  readonly #rows = new Map<string, unknown>();
  /** Sorted when a range next needs them. May name deleted rows. */
  readonly #keys: string[] = [];
  #sorted = true;
  #version = 0;
  /** For each read in progress, the rows that commits have replaced since it began. */
  readonly #reads = new Set<Map<string, unknown>>();
  readonly #listeners = new Set<() => void>();

  async read<T>(body: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const replaced = new Map<string, unknown>();
    const get = (key: string) => (replaced.has(key) ? replaced : this.#rows).get(key);
    this.#reads.add(replaced);
    try {
      return await body({
        version: this.#version,
        get: (key) => Promise.resolve(get(key)),
        range: (range) => Promise.resolve(this.#range(range, get)),
      });
    } finally {
      this.#reads.delete(replaced);
    }
  }

  commit(version: number, writes: Writes): Promise<boolean> {
    if (version !== this.#version) return Promise.resolve(false);
    for (const [key, value] of writes) {
      for (const replaced of this.#reads) if (!replaced.has(key)) replaced.set(key, this.#rows.get(key));
      if (!this.#rows.has(key)) {
        this.#keys.push(key);
        this.#sorted = false;
      }
      this.#rows.set(key, value);
    }
    this.#version++;
    for (const listener of this.#listeners) queueMicrotask(listener);
    return Promise.resolve(true);
  }

  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #range({ from, to, limit = Infinity, reverse }: KeyRange, get: (key: string) => unknown) {
    if (!this.#sorted) this.#keys.sort();
    this.#sorted = true;
    const [start, end] = [this.#position(from), this.#position(to)];
    const found: [string, unknown][] = [];
    for (let step = 0; step < end - start && found.length < limit; step++) {
      const key = this.#keys[reverse ? end - 1 - step : start + step] ?? "";
      const value = get(key);
      if (value !== undefined) found.push([key, value]);
    }
    return found;
  }

  /** How many keys sort before `key`. */
  #position(key: string): number {
    return bisect(this.#keys, (other) => other < key);
  }
}

/* eslint-disable @typescript-eslint/require-await -- the port is asynchronous, and memory is not */
export class MemoryBlobs implements BlobStore {
  readonly #blobs = new Map<BlobId, Bytes>();
  readonly #parts = new Map<BlobId, Bytes[]>();

  async size(id: BlobId): Promise<number | undefined> {
    return this.#blobs.get(id)?.length;
  }

  async *read(id: BlobId, offset = 0): AsyncIterable<Bytes> {
    const bytes = this.#blobs.get(id);
    if (!bytes) throw new OkfError("not-found", `Blob ${id} is not here yet. Sync to fetch it.`);
    if (offset < bytes.length) yield bytes.subarray(offset);
  }

  async *readPart(id: BlobId): AsyncIterable<Bytes> {
    yield* this.#parts.get(id) ?? [];
  }

  async write(part?: BlobId): Promise<BlobWriter> {
    const chunks = [...((part && this.#parts.get(part)) ?? [])];
    const discard = async () => void (part && this.#parts.delete(part));
    return {
      write: async (chunk) => void chunks.push(new Uint8Array(chunk)),
      keep: async (id) => {
        this.#blobs.set(id, concat(chunks));
        await discard();
      },
      pause: async () => void (part && this.#parts.set(part, chunks)),
      discard,
    };
  }
}
