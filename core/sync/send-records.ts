import type { RecordId, WriterId } from "../ids.ts";
import { type Position, positionOf } from "../log/order.ts";
import type { Log } from "../log/log.ts";
import type { SignedRecord } from "../log/record.ts";
import { encodeFrame, LENGTH_BYTES } from "./encode.ts";
import type { Batch } from "./feed.ts";
import { type Frame, KIB, type Mark, type Marks, MAX_LIST, type Rejected } from "./frames.ts";
import { countersOf, covers, markOf, opsBeyond, raise } from "./marks.ts";
import type { Session } from "./session.ts";

/** Fits every peer's limit, and is small enough to cross a poor link within the time allowed for a frame. */
const FRAME_BYTES = 256 * KIB;

/** A writer's first record whose counter is not below the position's. */
export async function recordFrom(log: Log, { writer, counter }: Position): Promise<SignedRecord | undefined> {
  const head = log.heads.get(writer) ?? { counter: 0 };
  for await (const record of log.since(new Map([[writer, counter - 1]]), new Map([[writer, head]])))
    return record;
  return undefined;
}

/** Sends the records that the peer lacks, and keeps account of those that it has made durable. */
export class RecordSender {
  /** What the peer durably holds, by its own word. */
  readonly held = new Map<WriterId, Mark>();
  readonly rejected: Rejected[] = [];
  count = 0;
  /** The peer has dealt with our first delta. */
  answered = false;
  readonly #session: Session;
  /** What it holds, or has been sent. */
  readonly #sent = new Map<WriterId, Mark>();
  #state: "unstarted" | "sending" | "due" | "idle" = "unstarted";

  constructor(session: Session) {
    this.#session = session;
  }

  /** Nothing more will come of what has been sent. */
  get settled(): boolean {
    return this.#state === "idle" && (this.answered || opsBeyond(this.#sent, this.held) === 0);
  }

  holds(marks: Marks | Iterable<[WriterId, Mark]>): void {
    for (const [writer, mark] of marks) {
      raise(this.held, writer, mark);
      raise(this.#sent, writer, mark);
    }
  }

  committed({ marks, rejected }: Frame<"committed">): void {
    this.holds(marks);
    for (const each of rejected) if (this.rejected.length < MAX_LIST) this.rejected.push(each);
  }

  /** Sends the delta, and then whatever `grown` announces. */
  async run(): Promise<void> {
    const { tasks, feed, has } = this.#session;
    this.#state = "sending";
    let { cursor } = feed;
    await this.#sendAll(this.#delta(), true);
    for (;;) {
      this.#rest();
      await tasks.until(() => this.#state === "due");
      this.#state = "sending";
      const batches = has("live") ? feed.after(cursor) : undefined;
      ({ cursor } = feed);
      if (batches) for (const batch of batches) await this.#sendBatch(batch);
      else await this.#sendAll(this.#delta());
    }
  }

  grown(): void {
    if (this.#state === "unstarted") return;
    this.#state = "due";
    this.#session.tasks.wake();
  }

  /** Sends what the log has gained, where that does not happen by itself. */
  async flush(): Promise<void> {
    if (this.#session.has("live")) return;
    this.grown();
    await this.#session.tasks.until(() => this.#state === "idle");
  }

  /** Answers in one frame, with as many as fit. */
  async answer(ids: readonly RecordId[]): Promise<void> {
    const { replica, wire } = this.#session;
    const records: SignedRecord[] = [];
    let bytes = 0;
    for (const id of ids.slice(0, this.#session.limits.ops)) {
      const record = await recordFrom(replica.log, positionOf(id));
      if (!record) continue;
      if ((bytes += LENGTH_BYTES + record.bytes.length) > FRAME_BYTES) break;
      records.push(record);
    }
    wire.post({ type: "ops", end: "answer", records });
  }

  /** The log may have grown while we were sending. */
  #rest(): void {
    if (this.#state === "sending") this.#state = "idle";
    this.#session.tasks.wake();
  }

  #delta(): AsyncIterable<SignedRecord> {
    return this.#session.replica.log.since(countersOf(this.#sent));
  }

  #sendBatch(batch: Batch): Promise<void> {
    const { records } = batch;
    const isWhole =
      records.length <= this.#session.limits.ops && !records.some((each) => covers(this.#sent, each));
    if (!isWhole) return this.#sendAll(records);
    for (const record of records) this.#note(record);
    return this.#session.wire.send(
      "ops",
      (batch.frame ??= encodeFrame({ type: "ops", end: "done", records })),
    );
  }

  async #sendAll(
    all: AsyncIterable<SignedRecord> | Iterable<SignedRecord>,
    evenIfNone = false,
  ): Promise<void> {
    const { wire, limits } = this.#session;
    let records: SignedRecord[] = [];
    let bytes = 0;
    for await (const record of all) {
      if (covers(this.#sent, record)) continue;
      const size = LENGTH_BYTES + record.bytes.length;
      if (records.length === limits.ops || bytes + size > FRAME_BYTES) {
        await wire.send("ops", encodeFrame({ type: "ops", end: "more", records }));
        [records, bytes] = [[], 0];
      }
      this.#note(record);
      records.push(record);
      bytes += size;
    }
    if (records.length > 0 || evenIfNone)
      await wire.send("ops", encodeFrame({ type: "ops", end: "done", records }));
  }

  #note(record: SignedRecord): void {
    this.#sent.set(record.writer, markOf(record));
    this.count++;
  }
}
