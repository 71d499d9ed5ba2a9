/** Checks a replica's storage against nothing but the signatures in it, and rebuilds it from what holds. */
import { hashStream } from "../../wasm/hash.ts";
import { messageOf, OkfError } from "../errors.ts";
import type { BlobId, WriterId } from "../ids.ts";
import { awaitedBlobs, headRows, type LogState, readLogState, recordRows } from "../log/chain.ts";
import { byOrder } from "../log/order.ts";
import { decodeRecord, type SignedRecord, spillOf } from "../log/record.ts";
import type { BlobStore, Reader, Store } from "../ports.ts";
import { Replica, type ReplicaPorts } from "../replica.ts";
import { MemoryStore } from "../store/memory.ts";
import { Transaction } from "../store/transaction.ts";
import { pageRows } from "../view/page-rows.ts";
import { ONLY, VIEW_TABLES, viewRows } from "../view/rows.ts";
import { canonical } from "../view/view-hash.ts";

const BATCH = 256;

export interface Inspection {
  /** In words. Empty if the store is sound. */
  readonly faults: string[];
  readonly records: number;
  readonly blobs: number;
  /** Attachments that have yet to come, which is no fault. */
  readonly awaited: number;
  /** Blobs whose bytes are not what their ids say. */
  readonly corrupt: readonly BlobId[];
  /** In memory: every record that holds, folded afresh. */
  readonly sound: Replica;
  /** What the store's log said it held, and the store's version then. */
  readonly log: LogState;
  readonly version: number;
}

/** An empty replica in memory, with another's keys and blobs. */
export const scratchReplica = (ports: Omit<ReplicaPorts, "store" | "cache">): Promise<Replica> =>
  Replica.open({ ...ports, store: new MemoryStore(), cache: new MemoryStore() });

/** Verifies every signature, chain and blob, folds the log again and compares the views, all on one snapshot. */
export function inspectStore(
  ports: Omit<ReplicaPorts, "cache">,
  onProgress?: (done: number, total: number) => void,
): Promise<Inspection> {
  return ports.store.read(async (snapshot) => {
    const faults: string[] = [];
    const log = await readLogState(snapshot);
    const records = await readableRecords(snapshot, faults);
    const named = new Set(records.flatMap((record) => [...record.blobs, spillOf(record) ?? []].flat()));
    const [corrupt, total] = [[] as BlobId[], named.size + records.length];
    let [done, awaited] = [0, 0];
    for (const id of named) {
      const state = await blobState(ports.blobs, id);
      if (state === "corrupt") corrupt.push(id);
      if (state === "missing" && (await awaitedBlobs.get(snapshot, id))) awaited++;
      else if (state !== "sound") faults.push(`Blob ${id} is ${state}.`);
      onProgress?.(++done, total);
    }

    const sound = await scratchReplica(ports);
    const usable = records.filter((record) => !corrupt.some((id) => id === spillOf(record)));
    for (let start = 0; start < usable.length; start += BATCH) {
      const { rejected } = await sound.receive(usable.slice(start, start + BATCH), { verifyEach: true });
      faults.push(...rejected.map(({ id, reason }) => `Record ${id} does not hold: ${reason}.`));
      onProgress?.(Math.min(total, (done += BATCH)), total);
    }
    faults.push(...(await chainFaults(snapshot, log, sound)));
    if (faults.length === 0) {
      const frozen: Store = {
        read: (body) => body(snapshot),
        commit: () => Promise.resolve(true),
        watch: () => () => undefined,
        close: () => Promise.resolve(),
      };
      const compared = Replica.open({ ...ports, store: frozen, cache: new MemoryStore() }).then((stored) =>
        viewFaults(stored, sound),
      );
      faults.push(
        ...(await compared.catch((error: unknown) => [`The view cannot be read: ${messageOf(error)}`])),
      );
    }
    return {
      faults,
      records: records.length,
      blobs: named.size - awaited,
      awaited,
      corrupt,
      sound,
      log,
      version: snapshot.version,
    };
  });
}

async function readableRecords(reader: Reader, faults: string[]): Promise<SignedRecord[]> {
  const records: SignedRecord[] = [];
  for await (const [key, row] of recordRows.scan(reader)) {
    try {
      records.push(decodeRecord(row.bytes));
    } catch {
      faults.push(`The record at ${key} is malformed.`);
    }
  }
  return records.sort(byOrder);
}

async function blobState(blobs: BlobStore, id: BlobId): Promise<"sound" | "corrupt" | "missing"> {
  if ((await blobs.size(id)) === undefined) return "missing";
  const hasher = await hashStream("blob");
  for await (const chunk of blobs.read(id)) hasher.update(chunk);
  return hasher.digest() === id ? "sound" : "corrupt";
}

async function chainFaults(reader: Reader, log: LogState, { log: sound, vault }: Replica): Promise<string[]> {
  const broken = new Set<string>();
  for (const writer of new Set([...log.heads.keys(), ...sound.heads.keys()])) {
    if (canonical(log.heads.get(writer)) !== canonical(sound.heads.get(writer))) broken.add(writer);
  }
  for await (const [key, { chain }] of recordRows.scan(reader)) {
    const [writer = "", counter = ""] = key.split("/");
    if (!broken.has(writer) && chain !== (await sound.chainAt(writer as WriterId, parseInt(counter, 16))))
      broken.add(writer);
  }
  const faults = [...broken].map((writer) => `The chain of writer ${writer} does not hold to its end.`);
  const agrees = log.vault === vault && log.frontier.join() === sound.frontier.join();
  return faults.length > 0 || agrees ? faults : ["The log's summary is not what its records say."];
}

async function viewFaults(stored: Replica, sound: Replica): Promise<string[]> {
  const differs = async (read: (pages: Replica["pages"]) => Promise<unknown>) =>
    canonical(await read(stored.pages)) !== canonical(await read(sound.pages));
  const faults = [];
  for (const { id, path } of await sound.pages.list()) {
    if (await differs((pages) => Promise.all([pages.get(id), pages.history(id)])))
      faults.push(`The view of ${path} is not what the log says.`);
  }
  const whole = (pages: Replica["pages"]) =>
    Promise.all([pages.viewHash(), pages.list(), pages.count(), pages.trash(), pages.flags()]);
  return faults.length === 0 && (await differs(whole)) ? ["The view is not what the log says."] : faults;
}

/** Puts the log and view of `sound` in place of a store's, in one commit, unless that has moved on from `version`. */
export async function replaceLog(store: Store, version: number, sound: Replica): Promise<void> {
  const rows = await sound.ports.store.read((snapshot) => snapshot.range({ from: " ", to: "\x7f" }));
  const meta = await sound.ports.store.read((snapshot) => viewRows.get(snapshot, ONLY));
  const { writes } = await store.read(async (snapshot) => {
    const tx = new Transaction(snapshot);
    for (const table of [recordRows, headRows, awaitedBlobs, pageRows, ...VIEW_TABLES]) await table.clear(tx);
    for (const [key, row] of rows) tx.writes.set(key, row);
    // Far past any cursor or memo of the damaged store, so that whoever holds one starts over.
    const fresh = sound.ports.clock.now();
    viewRows.put(tx, ONLY, { ...meta, epoch: fresh, commits: fresh });
    return tx;
  });
  if (!(await store.commit(version, writes))) {
    throw new OkfError("locked", "The store was written to meanwhile. Stop the hub, and try again.");
  }
}
