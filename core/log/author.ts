import { hash } from "../../wasm/hash.ts";
import { type Bytes, concat, toHex, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import type { BlobStore, Signer } from "../ports.ts";
import { readBlob, storeBlob } from "./blobs.ts";
import type { Chains, LogState } from "./chain.ts";
import { type Cipher, SEAL_OVERHEAD } from "./cipher.ts";
import { SIGNATURE_BYTES, writerOf } from "./keys.ts";
import { positionOf, recordId } from "./order.ts";
import {
  decodeRecord,
  encodeEnvelope,
  MAX_RECORD_BYTES,
  MAX_RECORD_OPS,
  type SignedRecord,
  spillOf,
} from "./record.ts";

export const MAX_PAYLOAD_BYTES = 128 * 1024 * 1024;

export interface Unsigned {
  readonly payload: Bytes;
  readonly count: number;
  readonly blobs: readonly BlobId[];
}

interface Keys {
  readonly signer: Signer;
  readonly blobs: BlobStore;
  readonly cipher?: Cipher;
}

export const nextCounter = ({ frontier }: LogState): number =>
  1 + Math.max(0, ...frontier.map((id) => positionOf(id).counter));

/** Signs the writer's next record, which depends on all that the log holds, and adds it to `chains`. */
export async function author(chains: Chains, keys: Keys, unsigned: Unsigned): Promise<SignedRecord> {
  const { signer, cipher } = keys;
  const writer = writerOf(signer.publicKey);
  const head = chains.heads.get(writer);
  const deps = new Set(chains.frontier);
  if (head) deps.add(recordId({ counter: head.counter, writer }));
  const envelope = {
    counter: nextCounter(chains),
    writer,
    deps: [...deps],
    seq: head?.seq ?? 0,
    count: unsigned.count,
    publicKey: head ? undefined : toHex(signer.publicKey),
    blobs: unsigned.blobs,
    keyId: cipher?.id,
  };
  const room = MAX_RECORD_BYTES - SIGNATURE_BYTES - encodeEnvelope({ ...envelope, spilled: false }).length;
  const size = unsigned.payload.length + (cipher ? SEAL_OVERHEAD : 0);
  if (room < 64 || size > MAX_PAYLOAD_BYTES || unsigned.count > MAX_RECORD_OPS) {
    throw new OkfError("limit", "This is too much for one change. Make it in smaller steps.");
  }
  const spilled = size > room;
  const header = encodeEnvelope({ ...envelope, spilled });
  const sealed = cipher ? await cipher.seal(unsigned.payload, header) : unsigned.payload;
  const payload = spilled ? toUtf8((await storeBlob(keys.blobs, [sealed])).id) : sealed;
  const digest = hash("record", header, payload);
  const record = decodeRecord(
    concat([header, payload, await signer.sign(chains.messageFor(writer, digest))]),
  );
  chains.add(record, digest);
  return record;
}

/** The payload that `author` was given. Undefined where it cannot be had: too large, or not for this key. */
export async function payloadOf(
  record: SignedRecord,
  keys: Omit<Keys, "signer">,
): Promise<Bytes | undefined> {
  const spill = spillOf(record);
  if (record.keyId !== undefined && record.keyId !== keys.cipher?.id) return undefined;
  if (spill && ((await keys.blobs.size(spill)) ?? 0) > MAX_PAYLOAD_BYTES) return undefined;
  const stored = spill ? await readBlob(keys.blobs, spill) : record.payload;
  return record.keyId === undefined
    ? stored
    : keys.cipher?.open(stored, record.header).catch(() => undefined);
}
