import { type Bytes, concat } from "../bytes.ts";
import { messageOf, OkfError } from "../errors.ts";
import type { ByteStream } from "../ports.ts";
import { encodeFrame, LENGTH_BYTES } from "./encode.ts";
import { breach, Disconnected, overLimit } from "./failures.ts";
import { type Frame, KIB, type Lane, type Limits, MIB } from "./frames.ts";
import { FrameReader, PREAMBLE } from "./framing.ts";
import type { Tasks } from "./tasks.ts";

/** The credit that each lane starts with, and so the most that a receiver must hold for it. */
const LANE_CREDIT = 16 * MIB;
const REPAY_AT = 2 * MIB;
/** A peer that keeps asking and never reads the answers is cut off here. */
const MAX_UNREAD = 8 * MIB;

/** What a frame takes of its lane's credit. The surcharge bounds a queue of tiny frames too. */
const costOf = (length: number): number => length + KIB;

/**
 * Frames over a byte stream. Bulk frames need credit from the receiver, so the receiver can always read on: a
 * short frame is never stuck behind a slow disk, and a transport with no backpressure is safe.
 */
export class Wire {
  readonly #stream: ByteStream;
  readonly #tasks: Tasks;
  readonly #credit = { ops: LANE_CREDIT, blobs: LANE_CREDIT };
  /** What the peer has spent and not been repaid, and how much of that we no longer hold. */
  readonly #spent = { ops: 0, blobs: 0 };
  readonly #released = { ops: 0, blobs: 0 };
  #unread = 0;
  /** The peer's limit. */
  maxFrame = Infinity;

  constructor(stream: ByteStream, tasks: Tasks) {
    this.#stream = stream;
    this.#tasks = tasks;
  }

  open(...frames: readonly Frame[]): void {
    this.#write(concat([PREAMBLE, ...frames.map(encodeFrame)]));
  }

  /** Sends a frame that needs no credit, without waiting. */
  post(frame: Frame): void {
    const bytes = encodeFrame(frame);
    const length = bytes.length - LENGTH_BYTES;
    if (length > this.maxFrame) this.#tasks.end(overLimit(`A ${frame.type} frame`, length, this.maxFrame));
    if (this.#unread > MAX_UNREAD) this.#tasks.end(overLimit("What is unread", this.#unread, MAX_UNREAD));
    if (!this.#tasks.ending) this.#write(bytes);
  }

  /** Sends an encoded frame when its lane has the credit, and resolves when the stream can take more. */
  async send(lane: Lane, bytes: Bytes): Promise<void> {
    const cost = costOf(bytes.length - LENGTH_BYTES);
    if (this.#credit[lane] < cost) await this.#tasks.until(() => this.#credit[lane] >= cost);
    if (this.#tasks.ending) throw this.#tasks.ending;
    this.#credit[lane] -= cost;
    let flushed = false;
    this.#write(bytes, () => {
      flushed = true;
      this.#tasks.wake();
    });
    await this.#tasks.until(() => flushed);
  }

  grant({ lane, bytes }: Frame<"credit">): void {
    this.#credit[lane] += bytes;
    if (this.#credit[lane] > LANE_CREDIT) throw breach("more credit came back than was spent");
  }

  /** Counts a bulk frame that has come. `release` it once it is no longer held. */
  charge(lane: Lane, cost: number): void {
    this.#spent[lane] += cost;
    if (this.#spent[lane] > LANE_CREDIT) throw overLimit("What is in flight", this.#spent[lane], LANE_CREDIT);
  }

  release(lane: Lane, cost: number): void {
    const bytes = (this.#released[lane] += cost);
    if (bytes < REPAY_AT) return;
    this.#spent[lane] -= bytes;
    this.#released[lane] = 0;
    this.post({ type: "credit", lane, bytes });
  }

  /** Hands over each frame in turn until the tasks end, and ends them if the stream does. Never rejects. */
  async listen(limits: Limits, handle: (frame: Frame, cost: number) => void | Promise<void>): Promise<void> {
    const reader = new FrameReader(limits);
    const hasEnded = () => this.#tasks.ending !== undefined;
    const handleAll = async (bytes: Bytes) => {
      for (const [frame, length] of reader.read(bytes)) {
        await handle(frame, costOf(length));
        this.#tasks.wake();
        if (hasEnded()) return;
      }
    };
    try {
      for await (const bytes of this.#incoming()) {
        if (hasEnded()) return;
        // Leaving the loop may destroy the stream, and the peer has yet to be told why.
        await handleAll(bytes).catch((error: unknown) => this.#tasks.end(error));
      }
      throw new Disconnected("io", "The connection closed before the sync had finished. Try again.");
    } catch (error) {
      this.#tasks.end(error);
    }
  }

  close(last?: Frame): void {
    if (last) this.#write(encodeFrame(last));
    this.#stream.close();
  }

  async *#incoming(): AsyncIterable<Bytes> {
    try {
      yield* this.#stream.incoming;
    } catch (error) {
      throw Disconnected.from(error);
    }
  }

  /** A failed write ends nothing: the peer may have closed after an error frame, which we have yet to read. */
  #write(bytes: Bytes, flushed?: () => void): void {
    const cost = costOf(bytes.length);
    this.#unread += cost;
    this.#stream.send(bytes).then(
      () => {
        this.#unread -= cost;
        flushed?.();
      },
      () => undefined,
    );
  }
}

export const errorFrame = (error: unknown, fatal = true): Frame<"error"> => ({
  type: "error",
  code: error instanceof OkfError ? error.code : "io",
  message: messageOf(error),
  fatal,
});
