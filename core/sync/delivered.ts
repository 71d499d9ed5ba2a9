import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { Table } from "../store/table.ts";
import { transact } from "../store/transaction.ts";
import type { Mark, Marks } from "./frames.ts";

/** What a remote was last known to hold. It only tells people what is unsent: no exchange relies on it. */
export interface Delivered {
  readonly marks: Marks;
  /** How many attachments it still lacked. */
  readonly owed: number;
}

const rows = new Table<{ marks: [WriterId, Mark][]; owed: number }>("delivered");

export async function readDelivered({ ports }: Replica, remote: string): Promise<Delivered> {
  const row = await ports.store.read((snapshot) => rows.get(snapshot, remote));
  return { marks: new Map(row?.marks), owed: row?.owed ?? 0 };
}

export function writeDelivered(
  { ports }: Replica,
  remote: string,
  { marks, owed }: Delivered,
): Promise<void> {
  const row = { marks: [...marks], owed };
  return transact(ports.store, async (tx) => {
    if (JSON.stringify(await rows.get(tx, remote)) !== JSON.stringify(row)) rows.put(tx, remote, row);
  });
}
