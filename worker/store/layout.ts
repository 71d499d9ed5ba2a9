/**
 * How a store lies in IndexedDB, which charges by the row far more than by the byte. A small commit is one row of
 * a journal. From time to time the journal is packed into a run: sorted leaves of many rows each, which never
 * change. A key's value is in the journal, or else in the newest run that has it.
 */
import type { Writes } from "../../core/ports.ts";
import type { Filter } from "./filter.ts";

/** By version: the last `Packing`, then the `Writes` of each commit since. */
export const COMMITS = "commits";
/** By `PartId`: leaves, and crates: lists of values too large for a leaf. */
export const PARTS = "parts";

export type PartId = number;

/** Where a crate lies once it has been shrunk. */
export const shrunkId = (crate: PartId): PartId => -crate;

/** A leaf's value: undefined for a deleted key, or a bigint, which no value contains, for one in a crate. */
export type Cell = unknown;

export const cellAt = (part: PartId, index: number): bigint => BigInt(part * 256 + index);

export const placeOf = (cell: bigint) => ({ part: Number(cell / 256n), index: Number(cell % 256n) });

export interface Leaf {
  readonly keys: readonly string[];
  readonly cells: readonly Cell[];
}

export interface Run {
  readonly rows: number;
  readonly filter: Filter;
  readonly leaves: readonly { readonly part: PartId; readonly first: string; readonly last: string }[];
}

export interface Packing {
  /** Newest first. */
  readonly runs: readonly Run[];
  /** For each crate that began with several values, how many some leaf still names. */
  readonly crates: ReadonlyMap<PartId, number>;
  readonly nextPart: PartId;
}

export interface State extends Packing {
  readonly version: number;
  /** All that was written since the packing, by how many commits, and how heavy those were. */
  readonly journal: Writes;
  readonly commits: number;
  readonly weight: number;
}

export const EMPTY: State = {
  version: 0,
  runs: [],
  crates: new Map(),
  nextPart: 0,
  journal: new Map(),
  commits: 0,
  weight: 0,
};

/** Roughly how many bytes a value takes. */
export function weigh(value: unknown): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null) return 4;
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) return value.byteLength;
  let weight = 4;
  if (Array.isArray(value)) for (const item of value) weight += weigh(item);
  else for (const key in value) weight += key.length + weigh((value as Record<string, unknown>)[key]);
  return weight;
}

/** The state after the commit that made `version`. */
export function advance(state: State, version: number, commit: Packing | Writes): State {
  if ("runs" in commit) return { ...EMPTY, ...commit, version };
  const journal = new Map(state.journal);
  let weight = state.weight;
  for (const [key, value] of commit) {
    journal.set(key, value);
    weight += key.length + weigh(value);
  }
  return { ...state, version, journal, commits: state.commits + 1, weight };
}
