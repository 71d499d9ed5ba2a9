import { carryAcross, latestAfter } from "../../core/generations/carry.ts";
import type { VaultId } from "../../core/ids.ts";
import { vaultOf } from "../../core/people/found.ts";
import type { Replica } from "../../core/replica.ts";
import { counted } from "../../core/wording.ts";
import { locked } from "../folder/lock.ts";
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
export async function followSuccessor(
  home: Home,
  old: Replica,
  out: Output,
  remote = centralRemote(home),
): Promise<boolean> {
  if (!old.governance.sealed) return false;
  async function visit<T>(sealed: Replica, vault: VaultId, body: (next: Replica) => Promise<T>): Promise<T> {
    noteSuccessor(home, sealed);
    const next = await openReplica(home, { vault });
    try {
      if (remote) await syncRemote(next, home, remote, { out, vault });
      return await body(next);
    } finally {
      await next.close();
    }
  }
  const moved = await latestAfter<true>(old, visit, (next) =>
    locked(home, () => moveTo(next)).then(() => true),
  );
  return moved ?? false;

  async function moveTo(next: Replica): Promise<void> {
    if (isSuperseded(home, old)) return;
    const { carried, left } = await carryAcross(old, next);
    makeCurrent(home, vaultOf(next));
    const own = carried.length > 0 ? `, with its changes to ${counted(carried.length, "page")}` : "";
    out.notice(`The vault was compacted. This replica has moved on to its successor${own}.`);
    for (const path of left)
      out.warn(`Your change to ${path} was left behind, because you may no longer write there.`);
  }
}
