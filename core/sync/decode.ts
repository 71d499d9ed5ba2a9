import { type Bytes, fromUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { type BlobId, isBlobId, type RecordId, type VaultId, type WriterId } from "../ids.ts";
import { decodeRecord, type SignedRecord } from "../log/record.ts";
import { LENGTH_BYTES } from "./encode.ts";
import { breach, overLimit } from "./failures.ts";
import {
  CHECKSUM_BYTES,
  type Frame,
  type FrameType,
  type Hello,
  type Lane,
  type Limits,
  type Marks,
  MAX_LIST,
  OPS_ENDS,
  type Rejected,
  type Sum,
} from "./frames.ts";

const NUMBER = String.raw`(0|[1-9]\d{0,14})`;
const COUNTER = String.raw`[1-9]\d{0,11}`;
const WRITER = "[0-9a-f]{32}";
const form = (source: string) => new RegExp(`^${source}$`);
const FORMS = {
  hello: form(
    String.raw`proto ${NUMBER} ${NUMBER} format \d+ \d+ replica (${WRITER}) features (\S+) ` +
      `limits frame=${NUMBER} chunk=${NUMBER} ops=${NUMBER}`,
  ),
  digest: form("([0-9a-f]{64})"),
  note: form(String.raw`s(\S*) s(\S*)`),
  id: form(`(${COUNTER}@${WRITER})`),
  mark: form(`(${COUNTER})@(${WRITER}):${NUMBER}`),
  sum: form(`(${WRITER}) (${COUNTER}) (?:-|([0-9a-f]{64}))`),
  rejection: form(`R (${COUNTER}@${WRITER}) ([a-z-]{1,64})`),
  needBlobs: form(String.raw`${NUMBER} (\S+)`),
  wanted: form(`([^@]*)(?:@${NUMBER})?`),
  blobBegin: form(String.raw`(\S*) ${NUMBER} ${NUMBER}`),
  blobCommitted: form(String.raw`(\S*) ([01])`),
  error: form(String.raw`([a-z-]{1,64}) s(\S*) ([01])`),
  credit: form(`(ops|blobs) ${NUMBER}`),
  done: form("ops"),
  empty: form(""),
};

/** Checks a frame's form, and throws only `OkfError`. Records and chunks share `payload`. */
export function decodeFrame(type: FrameType, payload: Bytes, limits: Limits): Frame {
  if (type === "ops") return opsOf(payload, limits);
  if (type === "chunk") {
    if (payload.length <= CHECKSUM_BYTES) throw breach("a chunk is empty");
    return { type, bytes: payload.subarray(0, -CHECKSUM_BYTES), checksum: payload.subarray(-CHECKSUM_BYTES) };
  }
  const text = fromUtf8(payload);
  switch (type) {
    case "hello":
      return { type, ...helloOf(text) };
    case "have":
      return { type, marks: marksOf(text) };
    case "need":
      return { type, ids: items(text).map((item) => fields("id", item)[0] as RecordId) };
    case "need-blobs": {
      const [maxSize, wanted = ""] = fields("needBlobs", text);
      const blobs = items(wanted).map((item) => {
        const [id, offset = 0] = fields("wanted", item);
        return { id: blobId(id), offset: Number(offset) };
      });
      return { type, maxSize: Number(maxSize), blobs };
    }
    case "blob-begin": {
      const [id, size, offset] = fields("blobBegin", text);
      return { type, id: blobId(id), size: Number(size), offset: Number(offset) };
    }
    case "blob-end":
    case "no-blob":
    case "has-blob":
    case "hurry":
      return { type, id: blobId(text) };
    case "blob-committed": {
      const [id, kept] = fields("blobCommitted", text);
      return { type, id: blobId(id), kept: kept === "1" };
    }
    case "committed": {
      const [marks = "", ...rejections] = split(text, "\n");
      return { type, marks: marksOf(marks), rejected: rejections.map(rejectionOf) };
    }
    case "error": {
      const [code = "", message, fatal] = fields("error", text);
      return { type, code, message: unescaped(message), fatal: fatal === "1" };
    }
    case "sums":
      return { type, sums: text === "" ? [] : split(text, "\n").map(sumOf) };
    case "credit": {
      const [lane, bytes] = fields("credit", text);
      return { type, lane: lane as Lane, bytes: Number(bytes) };
    }
    case "done":
    case "bye":
    case "ping":
    case "pong":
      fields(type === "done" ? "done" : "empty", text);
      return { type };
  }
}

function fields(name: keyof typeof FORMS, text: string): (string | undefined)[] {
  const match = FORMS[name].exec(text);
  if (!match) throw breach(`a frame is malformed (${name})`);
  return match.slice(1);
}

function split(text: string, separator: string): string[] {
  const parts = text.split(separator, MAX_LIST + 1);
  if (parts.length > MAX_LIST) throw overLimit("The length of a list", parts.length, MAX_LIST);
  return parts;
}

const items = (text: string) => (text === "-" ? [] : split(text, ","));

function blobId(text = ""): BlobId {
  if (!isBlobId(text)) throw new OkfError("bad-blob-id", "A blob id must be 64 lowercase hex digits.");
  return text;
}

function unescaped(text = ""): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw breach("a string is wrongly escaped");
  }
}

const marksOf = (text: string): Marks =>
  new Map(
    items(text).map((item) => {
      const [counter, writer, seq] = fields("mark", item);
      return [writer as WriterId, { counter: Number(counter), seq: Number(seq) }];
    }),
  );

function sumOf(line: string): Sum {
  const [writer, counter, chain] = fields("sum", line);
  return { writer: writer as WriterId, counter: Number(counter), chain };
}

function rejectionOf(line: string): Rejected {
  const [id, reason = ""] = fields("rejection", line);
  return { id: id as RecordId, reason };
}

function opsOf(payload: Bytes, limits: Limits): Frame<"ops"> {
  const end = OPS_ENDS[payload[0] ?? -1];
  if (!end) throw breach("a frame is malformed (ops)");
  const view = new DataView(payload.buffer, payload.byteOffset, payload.length);
  const records: SignedRecord[] = [];
  for (let offset = 1; offset < payload.length;) {
    if (records.length === limits.ops)
      throw overLimit("A frame's count of records", limits.ops + 1, limits.ops);
    const start = offset + LENGTH_BYTES;
    offset = start > payload.length ? start : start + view.getUint32(offset);
    if (offset > payload.length) throw breach("a record runs past its frame");
    records.push(decodeRecord(payload.subarray(start, offset)));
  }
  return { type: "ops", end, records };
}

/** Lines that we do not know are left for later versions. */
function helloOf(text: string): Hello {
  const [first = "", ...lines] = split(text, "\n");
  const [min, max, writer, features = "", frame, chunk, ops] = fields("hello", first);
  const all = (name: string, shape: keyof typeof FORMS) =>
    lines
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => fields(shape, line.slice(name.length + 1)));
  return {
    protocols: [Number(min), Number(max)],
    writer: writer as WriterId,
    features: items(features),
    limits: { frame: Number(frame), chunk: Number(chunk), ops: Number(ops) },
    vault: all("vault", "digest")[0]?.[0] as VaultId | undefined,
    publicKey: all("key", "digest")[0]?.[0],
    notes: Object.fromEntries(all("note", "note").map(([name, note]) => [unescaped(name), unescaped(note)])),
  };
}
