import type { OpKey, PageId, RevisionId } from "../ids.ts";

/** One page's revisions. A parent's `order` is always lower than its child's. */
export interface RevisionGraph {
  readonly page: PageId;
  node(id: RevisionId): Promise<{ readonly order: OpKey; readonly parents: readonly RevisionId[] }>;
  text(id: RevisionId): Promise<string>;
}

interface Visit {
  readonly id: RevisionId;
  readonly order: OpKey;
  readonly parents: readonly RevisionId[];
  /** Bit `i` is set if the revision is in the ancestry of tip `i`. */
  reach: bigint;
  /** It is an ancestor of a revision that every tip has. */
  settled: boolean;
}

/** The revisions from some tips back to where they all meet, latest first. Nothing older is read. */
export type Divergence = readonly Readonly<Visit>[];

export const bitOf = (tip: number): bigint => 1n << BigInt(tip);

export async function divergence(graph: RevisionGraph, tips: readonly RevisionId[]): Promise<Divergence> {
  const everyTip = bitOf(tips.length) - 1n;
  const seen = new Map<RevisionId, Visit>();
  const queue: Visit[] = [];
  const enqueue = async (id: RevisionId, reach: bigint, settled: boolean) => {
    let visit = seen.get(id);
    if (!visit) {
      const { order, parents } = await graph.node(id);
      visit = { id, order, parents, reach, settled };
      seen.set(id, visit);
      queue.splice(queue.findLastIndex((queued) => queued.order < order) + 1, 0, visit);
    }
    visit.reach |= reach;
    visit.settled ||= settled;
  };
  for (const [index, tip] of tips.entries()) await enqueue(tip, bitOf(index), false);

  const visits: Visit[] = [];
  for (let visit = queue.pop(); visit; visit = queue.pop()) {
    visits.push(visit);
    const shared = visit.reach === everyTip;
    if (shared && queue.every(({ settled }) => settled)) break;
    for (const parent of visit.parents) await enqueue(parent, visit.reach, shared);
  }
  return visits;
}

/** The latest revisions that one group of tips shares with another. */
export function commonAncestors(visits: Divergence, some: bigint, others: bigint): RevisionId[] {
  const shared = visits.filter(({ reach }) => reach & some && reach & others);
  const older = new Set(shared.flatMap(({ parents }) => parents));
  return shared.map(({ id }) => id).filter((id) => !older.has(id));
}

/** A revision is its own ancestor. */
export async function isAncestor(
  graph: RevisionGraph,
  ancestor: RevisionId,
  descendant: RevisionId,
): Promise<boolean> {
  const floor = (await graph.node(ancestor)).order;
  const found = new Set([descendant]);
  for (const id of found) {
    if (found.has(ancestor)) return true;
    const { order, parents } = await graph.node(id);
    if (order > floor) for (const parent of parents) found.add(parent);
  }
  return false;
}
