import { carryAcross, isWhole } from "../../core/generations/carry.ts";
import type { Replica } from "../../core/replica.ts";
import type { Output } from "../output.ts";
import { generations, makeCurrent, noteSuccessor } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { openReplica } from "../replica/open.ts";

/**
 * For a replica that is being served: makes room for its successor when it is sealed, and, if it is bare and is
 * itself a successor, puts it in its predecessor's place once it is whole. Returns how to stop.
 */
export function tendGenerations(home: Home, replica: Replica, onError: (error: unknown) => void): () => void {
  let known: unknown;
  const tend = () => {
    const { vault, governance, writer } = replica;
    if (governance === known) return;
    known = governance;
    try {
      noteSuccessor(home, replica);
      // A compaction's last act is to give the keeper its role back.
      if (home.bare && vault && governance.predecessor && governance.keeper === writer)
        makeCurrent(home, vault);
    } catch (error) {
      onError(error);
    }
  };
  tend();
  return replica.subscribe(tend);
}

/**
 * If `old` is sealed, moves the replica on to its successor, with the changes of its own that came too late.
 * `fetch` fills the successor. Returns whether it moved: `old` is then no longer what commands open.
 */
export async function followSuccessor(
  home: Home,
  old: Replica,
  out: Output,
  fetch: (next: Replica) => Promise<unknown>,
): Promise<boolean> {
  const vault = old.governance.sealed?.successor;
  if (!vault) return false;
  noteSuccessor(home, old);
  const next = await openReplica(home, { vault });
  try {
    await fetch(next);
    if (generations.read(home).current === vault) return true;
    if (!(await isWhole(old, next))) return false;
    const { carried, left } = await carryAcross(old, next);
    makeCurrent(home, vault);
    out.notice(
      `The vault was compacted. This replica has moved to its successor, with ${carried.length} changed pages.`,
    );
    for (const path of left)
      out.warn(`Your change to ${path} was left behind, because you may no longer write there.`);
    return true;
  } finally {
    await next.close();
  }
}
