/** Healing a fork: the losing branch leaves the log, and this replica's own work on it is signed again. */
import type { Bytes } from "../bytes.ts";
import type { OpKey, PageId, RecordId, WriterId } from "../ids.ts";
import { awaitedBlobs, Chains, EMPTY_LOG } from "../log/chain.ts";
import { opKey } from "../log/order.ts";
import type { SignedRecord } from "../log/record.ts";
import { sortable, Table } from "../store/table.ts";
import { makesRevision, type PageOp } from "../vault/ops.ts";
import { decodePayload, encodePayload, type Op } from "../vault/payload.ts";
import { entriesOf, openRecord } from "../view/entries.ts";
import { allRecords, rebuildView } from "../view/rebuild.ts";
import { foldRecords } from "../view/records.ts";
import { eventRows, keyIn } from "../view/rows.ts";
import type { Commit } from "../view/view.ts";
import { type Pen, Recorder, recordGovernance } from "./recorder.ts";

/** In the order in which to sign them again: a record's payload, and the places that its ops had. */
const asideRows = new Table<{ readonly payload: Bytes; readonly keys: readonly OpKey[] }>("aside");

export async function setAside(
  commit: Commit,
  writer: WriterId,
  counter: number,
  adopted: readonly WriterId[],
): Promise<void> {
  const kept = new Chains(EMPTY_LOG);
  const dropped = new Map<RecordId, SignedRecord>();
  for (const record of await allRecords(commit)) {
    const forked = record.writer === writer && record.counter > Math.max(counter, 1);
    if (forked || record.deps.some((dep) => dropped.has(dep))) dropped.set(record.id, record);
    else kept.add(record);
  }
  if (dropped.size === 0) return;
  await keepOwn(commit, [...dropped.values()], [commit.writer, ...adopted]);
  commit.log = kept.truncate(commit.reader, [...dropped.values()]);
  const named = new Set([...kept.added.values()].flatMap(({ record }) => record.blobs));
  for (const blob of [...dropped.values()].flatMap(({ blobs }) => blobs)) {
    if (!named.has(blob)) awaitedBlobs.delete(commit.reader, blob);
  }
  await rebuildView(commit);
}

/**
 * Our edits may build on others' dropped revisions, so those go with them. When their authors sign them again
 * too, they are the same revisions and change nothing.
 */
async function keepOwn(
  commit: Commit,
  dropped: readonly SignedRecord[],
  ours: readonly WriterId[],
): Promise<void> {
  const opened = await Promise.all(dropped.map((record) => openRecord(commit, record)));
  const own = opened.filter(({ record }) => ours.includes(record.writer));
  const touched = new Set<PageId | undefined>(own.flatMap(entriesOf).map((entry) => entry?.op.page));
  const isFooting = async (op: PageOp, key: OpKey) =>
    makesRevision(op) &&
    touched.has(op.page) &&
    !(await eventRows.get(commit.reader, keyIn(op.page, key)))?.verdict;
  let count = (await asideRows.range(commit.reader)).length;
  for (const { record, payload } of opened) {
    const [ops, keys]: [Op[], OpKey[]] = [[], []];
    for (const [index, read] of payload?.ops.entries() ?? []) {
      const key = opKey(record, index);
      if (read.kind === "malformed") continue;
      // Only the key that signed a governance op has the standing for it.
      if (read.kind === "governance" && record.writer !== commit.writer) continue;
      if (!ours.includes(record.writer) && !(read.kind === "page" && (await isFooting(read.op, key))))
        continue;
      ops.push(read.op);
      keys.push(key);
    }
    if (!payload || ops.length === 0) continue;
    asideRows.put(commit.reader, sortable(count++), { payload: encodePayload({ ...payload, ops }), keys });
  }
}

/** Returns how many records it signed. An op that no longer counts becomes a proposal, like any other. */
export async function reauthor(commit: Commit, pen: Pen): Promise<number> {
  const rows = await asideRows.range(commit.reader);
  const moved = new Map<OpKey | undefined, OpKey>();
  const follow = (key: OpKey | null) => (key && moved.get(key)) ?? key;
  for (const [row, { payload: bytes, keys }] of rows) {
    const { at = 0, note, ops = [] } = decodePayload(bytes) ?? {};
    const recorder = new Recorder(commit, { ...pen, clock: { ...pen.clock, now: () => at } }, note);
    for (const [index, read] of ops.entries()) {
      if (read.kind === "malformed") continue;
      if (read.kind === "governance") {
        await foldRecords(commit, [await recordGovernance(commit, pen, read.op)]);
      } else {
        const op = read.op.op === "remove" ? { ...read.op, tokens: read.op.tokens.map(follow) } : read.op;
        moved.set(keys[index], (await recorder.add(op)).key);
      }
    }
    await recorder.sign();
    asideRows.delete(commit.reader, row);
  }
  return rows.length;
}
