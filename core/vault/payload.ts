import * as z from "zod/mini";
import { type Bytes, concat, fromUtf8, toUtf8 } from "../bytes.ts";
import { type GovernanceOp, governanceOp } from "../governance/ops.ts";
import { type CheckpointOp, checkpointOp, type PageOp, pageOp } from "./ops.ts";

export const PAYLOAD_FORMAT = 1;

export type Op = PageOp | CheckpointOp | GovernanceOp;

export interface Payload<Item = Op> {
  /** The author's clock. It is shown to people, and decides nothing. */
  readonly at: number;
  readonly note?: string;
  readonly ops: readonly Item[];
}

/** An op of a payload that was read, sorted by who acts on it. */
export type ReadOp =
  | { readonly kind: "page"; readonly op: PageOp }
  | { readonly kind: "checkpoint"; readonly op: CheckpointOp }
  | { readonly kind: "governance"; readonly op: GovernanceOp }
  | { readonly kind: "malformed" };

const LAST_DATE = Date.UTC(9999, 11, 31);
const header = z.object({
  format: z.literal(PAYLOAD_FORMAT),
  at: z.catch(z.int().check(z.nonnegative(), z.maximum(LAST_DATE)), 0),
  note: z.catch(z.optional(z.string().check(z.maxLength(1024))), undefined),
  ops: z.array(z.unknown()),
});

/** An op as it goes into a payload. */
export interface EncodedOp {
  readonly json: Bytes;
  readonly text?: Uint8Array;
  /** Exactly what other replicas will read. */
  readonly read: ReadOp;
}

export function encodeOp(op: Op): EncodedOp {
  const text = "text" in op ? op.text : undefined;
  const json = JSON.stringify({ ...op, text: text?.length });
  const read = readOp(SURROGATE.test(json) ? { ...(parseJson(json) as object), text } : op);
  return { json: toUtf8(json), text, read };
}

const [COMMA, END] = [toUtf8(","), toUtf8("]}\n")];

/**
 * One line of JSON, then the ops' whole texts end to end. In the JSON a text is only its length, so that
 * storing a record, or reading one page out of it, decodes no other page's text.
 */
export function joinPayload({ at, note, ops }: Payload<EncodedOp>): Bytes {
  const start = toUtf8(JSON.stringify({ format: PAYLOAD_FORMAT, at, note, ops: [] }).slice(0, -"]}".length));
  const listed = ops.flatMap(({ json }) => [COMMA, json]).slice(1);
  return concat([start, ...listed, END, ...ops.flatMap(({ text }) => text ?? [])]);
}

export const encodePayload = (payload: Payload): Bytes =>
  joinPayload({ ...payload, ops: payload.ops.map(encodeOp) });

/** Undefined if the bytes are no payload of this format. The texts share `bytes`. */
export function decodePayload(bytes: Bytes): Payload<ReadOp> | undefined {
  let offset = bytes.indexOf(0x0a) + 1;
  const { data } = header.safeParse(parseJson(fromUtf8(bytes.subarray(0, offset))));
  const ops = data?.ops.map((op): ReadOp => {
    if (op && typeof op === "object" && "text" in op) {
      const end = offset + (typeof op.text === "number" ? op.text : NaN);
      if (!Number.isInteger(end) || end < offset || end > bytes.length) return { kind: "malformed" };
      op.text = bytes.subarray(offset, end);
      offset = end;
    }
    return readOp(op);
  });
  return data && ops && { at: data.at, note: data.note, ops };
}

function readOp(value: unknown): ReadOp {
  const page = pageOp.safeParse(value).data;
  if (page) return { kind: "page", op: page };
  const checkpoint = checkpointOp.safeParse(value).data;
  if (checkpoint) return { kind: "checkpoint", op: checkpoint };
  const governance = governanceOp.safeParse(value).data;
  return governance ? { kind: "governance", op: governance } : { kind: "malformed" };
}

/** JSON can spell half of a surrogate pair, which one store would keep and another mangle. */
const SURROGATE = /\\u[dD]/;
const ESCAPE = /\\u(d[89ab]..)\\u(d[c-f]..)|\\u(d[89a-f]..)|\\./gi;

function parseJson(text: string): unknown {
  const mended = SURROGATE.test(text)
    ? text.replace(ESCAPE, (all, _high, _low, half) => (half ? "\ufffd" : all))
    : text;
  try {
    return JSON.parse(mended);
  } catch {
    return undefined;
  }
}
