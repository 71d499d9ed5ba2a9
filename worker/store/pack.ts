import type { Writes } from "../../core/ports.ts";
import { filterOf } from "./filter.ts";
import {
  type Cell,
  cellAt,
  type Leaf,
  type Packing,
  type PartId,
  placeOf,
  type Run,
  type State,
  weigh,
} from "./layout.ts";

const LEAF_WEIGHT = 32 * 1024;
/** A heavier value goes in a crate, so that merging runs never copies it. */
const CELL_WEIGHT = 8 * 1024;
/** Chromium gives each heavier row a file, which costs as much as 200 kB of bytes. So those values share crates. */
const FILE_WEIGHT = 64 * 1024;
const CRATE_WEIGHT = 768 * 1024;
/** A run is merged with all newer rows once they outnumber it by this much, so each is copied log n times. */
const MERGE_RATIO = 3;

export interface Packed {
  readonly packing: Packing;
  readonly added: ReadonlyMap<PartId, unknown>;
  readonly dropped: readonly PartId[];
}

/** The parts that one packing adds and drops. */
class Parts {
  readonly added = new Map<PartId, unknown>();
  readonly dropped: PartId[] = [];
  readonly crates: Map<PartId, number>;
  next: PartId;
  #open?: { part: PartId; values: unknown[]; weight: number };

  constructor({ crates, nextPart }: Packing) {
    this.crates = new Map(crates);
    this.next = nextPart + 1;
  }

  add(part: unknown): PartId {
    this.added.set(this.next, part);
    return this.next++;
  }

  crate(value: unknown, weight: number): Cell {
    if (weight < FILE_WEIGHT) return cellAt(this.add([value]), 0);
    if (!this.#open || this.#open.weight + weight > CRATE_WEIGHT) {
      const values: unknown[] = [];
      this.#open = { part: this.add(values), values, weight: 0 };
    }
    const { part, values } = this.#open;
    this.#open.weight += weight;
    if (values.push(value) > 1) this.crates.set(part, values.length);
    return cellAt(part, values.length - 1);
  }

  /** Drops a crate with its last value. */
  release(cell: Cell): void {
    if (typeof cell !== "bigint") return;
    const { part } = placeOf(cell);
    const left = (this.crates.get(part) ?? 1) - 1;
    if (left > 0) return void this.crates.set(part, left);
    this.crates.delete(part);
    this.dropped.push(part);
  }
}

/** How many of the newest runs to merge with `fresh` rows. */
function dueRuns(runs: readonly Run[], fresh: number): number {
  let [due, newer] = [0, fresh];
  for (const [index, run] of runs.entries()) {
    if (run.rows * MERGE_RATIO <= newer) due = index + 1;
    newer += run.rows;
  }
  return due;
}

function runOf(rows: ReadonlyMap<string, Cell>, keys: readonly string[], parts: Parts): Run {
  const leaves: Run["leaves"][number][] = [];
  let [start, weight, cells] = [0, 0, [] as Cell[]];
  for (const [index, key] of keys.entries()) {
    const value = rows.get(key);
    const own = weigh(value);
    cells.push(own > CELL_WEIGHT ? parts.crate(value, own) : value);
    weight += key.length + (own > CELL_WEIGHT ? 8 : own);
    if (weight < LEAF_WEIGHT && index < keys.length - 1) continue;
    const leaf: Leaf = { keys: keys.slice(start, index + 1), cells };
    leaves.push({ part: parts.add(leaf), first: keys[start] ?? key, last: key });
    [start, weight, cells] = [index + 1, 0, []];
  }
  return { rows: keys.length, filter: filterOf(keys), leaves };
}

/** Makes one run of the journal, `writes` and the runs that are due. Its parts start after `state.nextPart`. */
export async function pack(
  state: State,
  writes: Writes,
  load: (part: PartId) => Promise<unknown>,
): Promise<Packed> {
  const due = dueRuns(state.runs, state.journal.size + writes.size);
  const kept = state.runs.slice(due);
  const oldestFirst = state.runs.slice(0, due).reverse();
  const merged = oldestFirst.flatMap((run) => run.leaves.map((leaf) => leaf.part));

  const parts = new Parts(state);
  const rows = new Map<string, Cell>();
  const set = (cell: Cell, key: string) => {
    parts.release(rows.get(key));
    rows.set(key, cell);
  };
  for (const { keys, cells } of (await Promise.all(merged.map(load))) as Leaf[]) {
    keys.forEach((key, index) => set(cells[index], key));
  }
  state.journal.forEach(set);
  writes.forEach(set);

  // A deletion is worth keeping only while an older run may have the key.
  const keys = [...rows.keys()].filter((key) => kept.length > 0 || rows.get(key) !== undefined);
  const runs = [runOf(rows, keys.sort(), parts), ...kept];
  const { added, dropped, crates, next: nextPart } = parts;
  return { packing: { runs, crates, nextPart }, added, dropped: [...merged, ...dropped] };
}
