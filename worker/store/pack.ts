import type { Writes } from "../../core/ports.ts";
import { filterOf } from "./filter.ts";
import { type Cell, type Leaf, type Packing, type PartId, type Run, type State, weigh } from "./layout.ts";

const LEAF_WEIGHT = 32 * 1024;
/** A heavier value is a part of its own, so that merging runs never copies it. */
const CELL_WEIGHT = 8 * 1024;
/** A run is merged with all newer rows once they outnumber it by this much, so each is copied log n times. */
const MERGE_RATIO = 3;

export interface Packed {
  readonly packing: Packing;
  readonly added: ReadonlyMap<PartId, unknown>;
  readonly dropped: readonly PartId[];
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

function runOf(rows: ReadonlyMap<string, Cell>, keys: string[], add: (part: unknown) => PartId): Run {
  const leaves: Run["leaves"][number][] = [];
  let [start, weight, cells] = [0, 0, [] as Cell[]];
  for (const [index, key] of keys.sort().entries()) {
    const value = rows.get(key);
    const own = weigh(value);
    cells.push(own > CELL_WEIGHT ? BigInt(add(value)) : value);
    weight += key.length + (own > CELL_WEIGHT ? 8 : own);
    if (weight < LEAF_WEIGHT && index < keys.length - 1) continue;
    const leaf: Leaf = { keys: keys.slice(start, index + 1), cells };
    leaves.push({ part: add(leaf), first: keys[start] ?? key, last: key });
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
  const dropped = state.runs
    .slice(0, due)
    .reverse()
    .flatMap((run) => run.leaves.map((leaf) => leaf.part));

  const rows = new Map<string, Cell>();
  const set = (cell: Cell, key: string) => {
    const replaced = rows.get(key);
    if (typeof replaced === "bigint") dropped.push(Number(replaced));
    rows.set(key, cell);
  };
  for (const { keys, cells } of (await Promise.all(dropped.map(load))) as Leaf[]) {
    keys.forEach((key, index) => set(cells[index], key));
  }
  state.journal.forEach(set);
  writes.forEach(set);

  // A deletion is worth keeping only while an older run may have the key.
  const keys = [...rows.keys()].filter((key) => kept.length > 0 || rows.get(key) !== undefined);
  const added = new Map<PartId, unknown>();
  let nextPart = state.nextPart + 1;
  const run = runOf(rows, keys, (part) => {
    added.set(nextPart, part);
    return nextPart++;
  });
  return { packing: { runs: [run, ...kept], nextPart }, added, dropped };
}
