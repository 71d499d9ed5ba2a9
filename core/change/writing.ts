/** All that a commit may do. A replica loads it on its first write, so that showing a page waits for none of it. */
import type { GovernanceOp } from "../governance/ops.ts";
import { admit, type AdmitOptions, type Receipt } from "../log/admit.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Random } from "../ports.ts";
import { foldRecords } from "../view/records.ts";
import type { Commit } from "../view/view.ts";
import { Draft } from "./draft.ts";
import { type Pen, Recorder, recordGovernance } from "./recorder.ts";

export { reauthor, setAside } from "./aside.ts";
export { rebuildView } from "../view/rebuild.ts";

export interface Offer {
  readonly records: readonly SignedRecord[];
  readonly options?: AdmitOptions;
}

export async function change<T>(
  commit: Commit,
  pen: Pen & { readonly random: Random },
  intents: readonly ((draft: Draft) => T | Promise<T>)[],
  note?: string,
): Promise<T[]> {
  const recorder = new Recorder(commit, pen, note);
  const draft = new Draft(recorder, pen.random);
  const results: T[] = [];
  for (const intent of intents) {
    recorder.allowCut();
    results.push(await intent(draft));
  }
  await recorder.sign();
  return results;
}

export async function govern(commit: Commit, pen: Pen, ops: readonly GovernanceOp[]): Promise<void> {
  for (const op of ops) await recordGovernance(commit, pen, op);
  await foldRecords(commit, commit.records);
}

export async function receive(commit: Commit, offers: readonly Offer[]): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  for (const { records, options } of offers) {
    const { reader, blobs, log } = commit;
    const { chains, receipt } = await admit({ ...options, reader, blobs, log }, records);
    commit.log = chains.write(reader);
    for (const record of receipt.stored) commit.records.push(record);
    receipts.push(receipt);
  }
  await foldRecords(commit, commit.records);
  return receipts;
}
