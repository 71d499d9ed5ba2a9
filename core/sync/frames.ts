import type { Bytes } from "../bytes.ts";
import type { BlobId, RecordId, VaultId, WriterId } from "../ids.ts";
import type { SignedRecord } from "../log/record.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** The most items that one list in a frame may hold. */
export const MAX_LIST = 65_536;
/** How many items we put in one list, so that it fits the smallest frame that a peer may ask for. */
export const LIST_BATCH = 2048;
export const CHECKSUM_BYTES = 32;

/** What a side accepts: the bytes of a frame and of a chunk, and the records in a frame. */
export interface Limits {
  readonly frame: number;
  readonly chunk: number;
  readonly ops: number;
}

export const DEFAULT_LIMITS: Limits = { frame: MIB, chunk: 256 * KIB, ops: 1024 };

export interface Hello {
  readonly protocols: readonly [min: number, max: number];
  readonly writer: WriterId;
  readonly features: readonly string[];
  readonly limits: Limits;
  readonly vault?: VaultId;
  /** In hex. */
  readonly publicKey?: string;
  readonly notes: Readonly<Record<string, string>>;
}

/** How far a replica holds one writer's chain: the last record's counter, and the ops up to its end. */
export interface Mark {
  readonly counter: number;
  readonly seq: number;
}

export type Marks = ReadonlyMap<WriterId, Mark>;

/** The hash of a writer's chain up to a counter. Undefined if the writer has no record with that counter. */
export interface Sum {
  readonly writer: WriterId;
  readonly counter: number;
  readonly chain?: string;
}

export interface Rejected {
  readonly id: RecordId;
  readonly reason: string;
}

/** Records and blobs each have their own flow control, so that neither can hold the other up. */
export type Lane = "ops" | "blobs";

export const OPS_ENDS = ["more", "done", "answer"] as const;

interface Payloads {
  hello: Hello;
  have: { marks: Marks };
  ops: { end: (typeof OPS_ENDS)[number]; records: readonly SignedRecord[] };
  need: { ids: readonly RecordId[] };
  "need-blobs": { maxSize: number; blobs: readonly { id: BlobId; offset: number }[] };
  "blob-begin": { id: BlobId; size: number; offset: number };
  chunk: { bytes: Bytes; checksum: Bytes };
  "blob-end": { id: BlobId };
  "no-blob": { id: BlobId };
  done: object;
  committed: { marks: Marks; rejected: readonly Rejected[] };
  error: { code: string; message: string; fatal: boolean };
  bye: object;
  sums: { sums: readonly Sum[] };
  ping: object;
  pong: object;
  credit: { lane: Lane; bytes: number };
  "blob-committed": { id: BlobId; kept: boolean };
  "has-blob": { id: BlobId };
  hurry: { id: BlobId };
}

export type FrameType = keyof Payloads;
export type Frame<Type extends FrameType = FrameType> = {
  [Each in Type]: { readonly type: Each } & Readonly<Payloads[Each]>;
}[Type];

export const FRAME_CODES: Readonly<Record<FrameType, number>> = {
  hello: 0x01,
  have: 0x02,
  ops: 0x03,
  need: 0x04,
  "need-blobs": 0x05,
  "blob-begin": 0x06,
  chunk: 0x07,
  "blob-end": 0x08,
  "no-blob": 0x09,
  done: 0x0c,
  committed: 0x0d,
  error: 0x0e,
  bye: 0x10,
  sums: 0x11,
  ping: 0x12,
  pong: 0x13,
  credit: 0x14,
  "blob-committed": 0x15,
  "has-blob": 0x16,
  hurry: 0x17,
};

/** Guards one chunk against damage on the way. It names nothing, so it has no label. */
export const checksumOf = async (chunk: Bytes): Promise<Bytes> =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", chunk));
