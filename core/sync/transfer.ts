import { OkfError } from "../errors.ts";
import { breach } from "./failures.ts";
import { disputed, Forked, recordForks, sumsFor } from "./forks.ts";
import type { Frame, FrameType, Marks, Sum } from "./frames.ts";
import { opsBeyond } from "./marks.ts";
import type { Outcome } from "./options.ts";
import { BlobSender } from "./send-blobs.ts";
import { RecordSender } from "./send-records.ts";
import type { Session } from "./session.ts";
import { BlobTaker } from "./take-blobs.ts";
import { RecordTaker } from "./take-records.ts";

export type TransferFrame = Frame<Exclude<FrameType, "hello" | "error" | "bye" | "ping" | "pong" | "credit">>;

const WRITES: readonly FrameType[] = ["ops", "blob-begin", "chunk", "blob-end"];

/** The middle of an exchange: records and blobs moving both ways, and the order in which they may. */
export class Transfer {
  readonly recordsOut: RecordSender;
  readonly recordsIn: RecordTaker;
  readonly blobsOut: BlobSender;
  readonly blobsIn: BlobTaker;
  readonly session: Session;
  #stage: "have" | "sums" | "ops" | "forked" = "have";
  readonly #unfollow: () => void;

  constructor(session: Session) {
    const { tasks, wire, feed, has } = session;
    this.session = session;
    this.recordsOut = new RecordSender(session);
    this.blobsOut = new BlobSender(session);
    this.blobsIn = new BlobTaker(session);
    this.recordsIn = new RecordTaker(session, this.recordsOut, this.blobsIn);
    this.#unfollow = feed.follow({
      grown: () => has("live") && this.recordsOut.grown(),
      missed: this.blobsOut.missed,
      found: (id) => has("live") && wire.post({ type: "has-blob", id }),
    });
    for (const part of [this.recordsIn, this.blobsIn, this.blobsOut]) tasks.spawn(() => part.run());
  }

  /** The peer has said what it holds. */
  get hasMarks(): boolean {
    return this.#stage !== "have";
  }

  get recordsSettled(): boolean {
    return this.recordsIn.settled && (this.session.peer.readOnly || this.recordsOut.settled);
  }

  /** Nothing is on its way in either direction. */
  get settled(): boolean {
    return this.recordsSettled && this.blobsIn.wanted.size === 0 && this.blobsOut.owed.size === 0;
  }

  /** Ops and blobs, in both directions. */
  get left(): number {
    const [{ heads }, { held }] = [this.session.replica.log, this.recordsOut];
    const unsent = this.session.peer.readOnly ? 0 : opsBeyond(heads, held);
    return unsent + opsBeyond(held, heads) + this.blobsIn.wanted.size + this.blobsOut.owed.size;
  }

  get outcome(): Outcome {
    const { recordsIn, recordsOut, blobsIn, blobsOut, session } = this;
    return {
      peer: session.peer,
      received: { records: recordsIn.count, blobs: blobsIn.count },
      sent: { records: recordsOut.count - recordsOut.rejected.length, blobs: blobsOut.count },
      rejected: recordsOut.rejected,
      rejectionsReported: session.has("rejected-ops"),
      refusedBlobs: [...blobsOut.refused.values()],
      declined: recordsIn.declined,
      lackingBlobs: [...blobsIn.lacking],
    };
  }

  /** Waits on nothing but the store, so that frames are always being read. */
  handle(frame: TransferFrame, cost: number): void | Promise<void> {
    if (this.session.side.readOnly && WRITES.includes(frame.type)) {
      throw new OkfError("forbidden", "This remote is read-only, and takes no changes.");
    }
    if ((frame.type === "have") !== (this.#stage === "have")) throw breach(`${frame.type} came out of turn`);
    switch (frame.type) {
      case "have":
        return this.#have(frame.marks);
      case "sums":
        return this.#sums(frame.sums);
      case "ops":
        if (frame.end === "answer") return this.recordsIn.answered(frame);
        if (this.#stage === "sums") throw breach("records came before their sums");
        return this.#stage === "ops" ? this.recordsIn.take(frame, cost) : undefined;
      case "need":
        return this.recordsOut.answer(frame.ids);
      case "committed":
        return this.recordsOut.committed(frame);
      case "done":
        this.recordsOut.answered = true;
        return;
      case "need-blobs":
        return this.blobsOut.asked(frame);
      case "hurry":
        return this.blobsOut.hurry(frame.id);
      case "blob-committed":
        return this.blobsOut.committed(frame);
      case "has-blob":
        return this.blobsIn.offered(frame.id);
      default:
        return this.blobsIn.stream.take(frame, cost);
    }
  }

  close(): void {
    this.#unfollow();
    this.blobsIn.close();
  }

  async #have(marks: Marks): Promise<void> {
    const { replica, side, peer, tasks, wire, has } = this.session;
    this.#stage = has("digest") ? "sums" : "ops";
    this.recordsOut.holds(marks);
    // The client learns which blobs we lack before our delta ends, and so is synced in one round trip.
    if (side.role === "server" && !side.readOnly) await this.blobsIn.wantLacking();
    tasks.spawn(async () => {
      if (side.role === "client") {
        await tasks.until(() => this.recordsIn.pulled);
        if (peer.readOnly) return;
        await side.pulled?.(peer);
      }
      if (has("digest")) wire.post({ type: "sums", sums: await sumsFor(replica.log, marks) });
      await this.recordsOut.run();
    });
  }

  async #sums(sums: readonly Sum[]): Promise<void> {
    const { replica, side, peer, tasks, has } = this.session;
    if (!has("digest"))
      throw new OkfError("unsupported", "Sums came, and the feature digest was not agreed.");
    if (this.#stage !== "sums") throw breach("sums came out of turn");
    const writers = await disputed(replica.log, sums);
    this.#stage = writers.length === 0 ? "ops" : "forked";
    if (writers.length === 0) return;
    tasks.spawn(async () => {
      if (side.role === "client")
        await recordForks(replica, peer.writer, writers, (ids) => this.recordsIn.ask(ids));
      throw new Forked(writers);
    });
  }
}
