import { LRUCache } from "lru-cache";
import type { OpKey, PageId, RecordId, WriterId } from "../ids.ts";
import { payloadOf } from "../log/author.ts";
import { type LogState, readRecord } from "../log/chain.ts";
import type { Cipher } from "../log/cipher.ts";
import { opKey, placeOf, recordId } from "../log/order.ts";
import type { SignedRecord } from "../log/record.ts";
import type { BlobStore, Reader } from "../ports.ts";
import type { Transaction } from "../store/transaction.ts";
import type { Governance } from "./governance.ts";
import type { PageOp } from "./ops.ts";
import type { Authorship } from "./page.ts";
import { decodePayload, type Payload, type ReadOp } from "./payload.ts";
import type { ViewMeta } from "./rows.ts";
import { TipMerger } from "./tips.ts";

/** The little that a replica keeps in memory, as of one version of its store. */
export interface VaultState {
  version: number;
  log: LogState;
  governance: Governance;
  meta: ViewMeta;
}

const MEGABYTE = 1024 * 1024;

/** What is costly to work out again, and stays true until the view's epoch changes. */
export class Memos {
  readonly payloads = new LRUCache<RecordId, Payload<ReadOp>>({ maxSize: 8 * MEGABYTE });
  /** By page and revision. */
  readonly texts = new LRUCache<string, string>({ maxSize: 8 * MEGABYTE, sizeCalculation: (text) => text.length + 128 });
  readonly textMerger = new TipMerger();
  /** Files have no parts to merge. */
  readonly attachmentMerger = new TipMerger((_base, first, second) => (first === second ? first : undefined));
}

/** A vault as one replica sees it at one moment. */
export interface View extends Readonly<VaultState> {
  readonly reader: Reader;
  readonly writer: WriterId;
  readonly blobs: BlobStore;
  readonly cipher?: Cipher;
  readonly memos: Memos;
}

/** A view that is being changed. */
export interface Commit extends View {
  readonly reader: Transaction;
  log: LogState;
  governance: Governance;
  meta: ViewMeta;
  readonly records: SignedRecord[];
  /** The pages that may now read differently. */
  readonly changed: Set<PageId>;
}

/** A page op in its place in the log. */
export interface Entry {
  readonly op: PageOp;
  readonly by: Authorship;
  readonly seq: number;
  readonly note?: string;
}

/** Undefined where this replica cannot read the payload, or it does not hold the ops that the envelope counts. */
export async function openRecord(view: View, record: SignedRecord): Promise<Payload<ReadOp> | undefined> {
  const bytes = await payloadOf(record, view);
  const payload = bytes && decodePayload(bytes);
  return payload?.ops.length === record.count ? payload : undefined;
}

export function entriesOf(record: SignedRecord, { at, note, ops }: Payload<ReadOp>): Entry[] {
  return ops.flatMap((read, index) => {
    if (read.kind !== "page") return [];
    return { op: read.op, by: { op: opKey(record, index), writer: record.writer, at }, seq: record.seq + index, note };
  });
}

export const forgetMemos = (commit: Commit): void => {
  commit.meta = { ...commit.meta, epoch: commit.meta.epoch + 1 };
};
