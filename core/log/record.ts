import { hash } from "../../wasm/hash.ts";
import { type Bytes, fromUtf8, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { type BlobId, isBlobId, type RecordId, type WriterId } from "../ids.ts";
import { SIGNATURE_BYTES } from "./keys.ts";
import { type Position, recordId } from "./order.ts";

export const MAX_RECORD_BYTES = 192 * 1024;
export const MAX_RECORD_OPS = 999_999;

/** All that sync needs to know of a record. */
export interface Envelope extends Position {
  readonly deps: readonly RecordId[];
  /** How many ops its writer had made before it. */
  readonly seq: number;
  readonly count: number;
  /** In hex, on a writer's first record alone. */
  readonly publicKey?: string;
  /** The attachments that its ops name. */
  readonly blobs: readonly BlobId[];
  /** The key that the payload is encrypted with, if it is. */
  readonly keyId?: string;
  /** The payload is a blob, and the record holds that blob's id in its place. */
  readonly spilled: boolean;
}

/** The envelope's line, then the payload, then the signature. */
export interface SignedRecord extends Envelope {
  readonly id: RecordId;
  readonly bytes: Bytes;
  readonly header: Bytes;
  readonly payload: Bytes;
  readonly signature: Bytes;
}

const ID = String.raw`[1-9]\d{0,11}@[0-9a-f]{32}`;
const HEX64 = "[0-9a-f]{64}";
const listOf = (item: string) => `-|${item}(?:,${item})*`;
const HEADER = new RegExp(
  String.raw`^O ([1-9]\d{0,11})@([0-9a-f]{32}) (${listOf(ID)}) (0|[1-9]\d{0,14}) ([1-9]\d{0,5}) ` +
    `(-|${HEX64}) (${listOf(HEX64)}) (-|[0-9a-f]{1,64}) ([ib])\n$`,
);

const joined = (items: readonly string[]) => items.join(",") || "-";
const split = (list = "-") => (list === "-" ? [] : list.split(","));

export function encodeEnvelope(envelope: Envelope): Bytes {
  const { deps, seq, count, publicKey = "-", blobs, keyId = "-", spilled } = envelope;
  const tokens = [recordId(envelope), joined(deps), seq, count, publicKey, joined(blobs), keyId];
  return toUtf8(`O ${tokens.join(" ")} ${spilled ? "b" : "i"}\n`);
}

/** Checks a record's form. Whether it belongs in a log is `admit`'s question. The result shares `bytes`. */
export function decodeRecord(bytes: Bytes): SignedRecord {
  if (bytes.length > MAX_RECORD_BYTES) {
    throw new OkfError(
      "limit",
      `A record of ${bytes.length} bytes is over the limit of ${MAX_RECORD_BYTES}.`,
    );
  }
  const header = bytes.subarray(0, bytes.indexOf(0x0a) + 1);
  const match = HEADER.exec(fromUtf8(header));
  if (!match || bytes.length < header.length + SIGNATURE_BYTES) throw malformed();
  const [, counter, writer, deps, seq, count, publicKey, blobs, keyId, storage] = match;
  const position = { counter: Number(counter), writer: writer as WriterId };
  const record = {
    ...position,
    id: recordId(position),
    deps: split(deps) as RecordId[],
    seq: Number(seq),
    count: Number(count),
    publicKey: split(publicKey)[0],
    blobs: split(blobs) as BlobId[],
    keyId: split(keyId)[0],
    spilled: storage === "b",
    bytes,
    header,
    payload: bytes.subarray(header.length, -SIGNATURE_BYTES),
    signature: bytes.subarray(-SIGNATURE_BYTES),
  };
  if (record.spilled && !isBlobId(fromUtf8(record.payload))) throw malformed();
  return record;
}

const malformed = () => new OkfError("protocol", "A record is malformed. Check that both sides run okfhub.");

/** The blob that holds a record's payload, if one does. */
export const spillOf = (record: SignedRecord): BlobId | undefined =>
  record.spilled ? (fromUtf8(record.payload) as BlobId) : undefined;

const digests = new WeakMap<SignedRecord, string>();

/** The hash of all but the signature, which some browsers randomise. */
export function digestOf(record: SignedRecord): string {
  const digest = digests.get(record) ?? hash("record", record.header, record.payload);
  digests.set(record, digest);
  return digest;
}
