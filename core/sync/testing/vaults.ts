import { createHash } from "node:crypto";
import { concat, toUtf8 } from "../../bytes.ts";
import type { BlobId } from "../../ids.ts";
import { collect } from "../../log/blobs.ts";
import { decodeRecord, encodeEnvelope, type SignedRecord, spillOf } from "../../log/record.ts";
import type { Replica, ReplicaPorts } from "../../replica.ts";
import { deliver, newMember, newReplica, newVault } from "../../testing/replicas.ts";

/** A keeper and one member that has all that it has. */
export async function pair(ports: Partial<ReplicaPorts> = {}) {
  const server = await newVault(ports);
  return { server, client: await newMember(server, "writer", ports) };
}

/** What a disk image or a backup of `replica` is: the same key, and the same records. */
export async function copyOf(replica: Replica) {
  const { signer, clock } = replica.ports;
  const copy = await newReplica({ signer, clock });
  await deliver(replica, copy);
  return copy;
}

/** Bytes that no two places share. */
export const noise = (size: number, seed = "") =>
  new Uint8Array(createHash("shake128", { outputLength: size }).update(seed).digest());

export async function attach(replica: Replica, path: string, size: number) {
  const bytes = noise(size, path);
  const attachment = await replica.attach([bytes]);
  await replica.change((draft) => draft.create({ path, attachment }));
  return { id: attachment.blob, bytes };
}

export async function recordsOf(replica: Replica, beyond?: Replica) {
  const records: SignedRecord[] = [];
  const have = new Map([...(beyond?.log.heads ?? [])].map(([writer, { counter }]) => [writer, counter]));
  for await (const record of replica.log.since(have)) records.push(record);
  return records;
}

export const blobAt = async ({ ports }: Replica, id: BlobId) =>
  (await ports.blobs.size(id)) === undefined ? undefined : digest(await collect(ports.blobs.read(id)));

export const digest = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** All that two replicas in sync agree on. */
export async function stateOf(replica: Replica) {
  const records = await recordsOf(replica);
  const named = records.flatMap((record) => [...record.blobs, spillOf(record) ?? []].flat());
  return {
    records: records.map(({ id, bytes }) => `${id} ${digest(bytes)}`),
    blobs: await Promise.all(named.map((id) => blobAt(replica, id))),
    view: await replica.pages.viewHash(),
    checkpoints: await replica.pages.checkpoints(),
  };
}

/** A record with parts of its envelope changed, and so with a signature that does not hold. */
export const altered = (record: SignedRecord, changes: Partial<SignedRecord>) =>
  decodeRecord(concat([encodeEnvelope({ ...record, ...changes }), record.payload, record.signature]));

/** Every row of a replica's store, to show that nothing was written. */
export const rowsOf = ({ ports }: Replica) =>
  ports.store.read(async (snapshot) =>
    digest(toUtf8(JSON.stringify(await snapshot.range({ from: " ", to: "\x7f" })))),
  );
