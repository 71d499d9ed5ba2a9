import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { Table } from "../store/table.ts";
import { transact } from "../store/transaction.ts";

/** A peer can cause warnings at will, so only the first are kept. Forks, which need proof, always are. */
const MAX_WARNINGS = 1000;

/** Something wrong that a peer sent. Warnings stay on the replica that saw them. */
export interface Warning {
  /** Why a record was not taken, or `corrupt-blob`, `fork` or `duplicate-replica`. */
  readonly kind: string;
  /** A record or blob id. For a fork, the writer's last record that both branches share, with counter 0 if none. */
  readonly subject: string;
  readonly peer: WriterId;
  readonly firstSeen: number;
}

const warningRows = new Table<Warning>("warning");
const keyOf = ({ kind, subject, peer }: Omit<Warning, "firstSeen">) => `${kind}/${subject}/${peer}`;

export const isFork = ({ kind }: Pick<Warning, "kind">): boolean =>
  kind === "fork" || kind === "duplicate-replica";

export function warn({ ports }: Replica, warnings: readonly Omit<Warning, "firstSeen">[]): Promise<void> {
  return transact(ports.store, async (tx) => {
    const keys = new Set((await warningRows.range(tx)).map(([key]) => key));
    for (const warning of warnings) {
      const key = keyOf(warning);
      if (keys.has(key) || (keys.size >= MAX_WARNINGS && !isFork(warning))) continue;
      keys.add(key);
      warningRows.put(tx, key, { ...warning, firstSeen: ports.clock.now() });
    }
  });
}

/** Oldest first. */
export async function readWarnings({ ports }: Replica): Promise<Warning[]> {
  const rows = await ports.store.read((snapshot) => warningRows.range(snapshot));
  return rows.map(([, warning]) => warning).sort((left, right) => left.firstSeen - right.firstSeen);
}

export function clearWarnings({ ports }: Replica, which: (warning: Warning) => boolean): Promise<void> {
  return transact(ports.store, async (tx) => {
    for (const [key, warning] of await warningRows.range(tx)) if (which(warning)) warningRows.delete(tx, key);
  });
}
