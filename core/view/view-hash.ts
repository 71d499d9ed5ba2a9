import { hash } from "../../wasm/hash.ts";
import type { Store } from "../ports.ts";
import { sortable, Table } from "../store/table.ts";
import { transact, type Transaction } from "../store/transaction.ts";
import { changedSince, type Ledger } from "./ledger.ts";
import { pageRows, pristine } from "./page-rows.ts";
import { ONLY } from "./rows.ts";
import type { View } from "./view.ts";

/** The pages are hashed in buckets, by the first byte of their ids, so that a change rehashes only its own. */
const BUCKETS = 256;

const cachedRows = new Table<{ readonly commits: number; readonly buckets: readonly string[] }>("view-hash");

/** Equal on two replicas exactly when their pages and their governance are. Proposals are outside it. */
export async function viewHash(ledger: Ledger, cache: Store): Promise<string> {
  const cached = await cache.read((snapshot) => cachedRows.get(snapshot, ONLY));
  const { commits, buckets, governance } = await ledger.read(async (view) => {
    const changed = cached && (await changedSince(view, cached.commits));
    const stale = new Set(changed?.map((id) => parseInt(id.slice(0, 2), 16)));
    const buckets = [];
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const known = changed && !stale.has(bucket) ? cached.buckets[bucket] : undefined;
      buckets.push(known ?? (await hashBucket(view, bucket)));
    }
    return { commits: view.meta.commits, buckets, governance: view.governance };
  });
  if (commits !== cached?.commits) {
    const remember = (tx: Transaction) => Promise.resolve(cachedRows.put(tx, ONLY, { commits, buckets }));
    // On a full disk the answer is still right, and only slower next time.
    await transact(cache, remember).catch(() => undefined);
  }
  return hash("view", ...buckets, canonical(governance));
}

async function hashBucket(view: View, bucket: number): Promise<string> {
  const rows = await pageRows.range(view.reader, { prefix: sortable(bucket, 2) });
  const states = rows.flatMap(([id, row]) => {
    const state = "create" in row ? row : row.state && (pristine(row.state) ?? row.state);
    return state ? [id, state] : [];
  });
  return hash("view bucket", canonical(states));
}

/** JSON with sorted keys. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_key, part: unknown) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([left], [right]) => (left < right ? -1 : 1)))
      : part,
  );
