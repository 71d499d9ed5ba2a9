import { OkfError } from "../errors.ts";
import type { OpKey } from "../ids.ts";
import { payloadOf } from "../log/author.ts";
import { readRecord } from "../log/chain.ts";
import { opKey, placeOf, recordId } from "../log/order.ts";
import type { SignedRecord } from "../log/record.ts";
import { makesRevision } from "../vault/ops.ts";
import { decodePayload, type Payload, type ReadOp } from "../vault/payload.ts";
import type { Entry, View } from "./view.ts";

export interface Opened {
  readonly record: SignedRecord;
  /** Absent where this replica cannot read it, or it does not hold the ops that the envelope counts. */
  readonly payload?: Payload<ReadOp>;
}

export async function openRecord(view: View, record: SignedRecord): Promise<Opened> {
  const bytes = await payloadOf(record, view);
  const payload = bytes && decodePayload(bytes);
  return payload?.ops.length === record.count ? { record, payload } : { record };
}

/** One place for each op of the record, empty where that is no page op. */
export function entriesOf({ record, payload }: Opened): (Entry | undefined)[] {
  if (!payload) return [];
  const { at, note } = payload;
  return payload.ops.map((read, index) => {
    if (read.kind !== "page") return undefined;
    const by = { op: opKey(record, index), writer: record.writer, at };
    return { op: read.op, by, seq: record.seq + index, note };
  });
}

export const damaged = (what: string): OkfError =>
  new OkfError("corrupt", `The store is damaged: it lacks ${what}. Run "okfhub check --store".`);

const sizeOf = (entry?: Entry) => 512 + (entry && makesRevision(entry.op) ? (entry.op.text?.length ?? 0) : 0);

/** The page op at a place that the view names. */
export async function entryAt(view: View, key: OpKey): Promise<Entry> {
  const place = placeOf(key);
  const id = recordId(place);
  const known = view.fresh?.get(key) ?? view.memos.entries.get(id)?.[place.index];
  if (known) return known;
  const record = await readRecord(view.reader, id);
  const entries = record ? entriesOf(await openRecord(view, record)) : [];
  const entry = entries[place.index];
  if (!entry) throw damaged(`record ${id}`);
  view.memos.entries.set(id, entries, { size: entries.reduce((size, each) => size + sizeOf(each), 0) });
  return entry;
}
