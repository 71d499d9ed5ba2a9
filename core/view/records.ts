import { changedStandings, govern, UNGOVERNED } from "../governance/governance.ts";
import type { OpKey, PageId, WriterId } from "../ids.ts";
import { recordRows } from "../log/chain.ts";
import { byOrder, opKey } from "../log/order.ts";
import { decodeRecord, type SignedRecord } from "../log/record.ts";
import { sortable } from "../store/table.ts";
import { entriesOf, type Opened, openRecord } from "./entries.ts";
import { foldPage } from "./fold.ts";
import {
  auditRows,
  checkpointOps,
  governanceOps,
  governanceRows,
  milestoneRows,
  ONLY,
  timelineRows,
} from "./rows.ts";
import type { Commit, Entry, View } from "./view.ts";

const MILESTONES: readonly string[] = ["create", "path", "delete", "undelete", "resolve"];

/** Brings the view up to date with records that the log has just taken. Only the pages that they touch fold. */
export async function foldRecords(commit: Commit, records: readonly SignedRecord[]): Promise<void> {
  const opened = await Promise.all(records.toSorted(byOrder).map((record) => openRecord(commit, record)));
  const stale = await foldGovernance(commit, opened);
  const byPage = new Map<PageId, Entry[]>([...stale.keys()].map((id) => [id, []]));
  for (const each of opened) {
    if (isGovernance(each)) continue;
    const readable = isForVault(commit, each.record) ? each : { record: each.record };
    listRecord(commit, readable);
    for (const entry of entriesOf(readable)) {
      if (!entry) continue;
      commit.fresh.set(entry.by.op, entry);
      const entries = byPage.get(entry.op.page) ?? [];
      entries.push(entry);
      byPage.set(entry.op.page, entries);
    }
  }
  for (const [id, entries] of byPage) await foldPage(commit, id, entries, stale.get(id));
}

/** Pages travel under the vault's key alone, so a hub that lacks the key cannot write one. */
const isForVault = (view: View, record: SignedRecord) => record.keyId === view.governance.keyId;

/** A governance op counts only alone and in clear, where every replica reads it. */
const isGovernance = ({ record, payload }: Opened) =>
  record.count === 1 && record.keyId === undefined && payload?.ops[0]?.kind === "governance";

/** Enters a record in the tables that list records, whatever its verdicts turn out to be. */
export function listRecord(commit: Commit, { record, payload }: Opened): void {
  const tx = commit.reader;
  if (!payload) {
    const lacksKey =
      record.keyId !== undefined && isForVault(commit, record) && record.keyId !== commit.cipher?.id;
    if (!lacksKey) auditRows.put(tx, opKey(record, 0), { at: 0 });
    else if (!commit.meta.blind) commit.meta = { ...commit.meta, blind: true };
    return;
  }
  const { at } = payload;
  const all: [number, PageId][] = [];
  const milestones: [number, PageId][] = [];
  for (const [index, read] of payload.ops.entries()) {
    if (read.kind === "page") {
      all.push([index, read.op.page]);
      if (MILESTONES.includes(read.op.op)) milestones.push([index, read.op.page]);
    } else if (read.kind === "checkpoint") {
      const by = { op: opKey(record, index), writer: record.writer, at, seq: record.seq + index };
      checkpointOps.put(tx, by.op, { op: read.op, by });
    } else {
      auditRows.put(tx, opKey(record, index), { at });
    }
  }
  const key = `${sortable(at)}.${opKey(record, 0)}`;
  if (all.length > 0) timelineRows.put(tx, key, all);
  if (milestones.length > 0) milestoneRows.put(tx, key, milestones);
}

/** The first pass. Returns, for each page, the first op whose verdict it may have changed. */
async function foldGovernance(commit: Commit, opened: readonly Opened[]): Promise<Map<PageId, OpKey>> {
  const added = opened.filter(isGovernance).flatMap(({ record, payload }) => {
    const [read] = payload?.ops ?? [];
    const by = { op: opKey(record, 0), writer: record.writer, at: payload?.at ?? 0, seq: record.seq };
    return read?.kind === "governance" ? { op: read.op, by } : [];
  });
  const [first] = added;
  if (!first) return new Map();
  const isLate = (await governanceOps.range(commit.reader, { after: first.by.op, limit: 1 })).length > 0;
  for (const row of added) governanceOps.put(commit.reader, row.by.op, row);
  const before = commit.governance;
  const replay = isLate ? (await governanceOps.range(commit.reader)).map(([, row]) => row) : added;
  commit.governance = replay.reduce((so, { op, by }) => govern(so, op, by), isLate ? UNGOVERNED : before);
  governanceRows.put(commit.reader, ONLY, commit.governance);
  return before === UNGOVERNED ? new Map() : affected(commit, changedStandings(before, commit.governance));
}

async function affected(
  commit: Commit,
  firstSeqs: ReadonlyMap<WriterId, number>,
): Promise<Map<PageId, OpKey>> {
  const stale = new Map<PageId, OpKey>();
  for (const [writer, seq] of firstSeqs) {
    const stored = recordRows.scan(commit.reader.snapshot, { prefix: `${writer}/`, reverse: true });
    for await (const [, { bytes }] of stored) {
      const record = decodeRecord(bytes);
      if (record.seq + record.count <= seq) break;
      if (!isForVault(commit, record)) continue;
      for (const entry of entriesOf(await openRecord(commit, record))) {
        const known = entry && stale.get(entry.op.page);
        if (entry && (!known || entry.by.op < known)) stale.set(entry.op.page, entry.by.op);
      }
    }
  }
  return stale;
}
