import { LRUCache } from "lru-cache";
import { type Governance, type Standing, standingOf } from "../governance/governance.ts";
import type { OpKey, PageId, RecordId, WriterId } from "../ids.ts";
import type { LogState } from "../log/chain.ts";
import type { Cipher } from "../log/cipher.ts";
import type { SignedRecord } from "../log/record.ts";
import type { BlobStore, Reader } from "../ports.ts";
import type { Transaction } from "../store/transaction.ts";
import type { PageOp } from "../vault/ops.ts";
import type { Authorship } from "../vault/page.ts";
import { TipMerger } from "../vault/tips.ts";
import type { ViewMeta } from "./rows.ts";

/** A page op in its place in the log. */
export interface Entry {
  readonly op: PageOp;
  readonly by: Authorship;
  readonly seq: number;
  readonly note?: string;
}

const MEGABYTE = 1024 * 1024;

/** What is costly to work out again, and stays true until the view's epoch changes. */
export class Memos {
  /** By a record's index for each op. */
  readonly entries = new LRUCache<RecordId, readonly (Entry | undefined)[]>({ maxSize: 16 * MEGABYTE });
  /** By page and revision. */
  readonly texts = new LRUCache<string, string>({
    maxSize: 20 * MEGABYTE,
    sizeCalculation: (text) => text.length + 128,
  });
  readonly textMerger = new TipMerger();
  /** Files have no parts to merge. */
  readonly attachmentMerger = new TipMerger((base, first, second) => {
    if (first === base) return second;
    return second === base || second === first ? first : undefined;
  });
}

/** The little that a replica keeps in memory, as of one version of its store. */
export interface VaultState {
  readonly version: number;
  readonly log: LogState;
  readonly governance: Governance;
  readonly meta: ViewMeta;
  readonly memos: Memos;
}

/** A vault as one replica sees it at one moment. */
export interface View extends VaultState {
  readonly reader: Reader;
  readonly writer: WriterId;
  readonly blobs: BlobStore;
  readonly cipher?: Cipher;
  /** Ops that are not yet durable. */
  readonly fresh?: ReadonlyMap<OpKey, Entry>;
}

/** A view that is being changed. */
export interface Commit extends View {
  readonly reader: Transaction;
  log: LogState;
  governance: Governance;
  meta: ViewMeta;
  memos: Memos;
  readonly fresh: Map<OpKey, Entry>;
  readonly records: SignedRecord[];
  /** The pages that may now read differently. */
  readonly changed: Set<PageId>;
}

/** What becomes of this writer's next op. */
export const ownStanding = ({ governance, writer, log }: View): Standing =>
  standingOf(governance, writer, log.heads.get(writer)?.seq ?? 0);

/** Makes every process on this store drop its memos. */
export function forgetMemos(commit: Commit): void {
  commit.meta = { ...commit.meta, epoch: commit.meta.epoch + 1 };
  commit.memos = new Memos();
}
