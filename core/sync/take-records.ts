import type { BlobId, RecordId, WriterId } from "../ids.ts";
import { MAX_PAYLOAD_BYTES } from "../log/author.ts";
import type { SignedRecord } from "../log/record.ts";
import { breach } from "./failures.ts";
import { type Frame, LIST_BATCH, type Mark, MAX_LIST, MIB, type Rejected } from "./frames.ts";
import { covers, markOf, raise } from "./marks.ts";
import type { RecordSender } from "./send-records.ts";
import type { Session } from "./session.ts";
import type { BlobTaker } from "./take-blobs.ts";
import { warn } from "./warnings.ts";

/** Records are stored this many bytes at a time, while more arrive. A cut connection loses none that came. */
const WINDOW = 4 * MIB;
/** How often we ask for what a window's records wait for, before we leave them for the next exchange. */
const MAX_ROUNDS = 16;

/** Stores the peer's records, and acknowledges them once they are durable. */
export class RecordTaker {
  readonly declined: Rejected[] = [];
  count = 0;
  /** The peer's first delta is stored. */
  pulled = false;
  readonly #session: Session;
  readonly #sender: RecordSender;
  readonly #blobs: BlobTaker;
  readonly #queue: { frame: Frame<"ops">; cost: number }[] = [];
  #busy = false;
  #question?: { answer?: readonly SignedRecord[] };

  constructor(session: Session, sender: RecordSender, blobs: BlobTaker) {
    this.#session = session;
    this.#sender = sender;
    this.#blobs = blobs;
  }

  get settled(): boolean {
    return this.pulled && !this.#busy;
  }

  take(frame: Frame<"ops">, cost: number): void {
    this.#session.wire.charge("ops", cost);
    // A record leaves a replica only once it is durable there. Noting that now keeps it from being sent back.
    this.#sender.holds(frame.records.map((record) => [record.writer, markOf(record)]));
    this.#queue.push({ frame, cost });
    this.#busy = true;
  }

  /** One question at a time. */
  async ask(ids: readonly RecordId[]): Promise<readonly SignedRecord[]> {
    const question: { answer?: readonly SignedRecord[] } = (this.#question = {});
    this.#session.wire.post({ type: "need", ids: ids.slice(0, LIST_BATCH) });
    await this.#session.tasks.until(() => question.answer !== undefined);
    return question.answer ?? [];
  }

  answered({ records }: Frame<"ops">): void {
    if (!this.#question) throw breach("an answer came to no question");
    this.#question.answer = records;
    this.#question = undefined;
  }

  async run(): Promise<void> {
    const { tasks, wire } = this.#session;
    for (;;) {
      const { records, cost, done } = await this.#window();
      await this.#commit(records, done);
      wire.release("ops", cost);
      if (done && !this.pulled) wire.post({ type: "done" });
      this.pulled ||= done;
      this.#busy = !done || this.#queue.length > 0;
      tasks.wake();
    }
  }

  /** Waits for a full window, for the end of a delta, or for the end of the connection. */
  async #window() {
    const { tasks } = this.#session;
    const window = { records: [] as SignedRecord[], cost: 0, done: false };
    await tasks.until(() => this.#queue.length > 0);
    for (let next = this.#queue.shift(); next; next = this.#queue.shift()) {
      window.records.push(...next.frame.records);
      window.cost += next.cost;
      window.done = next.frame.end === "done";
      if (window.cost >= WINDOW || window.records.length >= LIST_BATCH || (window.done && !this.pulled))
        break;
      if (!window.done) await tasks.until(() => this.#queue.length > 0 || tasks.ending !== undefined);
    }
    return window;
  }

  async #commit(records: readonly SignedRecord[], done: boolean): Promise<void> {
    const { replica, side, peer, wire, has } = this.#session;
    const { stored, rejected } = await this.#store(records);
    const failed = new Set(rejected.map(({ id }) => id));
    const held = records.filter((record) => !failed.has(record.id) && covers(replica.log.heads, record));
    const marks = new Map<WriterId, Mark>();
    for (const record of held) raise(marks, record.writer, markOf(record));
    this.count += stored.length;

    if (rejected.length > 0) {
      this.declined.push(...rejected.slice(0, MAX_LIST - this.declined.length));
      await warn(
        replica,
        rejected.map(({ id, reason }) => ({ kind: reason, subject: id, peer: peer.writer })),
      );
    }
    if (stored.length > 0 && side.stored) {
      await side.stored(stored, peer);
      await this.#sender.flush();
    }
    // A server asks for blobs before it acknowledges their records, so that the client never believes itself
    // synced too soon. A client leaves them until it has the pages.
    if (side.role === "server" || this.pulled) await this.#blobs.want(held.flatMap(({ blobs }) => blobs));
    else if (done) await this.#blobs.wantLacking();

    const told = has("rejected-ops") ? rejected : [];
    for (let start = 0; start < told.length || (start === 0 && records.length > 0); start += LIST_BATCH) {
      const isLast = start + LIST_BATCH >= told.length;
      wire.post({
        type: "committed",
        marks: isLast ? marks : new Map(),
        rejected: told.slice(start, start + LIST_BATCH),
      });
    }
  }

  /** Records that still wait for something are let go unacknowledged: the peer keeps them, and sends them again. */
  async #store(records: readonly SignedRecord[]) {
    const { replica, side, peer } = this.#session;
    const options = { verifyEach: side.verifyEach, vault: side.vault ?? peer.vault };
    const stored: SignedRecord[] = [];
    const reasons = new Map<RecordId, string>();
    const asked = new Set<RecordId | BlobId>();
    const unasked = <Id extends RecordId | BlobId>(ids: readonly Id[]) =>
      ids.filter((id) => !asked.has(id) && asked.add(id));

    for (let offered = records, round = 0; offered.length > 0; round++) {
      const accepted = (await side.accept?.(offered, peer)) ?? offered;
      const receipt = await replica.receive(accepted, options);
      for (const { id } of offered) reasons.set(id, "forbidden");
      for (const { id } of accepted) reasons.delete(id);
      for (const { id } of receipt.waiting) reasons.set(id, "incomplete");
      for (const { id, reason } of receipt.rejected) reasons.set(id, reason);
      stored.push(...receipt.stored);

      const needs = unasked(receipt.needs.filter((id) => (reasons.get(id) ?? "forbidden") === "forbidden"));
      const spills = unasked(receipt.needsBlobs);
      if (needs.length + spills.length === 0 || round === MAX_ROUNDS) break;
      await this.#blobs.fetch(spills, MAX_PAYLOAD_BYTES);
      offered = [...receipt.waiting, ...(needs.length > 0 ? await this.ask(needs) : [])];
    }
    return { stored, rejected: [...reasons].map(([id, reason]) => ({ id, reason })) };
  }
}
