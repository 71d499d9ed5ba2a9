import { LRUCache } from "lru-cache";
import { OkfError } from "../../core/errors.ts";
import type { Snapshot, Store, Writes } from "../../core/ports.ts";
import { Database, isNamed } from "./database.ts";
import {
  advance,
  COMMITS,
  EMPTY,
  type Packing,
  type PartId,
  PARTS,
  shrunkId,
  type State,
  weigh,
} from "./layout.ts";
import { pack, type Packed } from "./pack.ts";
import { shrink } from "./shrink.ts";
import { PackedSnapshot } from "./snapshot.ts";

/** Opening reads the whole journal, so it is packed beyond either of these. */
const JOURNAL_COMMITS = 64;
const JOURNAL_WEIGHT = 128 * 1024;
const CACHE_WEIGHT = 16 * 1024 * 1024;
/** How soon a commit is noticed if its tab died before announcing it. */
const POLL_MILLISECONDS = 5000;

/** A later packing has dropped a part of the state being read. */
class Outdated extends Error {}

/** The `Store` of a browser. Any number of tabs and workers may use one name at once. */
export class IndexedStore implements Store {
  readonly #database: Database;
  readonly #durability: IDBTransactionDurability;
  readonly #channel: BroadcastChannel;
  readonly #parts = new LRUCache<PartId, { part: unknown }>({
    maxSize: CACHE_WEIGHT,
    sizeCalculation: ({ part }) => weigh(part),
  });
  readonly #loading = new Map<PartId, Promise<unknown>>();
  #state = EMPTY;
  #closed = false;

  constructor(name: string, durability: IDBTransactionDurability = "strict") {
    this.#database = new Database(name, [COMMITS, PARTS]);
    this.#durability = durability;
    this.#channel = new BroadcastChannel(name);
  }

  read<T>(body: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    return this.#onLatest((state) => body(new PackedSnapshot(state, this.#load)));
  }

  async commit(version: number, writes: Writes): Promise<boolean> {
    if (version > this.#state.version) await this.#catchUp();
    const state = this.#state;
    if (state.version !== version) return false;
    const journaled = writes.size < 1000 && advance(state, version + 1, writes);
    const next =
      journaled && journaled.commits <= JOURNAL_COMMITS && journaled.weight <= JOURNAL_WEIGHT
        ? (await this.#write(state, writes)) && journaled
        : await this.#pack(state, writes);
    if (!next) return false;
    this.#adopt(next);
    this.#channel.postMessage(null);
    return true;
  }

  watch(listener: () => void): () => void {
    const timer = setInterval(listener, POLL_MILLISECONDS);
    this.#channel.addEventListener("message", listener);
    return () => {
      clearInterval(timer);
      this.#channel.removeEventListener("message", listener);
    };
  }

  /** Makes large values take less room, until somebody commits. One tab does so at a time. */
  async shrink(): Promise<void> {
    if (this.#closed) return;
    const { version, crates } = await this.#catchUp();
    const atRest = () => this.#state.version === version && !this.#closed;
    await navigator.locks.request(this.#database.name, { ifAvailable: true }, async (lock) => {
      if (lock && crates.size > 0) await shrink(this.#database, crates.keys(), atRest);
    });
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#channel.close();
    return Promise.resolve(this.#database.close());
  }

  async #onLatest<T>(body: (state: State) => Promise<T>): Promise<T> {
    for (let failed: State | undefined; ;) {
      const state = await this.#catchUp();
      if (state.version === failed?.version) {
        throw new OkfError(
          "corrupt",
          "This browser's copy of the vault is damaged. Remove it and join again.",
        );
      }
      try {
        return await body(state);
      } catch (error) {
        if (!(error instanceof Outdated)) throw error;
        failed = state;
      }
    }
  }

  async #catchUp(): Promise<State> {
    let state = this.#state;
    const since = IDBKeyRange.lowerBound(state.version, true);
    const rows = await this.#database.use((db) => db.getAll(COMMITS, since));
    for (const row of rows as [number, Packing | Writes][]) state = advance(state, ...row);
    return this.#adopt(state);
  }

  #adopt(state: State): State {
    if (state.version > this.#state.version) this.#state = state;
    return this.#state;
  }

  readonly #load = (id: PartId): Promise<unknown> => {
    const cached = this.#parts.get(id);
    if (cached) return Promise.resolve(cached.part);
    const loading = this.#loading.get(id) ?? this.#fetch(id).finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  };

  async #fetch(id: PartId): Promise<unknown> {
    const part = (await this.#database.get(PARTS, id)) ?? (await this.#database.get(PARTS, shrunkId(id)));
    if (part === undefined) throw new Outdated();
    this.#parts.set(id, { part });
    return part;
  }

  #pack(state: State, writes: Writes): Promise<State | false> {
    return this.#onLatest(async (latest) => {
      if (latest.version !== state.version) return false;
      const packed = await pack(state, writes, this.#load);
      if (!(await this.#write(state, packed.packing, packed))) return false;
      for (const id of packed.dropped) this.#parts.delete(id);
      for (const [id, part] of packed.added) this.#parts.set(id, { part });
      return advance(state, state.version + 1, packed.packing);
    });
  }

  /**
   * Sends a whole transaction at once, without first reading the version, so that a save takes one round trip.
   * If another commit came first, adding its version fails. If a packing has since dropped that version, the row
   * lands beneath the packing, where it counts for nothing; and a second packing of the same state fails on the
   * part `nextPart`, which the first left empty for that purpose and which is never dropped.
   */
  #write({ version, nextPart }: State, commit: Packing | Writes, packed?: Packed): Promise<boolean> {
    return this.#database.use(async (db) => {
      const tx = db.transaction([COMMITS, PARTS], "readwrite", { durability: this.#durability });
      const [commits, parts] = [tx.objectStore(COMMITS), tx.objectStore(PARTS)];
      const requests: Promise<unknown>[] = [tx.done];
      const later = commits.getKey(IDBKeyRange.lowerBound(version, true));
      try {
        requests.push(later, commits.add([version + 1, commit], version + 1));
        if (packed) {
          requests.push(parts.add(null, nextPart), commits.delete(IDBKeyRange.upperBound(version)));
          for (const [id, part] of packed.added) requests.push(parts.put(part, id));
          for (const id of packed.dropped) requests.push(parts.delete(id), parts.delete(shrunkId(id)));
        }
        // Once told to commit, Firefox does so even if a request fails, so only a lone write may hurry.
        if (!packed) tx.commit();
      } catch (error) {
        tx.abort();
        await Promise.allSettled(requests);
        throw error;
      }
      const errors: unknown[] = [];
      const answered = Promise.all(
        requests.map((request) => request.catch((error: unknown) => errors.push(error))),
      );
      // When it runs out of quota after `commit`, Chromium may abort and leave a request unanswered for good.
      await Promise.race([answered, new Promise((resolve) => tx.addEventListener("abort", resolve))]);
      if (errors.some((error) => isNamed(error, "ConstraintError"))) return false;
      if (tx.error ?? errors.length > 0) throw tx.error ?? errors[0];
      return (await later) === undefined;
    });
  }
}
