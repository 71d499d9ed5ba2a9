import { type Bytes, concat, toUtf8 } from "../bytes.ts";
import { recordId } from "../log/order.ts";
import { type Frame, FRAME_CODES, type Hello, type Marks, OPS_ENDS } from "./frames.ts";

/** A frame's length counts its type and payload, and not these bytes that spell it. */
export const LENGTH_BYTES = 4;

const list = (items: readonly string[]) => items.join(",") || "-";
const string = (text: string) => `s${encodeURIComponent(text.toWellFormed())}`;
const marksText = (marks: Marks) =>
  list(
    [...marks]
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .map(([writer, { counter, seq }]) => `${recordId({ counter, writer })}:${seq}`),
  );

function lengthOf(length: number): Bytes {
  const bytes = new Uint8Array(LENGTH_BYTES);
  new DataView(bytes.buffer).setUint32(0, length);
  return bytes;
}

/** Copies each record and chunk once, into the frame. */
export function encodeFrame(frame: Frame): Bytes {
  const payload = payloadOf(frame);
  const parts = typeof payload === "string" ? [toUtf8(payload)] : payload;
  const length = parts.reduce((sum, part) => sum + part.length, 1);
  return concat([lengthOf(length), Uint8Array.of(FRAME_CODES[frame.type]), ...parts]);
}

function payloadOf(frame: Frame): string | Bytes[] {
  switch (frame.type) {
    case "hello":
      return helloText(frame);
    case "have":
      return marksText(frame.marks);
    case "ops":
      return [
        Uint8Array.of(OPS_ENDS.indexOf(frame.end)),
        ...frame.records.flatMap(({ bytes }) => [lengthOf(bytes.length), bytes]),
      ];
    case "need":
      return list(frame.ids);
    case "need-blobs":
      return `${frame.maxSize} ${list(frame.blobs.map(({ id, offset }) => (offset ? `${id}@${offset}` : id)))}`;
    case "blob-begin":
      return `${frame.id} ${frame.size} ${frame.offset}`;
    case "chunk":
      return [frame.bytes, frame.checksum];
    case "blob-end":
    case "no-blob":
    case "has-blob":
    case "hurry":
      return frame.id;
    case "blob-committed":
      return `${frame.id} ${Number(frame.kept)}`;
    case "done":
      return "ops";
    case "committed":
      return marksText(frame.marks) + frame.rejected.map(({ id, reason }) => `\nR ${id} ${reason}`).join("");
    case "error":
      return `${frame.code} ${string(frame.message)} ${Number(frame.fatal)}`;
    case "sums":
      return frame.sums.map(({ writer, counter, chain = "-" }) => `${writer} ${counter} ${chain}`).join("\n");
    case "credit":
      return `${frame.lane} ${frame.bytes}`;
    case "bye":
    case "ping":
    case "pong":
      return "";
  }
}

function helloText({ protocols, writer, features, limits, vault, publicKey, notes }: Hello): string {
  return [
    `proto ${protocols.join(" ")} format 1 0 replica ${writer} features ${list(features)} ` +
      `limits frame=${limits.frame} chunk=${limits.chunk} ops=${limits.ops}`,
    ...(vault ? [`vault ${vault}`] : []),
    ...(publicKey ? [`key ${publicKey}`] : []),
    ...Object.entries(notes).map(([name, text]) => `note ${string(name)} ${string(text)}`),
  ].join("\n");
}
