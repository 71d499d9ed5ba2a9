import { carryAcross, isWhole } from "../../core/generations/carry.ts";
import type { Replica } from "../../core/replica.ts";
import type { Output } from "../output.ts";
import { centralRemote } from "../people/keeper.ts";
import { syncRemote } from "../remotes/sync.ts";
import { generations, makeCurrent, noteSuccessor } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { openReplica } from "../replica/open.ts";

/**
 * If `old` is sealed, moves the replica on to its successor, with the changes of its own that came too late.
 * `remote` has the successor, or is given it. Returns whether it moved: `old` is then no longer what commands open.
 */
export async function followSuccessor(
  home: Home,
  old: Replica,
  out: Output,
  remote = centralRemote(home),
): Promise<boolean> {
  const vault = old.governance.sealed?.successor;
  if (!vault) return false;
  noteSuccessor(home, old);
  const next = await openReplica(home, { vault });
  try {
    if (generations.read(home).current === vault) return true;
    if (remote) await syncRemote(next, home, remote, { out, vault });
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
