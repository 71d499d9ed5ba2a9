/** The tables of the view. Every row in them can be made again from the log. */
import type { Governance } from "../governance/governance.ts";
import type { GovernanceOp } from "../governance/ops.ts";
import type { OpKey, PageId, RevisionId } from "../ids.ts";
import { Table } from "../store/table.ts";
import type { Patch } from "../text/patch.ts";
import type { AuditFlag } from "../vault/apply.ts";
import type { CheckpointOp, PageOp } from "../vault/ops.ts";
import type { Attachment, Authorship } from "../vault/page.ts";
import type { Verdict } from "../vault/verdict.ts";
import type { FoldedPage } from "./page-rows.ts";

export interface EventRow {
  readonly kind: PageOp["op"];
  readonly at: number;
  readonly note?: string;
  /** Why the op did not count, if it did not. */
  readonly verdict?: Verdict;
  readonly flag?: AuditFlag;
  /** It counted, and changed nothing: somebody had done the same before. */
  readonly idle?: true;
  readonly revision?: RevisionId;
  /** The field or set that the op is about. */
  readonly key?: string;
  /** For an op that moves, makes or ends a page: its path after the op, and before a move. */
  readonly path?: string;
  readonly from?: string;
  /** For a settled proposal: whose it was, and the answer. */
  readonly proposal?: { readonly writer: Authorship["writer"]; readonly accepted: boolean };
  /** Kept every few ops, so that a late op refolds the page from near its own place. */
  readonly after?: FoldedPage;
}

export interface RevisionRow {
  /** The first op that made this revision. Unless the row says otherwise, the text is in that op. */
  readonly order: OpKey;
  readonly parents: readonly RevisionId[];
  /** The op with which it became part of the page's history. Absent while it is only proposed. */
  readonly counted?: OpKey;
  readonly attachment?: Attachment;
  /** `depth` patches lead here from a whole text. */
  readonly delta?: { readonly base: RevisionId; readonly patch: Patch; readonly depth: number };
  /** The text is in `keyframes`. */
  readonly keyframe?: true;
}

export interface Claim {
  readonly id: PageId;
  readonly path: string;
  readonly since: OpKey;
  readonly attachment?: true;
}

/** One record's page ops. */
export type TimelineRow = readonly (readonly [index: number, page: PageId])[];

export interface ViewMeta {
  /** Goes up whenever something that a process may have cached stops being true. */
  readonly epoch: number;
  /** How many commits have changed pages. */
  readonly commits: number;
  /** Some records were folded without the key to read them. */
  readonly blind?: boolean;
}

/** By page and op. */
export const eventRows = new Table<EventRow>("event");
/** By page and revision. */
export const revisionRows = new Table<RevisionRow>("revision");
/** By page and revision: whole texts that cut long chains of patches short. */
export const keyframes = new Table<string>("keyframe");
/** By the hash of a folded path: the live pages that claim it, the holder first. */
export const claimRows = new Table<readonly Claim[]>("claim");
export const countRows = new Table<{ readonly pages: number; readonly attachments: number }>("count");
/** By page: those that may need somebody's decision. */
export const attentionRows = new Table<true>("attention");
/** By the hash of a folded path: those that have several claims. */
export const collisionRows = new Table<true>("collision");
/** By writer: the pages of which it sees its own proposal, and their paths there. Null is deleted. */
export const pendingRows = new Table<readonly (readonly [PageId, Claim | null])[]>("pending");
/** By page. */
export const trashRows = new Table<true>("trash");
/** By op: those that were flagged or did not count. One that could not be read names no page. */
export const auditRows = new Table<{ readonly page?: PageId; readonly at: number }>("audit");
/** By date and record. */
export const timelineRows = new Table<TimelineRow>("timeline");
/** The part of the timeline that makes, moves, deletes, restores or resolves pages. */
export const milestoneRows = new Table<TimelineRow>("milestone");
/** By op. */
export const governanceOps = new Table<{ op: GovernanceOp; by: Authorship & { seq: number } }>("governing");
export const governanceRows = new Table<Governance>("governance");
/** By op. */
export const checkpointOps = new Table<{ op: CheckpointOp; by: Authorship & { seq: number } }>("checkpoint");

export const VIEW_TABLES = [
  ...[eventRows, revisionRows, keyframes, claimRows, countRows, attentionRows, collisionRows],
  ...[
    pendingRows,
    trashRows,
    auditRows,
    timelineRows,
    milestoneRows,
    governanceOps,
    governanceRows,
    checkpointOps,
  ],
];

/** These two belong to one replica, and outlive a rebuild. */
export const viewRows = new Table<ViewMeta>("view");
/** By `ViewMeta.commits`: the pages that each recent commit changed. */
export const commitRows = new Table<readonly PageId[]>("commit");

export const keyIn = (page: PageId, key: OpKey | RevisionId): string => `${page}/${key}`;

/** The key of a table's only row. */
export const ONLY = "state";
