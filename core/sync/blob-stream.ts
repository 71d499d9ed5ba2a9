import { type HashStream, hashStream } from "../../wasm/hash.ts";
import { type Bytes, toHex } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import { breach, overLimit } from "./failures.ts";
import { checksumOf, type Frame } from "./frames.ts";
import type { Session } from "./session.ts";
import { warn } from "./warnings.ts";
import { errorFrame } from "./wire.ts";

export type BlobFrame = Frame<"blob-begin" | "chunk" | "blob-end" | "no-blob">;

/** The terms on which a blob was asked for. */
export interface Ask {
  readonly maxSize: number;
  /** This exchange has the use of the blob's part. Another that wants the blob meanwhile writes elsewhere. */
  readonly ownsPart: boolean;
  /** What the part holds. */
  part?: { readonly size: number; readonly hasher: HashStream };
}

/** Takes the blob lane's frames off the wire, and puts each blob's bytes in the store as they come. */
export class BlobStream {
  readonly #session: Session;
  readonly #queue: { frame: BlobFrame; cost: number; checksum?: Promise<Bytes> }[] = [];

  constructor(session: Session) {
    this.#session = session;
  }

  take(frame: BlobFrame, cost: number): void {
    this.#session.wire.charge("blobs", cost);
    // The checksum is worked out on another thread while the chunk waits its turn.
    this.#queue.push({ frame, cost, checksum: frame.type === "chunk" ? checksumOf(frame.bytes) : undefined });
  }

  /** Goes on giving the frames that came before a cut, so that they end up in the part. */
  async next(): Promise<BlobFrame> {
    for (;;) {
      const next = this.#queue.shift();
      if (!next) {
        await this.#session.tasks.until(() => this.#queue.length > 0);
        continue;
      }
      const { frame, cost, checksum } = next;
      this.#session.wire.release("blobs", cost);
      if (frame.type === "chunk" && checksum && toHex(await checksum) !== toHex(frame.checksum)) {
        throw new OkfError(
          "corrupt",
          "An attachment was damaged on its way. Try again, and check the network.",
        );
      }
      return frame;
    }
  }

  /** Reads to the blob's end, and says what became of it. */
  async receive({ id, size, offset }: Frame<"blob-begin">, { part, ownsPart, maxSize }: Ask) {
    const { replica, wire, peer } = this.#session;
    const { blobs } = replica.ports;
    const kept = part && part.size <= size ? part : undefined;
    if (offset !== (kept?.size ?? 0)) throw breach("a blob began at the wrong offset");
    if (size > maxSize) {
      wire.post(errorFrame(overLimit(`The size of blob ${id}`, size, maxSize), false));
      await this.#chunks(id, size - offset, () => Promise.resolve());
      return "refused";
    }
    if (part && !kept) await (await blobs.write(id)).discard();

    const hasher = kept?.hasher ?? (await hashStream("blob"));
    const writer = await blobs.write(ownsPart ? id : undefined);
    try {
      await this.#chunks(id, size - offset, async (bytes) => {
        const written = writer.write(bytes);
        hasher.update(bytes);
        await written;
      });
    } catch (error) {
      const isDamaged = error instanceof OkfError && (error.code === "corrupt" || error.code === "protocol");
      await (isDamaged ? writer.discard() : writer.pause());
      throw error;
    }
    if (hasher.digest() === id) {
      await writer.keep(id);
      return "kept";
    }
    await writer.discard();
    // The part may have come from somebody else, so only a whole transfer is held against this peer.
    if (offset > 0) return "bad-part";
    await warn(replica, [{ kind: "corrupt-blob", subject: id, peer: peer.writer }]);
    return "refused";
  }

  async #chunks(id: BlobId, size: number, write: (bytes: Bytes) => Promise<void>): Promise<void> {
    for (let left = size; ;) {
      const frame = await this.next();
      if (frame.type === "blob-end" && frame.id === id && left === 0) return;
      if (frame.type !== "chunk" || frame.bytes.length > left)
        throw breach("a blob is not of the size announced");
      left -= frame.bytes.length;
      await write(frame.bytes);
    }
  }
}
