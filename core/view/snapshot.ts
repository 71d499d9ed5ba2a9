import { OkfError } from "../errors.ts";
import type { WriterId } from "../ids.ts";
import type { SignedRecord } from "../log/record.ts";
import { Replica } from "../replica.ts";
import { MemoryStore } from "../store/memory.ts";

const BATCH_BYTES = 8 * 1024 * 1024;

/**
 * The vault as of each writer's counter, folded afresh in memory from records whose every signature and chain
 * is checked again. It shares the replica's blobs.
 */
export async function replicaAt(
  replica: Replica,
  heads: Iterable<readonly [WriterId, number]>,
): Promise<Replica> {
  const upTo = new Map([...heads].map(([writer, counter]) => [writer, { counter }]));
  if ([...upTo].some(([writer, { counter }]) => counter > (replica.log.heads.get(writer)?.counter ?? 0))) {
    throw new OkfError("not-found", "This replica does not hold that version of the vault yet. Sync first.");
  }
  const past = await Replica.open({ ...replica.ports, store: new MemoryStore(), cache: new MemoryStore() });
  const take = async (records: SignedRecord[]) => {
    const { rejected, waiting } = await past.receive(records, { verifyEach: true, vault: replica.vault });
    const [bad] = [
      ...rejected,
      ...waiting.map(({ id }) => ({ id, reason: "something that it needs is missing" })),
    ];
    if (bad)
      throw new OkfError(
        "corrupt",
        `Record ${bad.id} does not hold (${bad.reason}). Refill this replica from another.`,
      );
  };
  let [batch, size] = [[] as SignedRecord[], 0];
  for await (const record of replica.log.since(new Map(), upTo)) {
    batch.push(record);
    if ((size += record.bytes.length) < BATCH_BYTES) continue;
    await take(batch);
    [batch, size] = [[], 0];
  }
  await take(batch);
  return past;
}
