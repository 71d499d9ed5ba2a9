import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import type { BlobId } from "../../core/ids.ts";
import type { BlobStore, BlobWriter } from "../../core/ports.ts";
import { Database, storageFault } from "./database.ts";
import { CHUNKS, databaseFiles, type Files, originFiles } from "./files.ts";

/** By blob id: the file that is the blob, and the file that a paused transfer left. */
const KEPT = "kept";
const PAUSED = "paused";

interface Stored {
  readonly place: "origin" | "database";
  readonly name: string;
  readonly size: number;
}

interface Claim {
  readonly file?: Stored;
  readonly release?: () => void;
}

/**
 * The `BlobStore` of a browser. A blob is written to a file with a random name, and exists from the moment that a
 * row of IndexedDB names that file.
 */
export class BrowserBlobs implements BlobStore {
  readonly #database: Database;
  readonly #files: Record<Stored["place"], Files>;
  /** For each part that has been read, or found missing, and not written to since. */
  readonly #claims = new Map<BlobId, Claim>();
  #swept = false;

  constructor(name: string) {
    this.#database = new Database(name, [KEPT, PAUSED, CHUNKS]);
    this.#files = { origin: originFiles(name), database: databaseFiles(this.#database) };
  }

  async size(id: BlobId): Promise<number | undefined> {
    return (await this.#database.get<Stored>(KEPT, id))?.size;
  }

  async *read(id: BlobId, offset = 0): AsyncIterable<Bytes> {
    const file = await this.#database.get<Stored>(KEPT, id);
    if (!file)
      throw new OkfError("not-found", "This file has yet to reach this device. Go online to fetch it.");
    yield* this.#files[file.place].read(file.name, offset);
  }

  /** The caller hashes these bytes, so they are the ones that its next `write` goes on from, whatever other tabs do. */
  async *readPart(id: BlobId): AsyncIterable<Bytes> {
    const claim = this.#claims.get(id) ?? (await this.#claim(id));
    this.#claims.set(id, claim);
    if (!claim.file) return;
    // A write that failed may have left more in the file.
    let left = claim.file.size;
    for await (const chunk of this.#files[claim.file.place].read(claim.file.name, 0)) {
      if (left > 0) yield chunk.subarray(0, left);
      left -= chunk.length;
    }
  }

  async write(part?: BlobId): Promise<BlobWriter> {
    const claim = part && (this.#claims.get(part) ?? (await this.#claim(part)));
    if (part) this.#claims.delete(part);
    const release = claim?.release ?? (await this.#holdOffSweeps());
    const { file, appender } = await (claim?.file ? this.#open(claim.file) : this.#create()).catch(
      (error: unknown) => {
        release();
        throw storageFault(error);
      },
    );
    let { size } = file;
    let closing: Promise<void> | undefined;
    const close = async () => (closing ??= appender.close());
    const discard = async () => {
      await close();
      await this.#files[file.place].remove(file.name);
    };
    const publish = async (store: string, id: BlobId) => {
      await close();
      if (store === KEPT && (await this.size(id)) !== undefined) return discard();
      await this.#database.put(store, id, { ...file, size });
    };
    const write = async (chunk: Bytes) => {
      await appender.write(chunk);
      size += chunk.length;
    };
    const explain = (error: unknown) => Promise.reject(storageFault(error));
    const end = (ending: Promise<void>) => ending.catch(explain).finally(release);
    return {
      write: (chunk) => write(chunk).catch(explain),
      keep: (id) => end(publish(KEPT, id)),
      pause: () => end(part ? publish(PAUSED, part) : discard()),
      discard: () => end(discard()),
    };
  }

  /** Removes the files of writers that were killed, unless some tab is writing. */
  async #sweep(): Promise<void> {
    this.#swept = true;
    await navigator.locks.request(this.#database.name, { ifAvailable: true }, async (lock) => {
      if (!lock) return;
      const rows = await this.#database.use((db) => Promise.all([db.getAll(KEPT), db.getAll(PAUSED)]));
      const named = new Set((rows.flat() as Stored[]).map(({ name }) => name));
      const sweep = async (files: Files) => {
        for (const name of await files.names()) if (!named.has(name)) await files.remove(name);
      };
      // A place that the browser refuses holds nothing.
      await Promise.allSettled(Object.values(this.#files).map(sweep));
    });
  }

  /** Resolves to how to let go. */
  async #holdOffSweeps(): Promise<() => void> {
    if (!this.#swept) await this.#sweep();
    return new Promise((held, failed) => {
      const hold = () => new Promise<void>((release) => held(release));
      navigator.locks.request(this.#database.name, { mode: "shared" }, hold).catch(failed);
    });
  }

  /** Takes a paused transfer's file away from every other tab. */
  async #claim(id: BlobId): Promise<Claim> {
    if (!(await this.#database.get(PAUSED, id))) return {};
    const release = await this.#holdOffSweeps();
    const file = await this.#database.use(async (db) => {
      const tx = db.transaction(PAUSED, "readwrite", { durability: "strict" });
      const taken = tx.store.get(id) as Promise<Stored | undefined>;
      return (await Promise.all([taken, tx.store.delete(id), tx.done]))[0];
    });
    return { file, release };
  }

  /** A private window may refuse the origin's file system, and a service worker cannot write to it. */
  #create() {
    const file = { name: crypto.randomUUID(), size: 0 };
    return this.#open({ ...file, place: "origin" }).catch(() => this.#open({ ...file, place: "database" }));
  }

  async #open(file: Stored) {
    return { file, appender: await this.#files[file.place].append(file.name, file.size) };
  }
}
