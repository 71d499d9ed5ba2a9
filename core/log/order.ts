import type { OpKey, RecordId, WriterId } from "../ids.ts";
import { sortable } from "../store/table.ts";

/** A record's place in the log. Records sort by counter, then by writer; ops by their index after that. */
export interface Position {
  readonly counter: number;
  readonly writer: WriterId;
}

export const recordId = ({ counter, writer }: Position): RecordId => `${counter}@${writer}` as RecordId;

export function positionOf(id: RecordId): Position {
  return { counter: parseInt(id, 10), writer: id.slice(-32) as WriterId };
}

export function byOrder(left: Position, right: Position): number {
  return (
    left.counter - right.counter || Number(left.writer > right.writer) - Number(left.writer < right.writer)
  );
}

export const opKey = ({ counter, writer }: Position, index: number): OpKey =>
  `${sortable(counter, 10)}.${writer}.${sortable(index, 5)}` as OpKey;

export const OP_KEY = /^[0-9a-f]{10}\.[0-9a-f]{32}\.[0-9a-f]{5}$/;

export function placeOf(key: OpKey): Position & { readonly index: number } {
  return {
    counter: parseInt(key, 16),
    writer: key.slice(11, 43) as WriterId,
    index: parseInt(key.slice(44), 16),
  };
}
