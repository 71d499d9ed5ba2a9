import { admissionOp, foundingOp } from "../governance/ops.ts";
import { collect, storeBlob } from "../log/blobs.ts";
import { signerFromSeed } from "../log/keys.ts";
import { spillOf, type SignedRecord } from "../log/record.ts";
import { emitFile, parseFile } from "../okf/file.ts";
import { systemRandom } from "../ports.ts";
import { Replica, type ReplicaPorts } from "../replica.ts";
import { MemoryBlobs, MemoryStore } from "../store/memory.ts";
import type { Page } from "../vault/page.ts";

/** An empty replica in memory. */
export async function newReplica(ports: Partial<ReplicaPorts> = {}) {
  return Replica.open({
    store: new MemoryStore(),
    cache: new MemoryStore(),
    blobs: new MemoryBlobs(),
    signer: await signerFromSeed((ports.random ?? systemRandom)(32)),
    ...ports,
  });
}

export async function newVault(ports: Partial<ReplicaPorts> = {}) {
  const replica = await newReplica(ports);
  const { random, cipher } = replica.ports;
  await replica.govern(() => [foundingOp({ name: "Test", founder: "founder", random, keyId: cipher?.id })]);
  return replica;
}

/** An admitted replica that holds all that the keeper does. */
export async function newMember(keeper: Replica, role = "writer", ports: Partial<ReplicaPorts> = {}) {
  const member = await newReplica({ cipher: keeper.ports.cipher, ...ports });
  const { publicKey } = member.ports.signer;
  await keeper.govern(() => [admissionOp({ publicKey, name: `${role} ${member.writer.slice(0, 6)}`, role })]);
  await deliver(keeper, member);
  return member;
}

/** The records that `to` lacks. */
export async function recordsFor(from: Replica, to: Replica) {
  const records: SignedRecord[] = [];
  const have = new Map([...to.log.heads].map(([writer, { counter }]) => [writer, counter]));
  for await (const record of from.log.since(have)) records.push(record);
  return records;
}

/** Hands over the records and blobs that `to` lacks, without a wire. */
export async function deliver(from: Replica, to: Replica) {
  const records = await recordsFor(from, to);
  for (const blob of records.flatMap((record) => [...record.blobs, spillOf(record) ?? []].flat())) {
    if ((await from.ports.blobs.size(blob)) === undefined) continue;
    await storeBlob(to.ports.blobs, [await collect(from.ports.blobs.read(blob))]);
  }
  return to.receive(records);
}

/** Leaves every replica with every record. */
export async function exchange(first: Replica, ...others: Replica[]) {
  for (const other of others) await deliver(other, first);
  for (const other of others) await deliver(first, other);
}

export async function pageAt(replica: Replica, path: string): Promise<Page> {
  const page = await replica.pages.at(path);
  if (!page) throw new Error(`No page at ${path}`);
  return page;
}

/** Makes the page at `path` say what the file does, creating it if need be. */
export function write(replica: Replica, path: string, file: string) {
  const { content } = parseFile(file);
  return replica.change(async (draft) => {
    const page = await draft.at(path);
    return page ? (await draft.save(page, content)).id : draft.create({ path, content });
  });
}

/** The page at `path` as an unstamped file. */
export const read = async (replica: Replica, path: string) => emitFile(await pageAt(replica, path));
