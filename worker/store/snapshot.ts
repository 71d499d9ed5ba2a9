import { bisect } from "../../core/bisect.ts";
import type { KeyRange, Snapshot } from "../../core/ports.ts";
import { select } from "../../core/store/transaction.ts";
import { fingerprint, mayHold } from "./filter.ts";
import { type Cell, type Leaf, type PartId, placeOf, type Run, type State } from "./layout.ts";
import { inflated } from "./shrink.ts";

/** The first leaf of a run that a walk over `range` would meet. */
function nearestLeaf({ leaves }: Run, { from, to, reverse }: KeyRange) {
  const index = reverse
    ? bisect(leaves, (leaf) => leaf.first < to) - 1
    : bisect(leaves, (leaf) => leaf.last < from);
  const leaf = leaves[index];
  return leaf && leaf.first < to && leaf.last >= from ? [leaf] : [];
}

const justAfter = (key: string) => `${key}\0`;

export class PackedSnapshot implements Snapshot {
  readonly version: number;
  readonly #state: State;
  readonly #load: (part: PartId) => Promise<unknown>;

  constructor(state: State, load: (part: PartId) => Promise<unknown>) {
    this.version = state.version;
    this.#state = state;
    this.#load = load;
  }

  async get(key: string): Promise<unknown> {
    const { journal, runs } = this.#state;
    if (journal.has(key)) return journal.get(key);
    const print = fingerprint(key);
    for (const run of runs) {
      const [leaf] = mayHold(run.filter, print) ? nearestLeaf(run, { from: key, to: justAfter(key) }) : [];
      if (!leaf) continue;
      const { keys, cells } = (await this.#load(leaf.part)) as Leaf;
      const index = bisect(keys, (other) => other < key);
      if (keys[index] !== key) continue;
      const cell = cells[index];
      return typeof cell === "bigint" ? this.#uncrate(cell) : cell;
    }
    return undefined;
  }

  async range({ limit = Infinity, ...range }: KeyRange): Promise<[string, unknown][]> {
    const found: [string, Cell][] = [];
    for (let rest = range; rest.from < rest.to && found.length < limit;) {
      const { rows, stretch } = await this.#nextStretch(rest);
      found.push(...select(rows, { ...stretch, limit: limit - found.length }));
      rest = rest.reverse ? { ...rest, to: stretch.from } : { ...rest, from: stretch.to };
    }
    const apart = found.filter(([, cell]) => typeof cell === "bigint");
    await Promise.all(apart.map(async (row) => (row[1] = await this.#uncrate(row[1] as bigint))));
    return found;
  }

  async #uncrate(cell: bigint): Promise<unknown> {
    const { part, index } = placeOf(cell);
    return inflated(((await this.#load(part)) as unknown[])[index]);
  }

  /** As much of the start of `range` as one leaf from each run can answer for. */
  async #nextStretch(range: KeyRange): Promise<{ rows: Map<string, Cell>; stretch: KeyRange }> {
    const nearest = this.#state.runs.flatMap((run) => nearestLeaf(run, range)).reverse();
    let { from, to } = range;
    for (const { first, last } of nearest) {
      if (range.reverse && first > from) from = first;
      if (!range.reverse && last < to) to = justAfter(last);
    }
    const rows = new Map<string, Cell>();
    for (const { keys, cells } of (await Promise.all(
      nearest.map((leaf) => this.#load(leaf.part)),
    )) as Leaf[]) {
      const start = bisect(keys, (key) => key < from);
      const end = bisect(keys, (key) => key < to);
      keys.slice(start, end).forEach((key, index) => rows.set(key, cells[start + index]));
    }
    for (const [key, value] of this.#state.journal) if (key >= from && key < to) rows.set(key, value);
    return { rows, stretch: { from, to, reverse: range.reverse } };
  }
}
