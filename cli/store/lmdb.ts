import { closeSync, futimesSync, mkdirSync, openSync, watch } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Lmdb from "lmdb";
import { messageOf, OkfError } from "../../core/errors.ts";
import type { KeyRange, Snapshot, Store, Writes } from "../../core/ports.ts";

// Its CommonJS build is one file, and loads in half the time of its dozen modules.
const { open } = createRequire(import.meta.url)("lmdb") as typeof Lmdb;

/** Overlapping would show readers a commit before it is on disk. */
export const openEnvironment = (
  dir: string,
  options: Lmdb.RootDatabaseOptions,
): Lmdb.RootDatabase<unknown, string> => open(dir, { noSubdir: false, overlappingSync: false, ...options });

/** Sorts after every key that the port allows. */
const VERSION = "\x7fversion";
/** Address space, not disk. LMDB grows it as needed. */
const MAP_BYTES = 2 ** 30;
/** Snapshots open at once, in all processes together. LMDB's own 126 is within reach of a busy hub. */
const MAX_READERS = 2048;

/** A store in a directory of its own, which any number of processes may have open. */
export class LmdbStore implements Store {
  readonly #dir: string;
  readonly #db: Lmdb.RootDatabase<unknown, string>;
  /** A file that is touched after each commit. LMDB's own writes come before readers can see the commit. */
  readonly #bell: number;
  /** The version that this object's last commit made. */
  #own = -1;
  #closed = false;

  /** Unless it is `durable`, a power cut may undo the last commit. It never leaves the store damaged. */
  constructor(dir: string, { durable = true } = {}) {
    this.#dir = dir;
    mkdirSync(dir, { recursive: true });
    this.#bell = openSync(join(dir, "bell"), "a");
    this.#db = this.#attempt("open", () =>
      openEnvironment(dir, {
        mapSize: MAP_BYTES,
        maxReaders: MAX_READERS,
        noMetaSync: !durable,
        encoder: { useRecords: false, moreTypes: true, variableMapSize: true },
      }),
    );
  }

  async read<T>(body: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const db = this.#db;
    db.resetReadTxn();
    const transaction = db.useReadTransaction();
    const options = { transaction };
    try {
      return await body({
        version: this.#version(options),
        get: (key) => Promise.resolve(db.get(key, options)),
        range: (range) => Promise.resolve(this.#range(range, transaction)),
      });
    } finally {
      if (!this.#closed) transaction.done();
    }
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- a thread would only add to the wait for the disk
  async commit(version: number, writes: Writes): Promise<boolean> {
    const db = this.#db;
    const committed = this.#attempt("write to", () =>
      db.transactionSync(() => {
        if (this.#version() !== version) return false;
        for (const [key, value] of writes) {
          if (value === undefined) db.removeSync(key);
          else db.putSync(key, value);
        }
        db.putSync(VERSION, version + 1);
        return true;
      }),
    );
    if (committed) {
      this.#own = version + 1;
      futimesSync(this.#bell, new Date(), new Date());
    }
    return committed;
  }

  watch(listener: () => void): () => void {
    const watcher = watch(join(this.#dir, "bell"), { persistent: false }, () => {
      if (this.#closed) return;
      this.#db.resetReadTxn();
      if (this.#version() !== this.#own) listener();
    });
    return () => watcher.close();
  }

  /** Writes one consistent state to `dir/data.mdb`, without its free pages, while others go on committing. */
  copyTo(dir: string): Promise<void> {
    return this.#db.backup(dir, true);
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    closeSync(this.#bell);
    await this.#db.close();
  }

  #version(options?: Lmdb.GetOptions): number {
    return Number(this.#db.get(VERSION, options) ?? 0);
  }

  #range({ from, to, limit, reverse }: KeyRange, transaction: Lmdb.Transaction): [string, unknown][] {
    if (from >= to || limit === 0) return [];
    const bounds = reverse
      ? { start: to, end: from, reverse, exclusiveStart: true, inclusiveEnd: true }
      : { start: from, end: to };
    return Array.from(this.#db.getRange({ ...bounds, limit, transaction }), ({ key, value }) => [key, value]);
  }

  #attempt<T>(verb: string, action: () => T): T {
    try {
      return action();
    } catch (cause) {
      const advice = "Check that its disk has room and can be written to.";
      const reason = messageOf(cause).replace(/: Attempting to write page.*/, "");
      throw new OkfError("io", `Cannot ${verb} ${this.#dir}: ${reason}. ${advice}`, { cause });
    }
  }
}
