import { UNGOVERNED } from "../governance/governance.ts";
import type { PageId, WriterId } from "../ids.ts";
import { EMPTY_LOG, readLogState } from "../log/chain.ts";
import type { Cipher } from "../log/cipher.ts";
import type { SignedRecord } from "../log/record.ts";
import type { BlobStore, Snapshot, Store } from "../ports.ts";
import { sortable } from "../store/table.ts";
import { Transaction } from "../store/transaction.ts";
import { allPageIds } from "./page-rows.ts";
import { commitRows, governanceRows, ONLY, viewRows } from "./rows.ts";
import { type Commit, Memos, type VaultState, type View } from "./view.ts";

/** How many commits back `changedSince` can answer. */
const FEED_LENGTH = 4096;

export interface Change {
  readonly pages: readonly PageId[];
  /** The records that this process stored. For another's, compare the log's heads. */
  readonly records: readonly SignedRecord[];
}

interface Parts {
  readonly store: Store;
  readonly blobs: BlobStore;
  readonly cipher?: Cipher;
  readonly writer: WriterId;
}

/** The pages changed after a number of commits. Undefined where that is too long ago, or never was. */
export async function changedSince(view: View, commits: number): Promise<PageId[] | undefined> {
  const behind = view.meta.commits - commits;
  if (behind < 0 || behind > FEED_LENGTH) return undefined;
  const rows = behind === 0 ? [] : await commitRows.range(view.reader, { after: sortable(commits) });
  return [...new Set(rows.flatMap(([, pages]) => pages))];
}

/** Hands out views of a store, runs this process's commits one at a time, and tells of everybody's. */
export class Ledger {
  readonly #parts: Parts;
  readonly #listeners = new Set<(change: Change) => void>();
  #state: VaultState = {
    version: -1,
    log: EMPTY_LOG,
    governance: UNGOVERNED,
    meta: { epoch: 0, commits: 0 },
    memos: new Memos(),
  };
  /** The state that listeners have last been told of. */
  #told?: VaultState;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get state(): VaultState {
    return this.#state;
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  read<T>(body: (view: View) => Promise<T>): Promise<T> {
    return this.#parts.store.read(async (snapshot) => body(await this.#viewOf(snapshot)));
  }

  /** Resolves once all that `body` wrote is durable. `body` runs again if another process commits first. */
  commit<T>(body: (commit: Commit) => Promise<T>): Promise<T> {
    const done = this.#queue.then(async () => {
      for (;;) {
        let attempt;
        try {
          attempt = await this.#attempt(body);
          if (attempt) return attempt.result;
        } finally {
          // The memos may speak of revisions that were never stored.
          if (!attempt) this.#state = { ...this.#state, memos: new Memos() };
        }
      }
    });
    this.#queue = done.catch(() => undefined);
    return done;
  }

  /** Resolves once every commit asked for so far has ended. */
  async settled(): Promise<void> {
    await this.#queue;
  }

  async #attempt<T>(body: (commit: Commit) => Promise<T>): Promise<{ result: T } | undefined> {
    const { store } = this.#parts;
    const { commit, untold, result } = await store.read(async (snapshot) => {
      const view = await this.#viewOf(snapshot);
      const reader = new Transaction(snapshot);
      const commit: Commit = { ...view, reader, fresh: new Map(), records: [], changed: new Set() };
      const [untold, result] = [await this.#untold(view), await body(commit)];
      feed(commit);
      if (commit.meta !== view.meta) viewRows.put(reader, ONLY, commit.meta);
      return { commit, untold, result };
    });
    const { reader, version, log, governance, meta, memos, records } = commit;
    const writes = reader.writes.size > 0;
    if (writes && !(await store.commit(version, reader.writes))) return undefined;
    const state = { version: writes ? version + 1 : version, log, governance, meta, memos };
    if (state.version >= this.#state.version) this.#state = state;
    this.#tell(state, { pages: [...new Set([...untold, ...commit.changed])], records });
    return { result };
  }

  async #viewOf(snapshot: Snapshot): Promise<View> {
    let state = this.#state;
    if (snapshot.version !== state.version) {
      const [log, governance = UNGOVERNED, meta = { epoch: 0, commits: 0 }] = await Promise.all([
        readLogState(snapshot),
        governanceRows.get(snapshot, ONLY),
        viewRows.get(snapshot, ONLY),
      ]);
      const memos = meta.epoch === state.meta.epoch ? state.memos : new Memos();
      state = { version: snapshot.version, log, governance, meta, memos };
      if (state.version > this.#state.version) this.#state = state;
    }
    const { writer, blobs, cipher } = this.#parts;
    return { ...state, reader: snapshot, writer, blobs, cipher };
  }

  /** The pages that other processes have changed since listeners were last told. */
  async #untold(view: View): Promise<PageId[]> {
    const pages = await changedSince(view, (this.#told ?? view).meta.commits);
    return pages ?? allPageIds(view);
  }

  #tell(state: VaultState, change: Change): void {
    const grew = this.#told?.log.frontier.join() !== state.log.frontier.join();
    this.#told = state;
    if (!grew && change.pages.length === 0) return;
    // A listener that throws must not make a durable commit look failed.
    for (const listener of this.#listeners)
      queueMicrotask(() => this.#listeners.has(listener) && listener(change));
  }
}

function feed(commit: Commit): void {
  if (commit.changed.size === 0) return;
  const commits = commit.meta.commits + 1;
  commit.meta = { ...commit.meta, commits };
  commitRows.put(commit.reader, sortable(commits), [...commit.changed]);
  if (commits > FEED_LENGTH) commitRows.delete(commit.reader, sortable(commits - FEED_LENGTH));
}
