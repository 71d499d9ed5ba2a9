import { hash } from "../../wasm/hash.ts";
import { type Bytes, toUtf8 } from "../bytes.ts";
import type { RecordId, VaultId, WriterId } from "../ids.ts";
import type { Reader } from "../ports.ts";
import { sortable, Table } from "../store/table.ts";
import type { Transaction } from "../store/transaction.ts";
import { type Position, positionOf } from "./order.ts";
import { decodeRecord, digestOf, type SignedRecord } from "./record.ts";

/** A writer's last record. */
export interface Head {
  readonly counter: number;
  /** How many ops the writer has made. */
  readonly seq: number;
  /** Covers the vault's id and every byte that the writer has signed, with the signatures. */
  readonly chain: string;
  /** In hex. */
  readonly publicKey: string;
}

export type Heads = ReadonlyMap<WriterId, Head>;

export interface LogState {
  readonly vault?: VaultId;
  readonly heads: Heads;
  /** The records that no other record depends on. */
  readonly frontier: readonly RecordId[];
}

export const EMPTY_LOG: LogState = { heads: new Map(), frontier: [] };

export const recordRows = new Table<{ readonly bytes: Bytes; readonly chain: string }>("record");
export const headRows = new Table<Head>("head");
/** Blobs that records name, until they are seen to be here. */
export const awaitedBlobs = new Table<true>("awaited");
const logRows = new Table<Omit<LogState, "heads">>("log");

export const recordKey = ({ writer, counter }: Position): string => `${writer}/${sortable(counter, 10)}`;

export async function readLogState(reader: Reader): Promise<LogState> {
  const [log, heads] = await Promise.all([logRows.get(reader, "state"), headRows.range(reader)]);
  return { ...EMPTY_LOG, ...log, heads: new Map(heads as [WriterId, Head][]) };
}

export async function readRecord(reader: Reader, id: RecordId): Promise<SignedRecord | undefined> {
  const row = await recordRows.get(reader, recordKey(positionOf(id)));
  return row && decodeRecord(row.bytes);
}

/** A log that is growing in memory, one record at a time, from a stored state. */
export class Chains implements LogState {
  vault?: VaultId;
  readonly heads: Map<WriterId, Head>;
  frontier: readonly RecordId[];
  readonly added = new Map<RecordId, { record: SignedRecord; message: Bytes; head: Head }>();

  constructor(log: LogState) {
    this.vault = log.vault;
    this.heads = new Map(log.heads);
    this.frontier = log.frontier;
  }

  /** What `writer` must sign for its next record. A vault's id is the digest of its first record. */
  messageFor(writer: WriterId, digest: string): Bytes {
    return toUtf8(`okfhub signature\n${this.heads.get(writer)?.chain ?? this.vault ?? digest}${digest}`);
  }

  /** Checks nothing. */
  add(record: SignedRecord, digest = digestOf(record)): void {
    const message = this.messageFor(record.writer, digest);
    const head = {
      counter: record.counter,
      seq: record.seq + record.count,
      chain: hash("chain", message, record.signature),
      publicKey: this.heads.get(record.writer)?.publicKey ?? record.publicKey ?? "",
    };
    this.vault ??= digest as VaultId;
    this.heads.set(record.writer, head);
    this.frontier = [...this.frontier.filter((id) => !record.deps.includes(id)), record.id].sort();
    this.added.set(record.id, { record, message, head });
  }

  /** Makes a stored log end where this one does, by dropping the rest. */
  truncate(tx: Transaction, dropped: readonly SignedRecord[]): LogState {
    for (const record of dropped) {
      recordRows.delete(tx, recordKey(record));
      headRows.put(tx, record.writer, this.heads.get(record.writer));
    }
    const { vault, heads, frontier } = this;
    logRows.put(tx, "state", { vault, frontier });
    return { vault, heads, frontier };
  }

  write(tx: Transaction): LogState {
    for (const { record, head } of this.added.values()) {
      // A view would drag its whole buffer into a structured clone.
      const whole = record.bytes.length === record.bytes.buffer.byteLength;
      const bytes = whole ? record.bytes : new Uint8Array(record.bytes);
      recordRows.put(tx, recordKey(record), { bytes, chain: head.chain });
      headRows.put(tx, record.writer, head);
      for (const blob of record.blobs) awaitedBlobs.put(tx, blob, true);
    }
    const { vault, heads, frontier } = this;
    if (this.added.size > 0) logRows.put(tx, "state", { vault, frontier });
    return { vault, heads, frontier };
  }
}
