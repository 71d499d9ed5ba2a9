import type { BlobId } from "../ids.ts";
import { encodeFrame } from "./encode.ts";
import { overLimit } from "./failures.ts";
import { checksumOf, type Frame, MAX_LIST } from "./frames.ts";
import type { RefusedBlob } from "./options.ts";
import type { Session } from "./session.ts";

interface Request {
  readonly offset: number;
  readonly maxSize: number;
}

/** Streams the blobs that the peer asks for, one at a time, and keeps account of those it has yet to keep. */
export class BlobSender {
  /** Asked for, and neither durable there nor given up. */
  readonly owed = new Set<BlobId>();
  /** Asked for and not here. The peer is told if one comes. */
  readonly missed = new Set<BlobId>();
  readonly refused = new Map<BlobId, RefusedBlob>();
  count = 0;
  readonly #session: Session;
  readonly #queue = new Map<BlobId, Request>();
  readonly #urgent = new Set<BlobId>();

  constructor(session: Session) {
    this.#session = session;
  }

  asked({ blobs, maxSize }: Frame<"need-blobs">): void {
    for (const { id, offset } of blobs) {
      this.#queue.set(id, { offset, maxSize });
      this.owed.add(id);
    }
    if (this.owed.size > 2 * MAX_LIST)
      throw overLimit("The number of blobs asked for", this.owed.size, 2 * MAX_LIST);
  }

  hurry(id: BlobId): void {
    if (this.#queue.has(id)) this.#urgent.add(id);
  }

  committed({ id, kept }: Frame<"blob-committed">): void {
    if (!this.owed.delete(id)) return;
    if (kept) this.count++;
    else this.refused.set(id, { id, reason: "corrupt" });
  }

  async run(): Promise<void> {
    const { tasks } = this.#session;
    for (;;) {
      await tasks.until(() => this.#queue.size > 0);
      // One iterator for the whole queue, since finding the first entry of a map that shrinks is not cheap.
      for (const next of this.#queue.keys()) {
        for (const id of this.#urgent) await this.#send(id);
        await this.#send(next);
      }
    }
  }

  async #send(id: BlobId): Promise<void> {
    const { replica, wire, limits, tasks } = this.#session;
    const request = this.#queue.get(id);
    this.#queue.delete(id);
    this.#urgent.delete(id);
    if (!request) return;
    const send = (frame: Frame) => wire.send("blobs", encodeFrame(frame));

    if (this.missed.size < MAX_LIST) this.missed.add(id);
    const size = await replica.ports.blobs.size(id);
    if (size !== undefined) this.missed.delete(id);
    if (size === undefined || size > request.maxSize) {
      if (size !== undefined) this.refused.set(id, { id, reason: "too-large", size, limit: request.maxSize });
      await send({ type: "no-blob", id });
      this.owed.delete(id);
      tasks.wake();
      return;
    }
    // A part that is longer than the blob is no part of it.
    const offset = request.offset > size ? 0 : request.offset;
    await send({ type: "blob-begin", id, size, offset });
    for await (const piece of replica.ports.blobs.read(id, offset)) {
      const chunks = Array.from({ length: Math.ceil(piece.length / limits.chunk) }, (_, index) =>
        piece.subarray(index * limits.chunk, (index + 1) * limits.chunk),
      );
      for (const bytes of chunks) await send({ type: "chunk", bytes, checksum: await checksumOf(bytes) });
    }
    await send({ type: "blob-end", id });
  }
}
