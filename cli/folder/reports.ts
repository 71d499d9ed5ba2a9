/** What a pass over a working folder is asked to do, and what it tells of it. */
import type { Remark } from "../../core/bundle/source.ts";

export interface IngestOptions {
  /** The files and folders to look at, rather than all. */
  readonly names?: readonly string[];
  /**
   * Whether missing files are deleted: `all`; or if they are at most this many, and fewer than those that remain;
   * or `later`, since they may yet turn up elsewhere.
   */
  readonly deletions?: number | "all" | "later";
  /** For this many milliseconds after it is written, an attachment, a copy or an emptied file is left alone. */
  readonly patience?: number;
}

export interface FileChange {
  readonly kind: "created" | "copied" | "edited" | "moved" | "deleted" | "restored" | "resolved";
  readonly path: string;
  readonly from?: string;
}

export interface IngestReport {
  readonly changes: FileChange[];
  /** The missing files whose deletion waits to be confirmed. */
  readonly waiting: string[];
  /** The files that could not be taken in. They are left as they are. */
  readonly pending: Remark[];
  /** About files that were taken in. */
  readonly warnings: Remark[];
  /** What is outside the bundle. */
  readonly skipped: Remark[];
  /** The names to look at again shortly. */
  readonly deferred: string[];
}

export interface MaterializeOptions {
  /** Leave a file whose stamp alone is missing or old: an editor may have it open. */
  readonly keepStamps?: true;
  /** Look at every page, and write missing files again rather than wait for their deletion. */
  readonly restore?: true;
}

export interface MaterializeReport {
  readonly written: string[];
  readonly removed: string[];
  /** The files that are out of date, because they hold changes that have not been ingested. */
  readonly pending: string[];
  /** The attachments whose bytes have not reached this replica. */
  readonly awaited: string[];
  readonly failed: Remark[];
}
