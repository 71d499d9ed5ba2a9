/** Which records a replica that serves others takes from them. Their verdicts are not its concern. */
import { type Governance, HOLD_LIMIT } from "../governance/governance.ts";
import type { Term } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import { byOrder, positionOf } from "../log/order.ts";
import type { SignedRecord } from "../log/record.ts";

const writes = ({ verdict }: Term) => verdict === "accepted" || verdict === "review";

/** The seq from which a key may no longer write: 0 if it never might, and Infinity while it may. */
function writesUntil({ devices }: Governance, writer: WriterId): number {
  const terms = byId(devices, writer)?.terms ?? [];
  return terms.length === 0 ? 0 : (terms[terms.findLastIndex(writes) + 1]?.from ?? Infinity);
}

/**
 * A writer's records are taken from anybody. Those of a reader, a removed key or a stranger are taken up to the
 * hold limit, and past it only where a writer's record depends on them. A `sender` who is a member and may not
 * write brings only its own of those, and no blob with them, so it cannot fill the disk by inventing keys.
 */
export function storable(
  governance: Governance,
  sender: WriterId,
  offered: readonly SignedRecord[],
): SignedRecord[] {
  const relays = !byId(governance.devices, sender) || writesUntil(governance, sender) === Infinity;
  const needed = new Map<WriterId, number>();
  const picked: SignedRecord[] = [];
  for (const record of offered.toSorted(byOrder).reverse()) {
    const excess = record.seq + record.count - writesUntil(governance, record.writer);
    const counts = excess <= 0 || record.counter <= (needed.get(record.writer) ?? 0);
    const isSlight = record.writer === sender && !record.spilled && record.blobs.length === 0;
    if (counts || (excess <= HOLD_LIMIT && (relays || isSlight))) picked.push(record);
    // No signature has been checked yet, so only a writer's word for a dependency is taken.
    if (!counts || !relays) continue;
    for (const { writer, counter } of record.deps.map(positionOf)) {
      needed.set(writer, Math.max(counter, needed.get(writer) ?? 0));
    }
  }
  return picked.reverse();
}
