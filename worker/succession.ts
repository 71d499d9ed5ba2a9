import { carryAcross, latestAfter } from "../core/generations/carry.ts";
import type { VaultId } from "../core/ids.ts";
import { vaultOf } from "../core/people/found.ts";
import type { Replica } from "../core/replica.ts";
import { syncOnce } from "../core/sync/once.ts";
import { connect } from "./link.ts";
import { withReplica } from "./open.ts";
import { amendEntry, entryOf, updateEntry } from "./registry.ts";

export interface Moved {
  readonly successor: VaultId;
  /** The pages whose late changes stay in the old vault, because this device may no longer write there. */
  readonly left: readonly string[];
}

/**
 * Takes this browser from a sealed vault to its successor, with its late changes. Undefined while the hub does not
 * have the whole successor. `remove` deletes a copy, of which only a pointer is then kept, for old addresses.
 */
export function moveOn(id: VaultId, remove: (id: VaultId) => Promise<void>): Promise<Moved | undefined> {
  return navigator.locks.request(`okfhub-${id}-succession`, async () => {
    const entry = await entryOf(id);
    if (entry.successor) return { successor: entry.successor, left: [] };
    const passed: VaultId[] = [];
    async function visit<T>(
      sealed: Replica,
      vault: VaultId,
      body: (next: Replica) => Promise<T>,
    ): Promise<T> {
      passed.push(vaultOf(sealed));
      await updateEntry(vault, (held) => held ?? { ...entry, id: vault, cloned: false });
      return withReplica(vault, async (next) => {
        await syncOnce(next, await connect(next, vault), { vault });
        return body(next);
      });
    }
    const moved = await withReplica(id, (old) =>
      latestAfter<Moved>(old, visit, async (next) => ({
        successor: vaultOf(next),
        ...(await carryAcross(old, next)),
      })),
    );
    if (!moved || passed.length === 0) return undefined;
    const { successor, left } = moved;
    await amendEntry(successor, { cloned: true });
    for (const each of passed) {
      if (each !== id || left.length === 0) await remove(each);
      await updateEntry(each, () => ({ ...entry, id: each, hub: undefined, successor }));
    }
    return { successor, left };
  });
}
