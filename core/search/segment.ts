/**
 * The catalog is a list of segments, each an inverted index of some pages that never changes once written. A
 * page that changes is struck out of its segment and goes into a later one. A page's place in its segment is its slot.
 */
import type { Bytes } from "../bytes.ts";
import type { PageId } from "../ids.ts";
import type { Named } from "../okf/directory.ts";
import { sortable, Table } from "../store/table.ts";
import type { StoredSummary } from "./summary.ts";

export interface Segment {
  /** Random, so that what a process remembers of a segment is right even if the cache was wiped since. */
  readonly id: string;
  readonly slots: number;
  /** The length of its pages' text. */
  readonly weight: number;
  readonly blocks: number;
  /** The slots that are struck out. It only grows, at its end. */
  readonly struck: readonly number[];
}

export interface Manifest {
  /** Which format and which replica it was made for. Any other catalog is thrown away. */
  readonly edition: string;
  /** Differs after every commit. */
  readonly serial: string;
  /** In the feed of changes. All that is before it is in the segments or in the backlog. */
  readonly cursor: number;
  readonly segments: readonly Segment[];
}

/** Consecutive terms of one segment. */
export interface Block {
  /** Sorted, with a line feed between them. */
  readonly terms: string;
  /** For each term: how many postings (2 bytes), then for each its slot (2 bytes) and its impact (1 byte). */
  readonly postings: Bytes;
}

export const POSTING_BYTES = 3;
export const SUMMARIES_PER_ROW = 32;

export const manifestRow = new Table<Manifest>("catalog-manifest");
/** The pages that are still to be indexed. */
export const backlogRow = new Table<readonly PageId[]>("catalog-backlog");
/** The first term of each block. */
export const fenceRows = new Table<readonly string[]>("catalog-fences");
export const nameRows = new Table<readonly Named[]>("catalog-names");
export const blockRows = new Table<Block>("catalog-blocks");
export const summaryRows = new Table<readonly StoredSummary[]>("catalog-summaries");

export const rowKey = (segment: Pick<Segment, "id">, row: number): string =>
  `${segment.id}/${sortable(row, 4)}`;
