import { UNGOVERNED } from "../governance/governance.ts";
import { recordRows } from "../log/chain.ts";
import { byOrder } from "../log/order.ts";
import { decodeRecord, type SignedRecord } from "../log/record.ts";
import { allPageIds, pageRows } from "./page-rows.ts";
import { foldRecords } from "./records.ts";
import { VIEW_TABLES } from "./rows.ts";
import { type Commit, forgetMemos, type View } from "./view.ts";

export async function allRecords(view: View): Promise<SignedRecord[]> {
  return (await recordRows.range(view.reader)).map(([, { bytes }]) => decodeRecord(bytes)).sort(byOrder);
}

/** Throws the view away and folds the whole log again. */
export async function rebuildView(commit: Commit): Promise<void> {
  for (const id of await allPageIds(commit)) commit.changed.add(id);
  for (const table of [pageRows, ...VIEW_TABLES]) await table.clear(commit.reader);
  forgetMemos(commit);
  commit.meta = { epoch: commit.meta.epoch, commits: commit.meta.commits };
  commit.governance = UNGOVERNED;
  await foldRecords(commit, await allRecords(commit));
}
