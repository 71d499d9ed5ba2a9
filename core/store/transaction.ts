import type { KeyRange, Reader, Snapshot, Store } from "../ports.ts";

type Entry = [key: string, value: unknown];

/** Those of `entries` that `range` asks for, in its order. An undefined value is a deleted key. */
export function select(entries: Iterable<Entry>, { from, to, limit, reverse }: KeyRange): Entry[] {
  const found: Entry[] = [];
  for (const entry of entries) {
    if (entry[0] >= from && entry[0] < to && entry[1] !== undefined) found.push(entry);
  }
  found.sort(([left], [right]) => (left < right ? -1 : 1));
  return (reverse ? found.reverse() : found).slice(0, limit);
}

/** Writes laid over a snapshot. It reads its own writes, and nobody else sees them before a commit. */
export class Transaction implements Reader {
  readonly writes = new Map<string, unknown>();
  readonly snapshot: Snapshot;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
  }

  get(key: string): Promise<unknown> {
    return this.writes.has(key) ? Promise.resolve(this.writes.get(key)) : this.snapshot.get(key);
  }

  async range(range: KeyRange): Promise<Entry[]> {
    const written = [...this.writes.keys()].filter((key) => key >= range.from && key < range.to);
    if (written.length === 0) return this.snapshot.range(range);
    const limit = range.limit === undefined ? undefined : range.limit + written.length;
    const merged = new Map(await this.snapshot.range({ ...range, limit }));
    for (const key of written) merged.set(key, this.writes.get(key));
    return select(merged, range);
  }
}

/** Commits what `body` writes, running it again whenever somebody else commits first. */
export async function transact<T>(store: Store, body: (tx: Transaction) => Promise<T>): Promise<T> {
  for (;;) {
    const { tx, result } = await store.read(async (snapshot) => {
      const tx = new Transaction(snapshot);
      return { tx, result: await body(tx) };
    });
    if (tx.writes.size === 0 || (await store.commit(tx.snapshot.version, tx.writes))) return result;
  }
}
