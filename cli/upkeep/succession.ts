import { carryAcross, isWhole } from "../../core/generations/carry.ts";
import type { Replica } from "../../core/replica.ts";
import { counted } from "../../core/wording.ts";
import { locked } from "../folder/lock.ts";
import { rebaseFolder } from "../folder/rebase.ts";
import type { Output } from "../output.ts";
import { centralRemote } from "../people/keeper.ts";
import { syncRemote } from "../remotes/sync.ts";
import { isSuperseded, makeCurrent, noteSuccessor } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { openReplica } from "../replica/open.ts";

/**
 * If `old` is sealed, moves the replica on to its successor, with the changes of its own that came too late.
 * `remote` has the successor, or is given it. Returns whether it moved: `old` is then not what commands open.
 */
export async function followSuccessor(home: Home, old: Replica, out: Output, remote = centralRemote(home)): Promise<boolean> {
  const vault = old.governance.sealed?.successor;
  if (!vault) return false;
  noteSuccessor(home, old);
  const next = await openReplica(home, { vault });
  try {
    if (remote) await syncRemote(next, home, remote, { out, vault });
    if (!(await isWhole(old, next))) return false;
    await locked(home, async () => {
      if (isSuperseded(home, old)) return;
      const { carried, left } = await carryAcross(old, next);
      if (!home.bare) await rebaseFolder(home, old, next);
      makeCurrent(home, vault);
      const own = carried.length > 0 ? `, with its changes to ${counted(carried.length, "page")}` : "";
      out.notice(`The vault was compacted. This replica has moved on to its successor${own}.`);
      for (const path of left) out.warn(`Your change to ${path} was left behind, because you may no longer write there.`);
    });
    return true;
  } finally {
    await next.close();
  }
}
