import { OkfError } from "../errors.ts";
import type { OpKey, PageId } from "../ids.ts";
import { placeOf } from "../log/order.ts";
import type { Replica } from "../replica.ts";
import type { Checkpoint } from "./pages.ts";

/** Whether an op is part of the vault as the checkpoint names it. */
export function isCovered({ heads }: Pick<Checkpoint, "heads">, op: OpKey): boolean {
  const place = placeOf(op);
  return heads.some(([writer, counter]) => writer === place.writer && counter >= place.counter);
}

/** Names the vault as this replica holds it, for every member. */
export async function publishCheckpoint(replica: Replica, name: string, note?: string): Promise<void> {
  if ((await replica.pages.checkpoints()).some((checkpoint) => checkpoint.name === name)) {
    throw new OkfError(
      "exists",
      `A checkpoint is called ${JSON.stringify(name)} already. Choose another name.`,
    );
  }
  const heads = [...replica.log.heads].map(([writer, { counter }]) => [writer, counter] as const);
  await replica.change((draft) => draft.checkpoint(name, heads, note));
}

/** The pages that have changed since a checkpoint, the last first: how many, and the paths of `limit` of them. */
export async function changedAfter(replica: Replica, checkpoint: Pick<Checkpoint, "heads">, limit: number) {
  const events = (await replica.pages.recent()).filter(({ by }) => !isCovered(checkpoint, by.op));
  const ids = [...new Set<PageId>(events.map(({ page }) => page))];
  const pages = await replica.pages.getMany(ids.slice(0, limit));
  return {
    total: ids.length,
    pages: pages.map(({ id, path, deleted }) => ({ id, path, deleted: Boolean(deleted) })),
  };
}
