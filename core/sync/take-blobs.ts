import { type HashStream, hashStream } from "../../wasm/hash.ts";
import { type Bytes, toHex } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import type { BlobWriter } from "../ports.ts";
import { breach, overLimit } from "./failures.ts";
import { checksumOf, type Frame, LIST_BATCH, MAX_LIST, MIB } from "./frames.ts";
import type { Session } from "./session.ts";
import { warn } from "./warnings.ts";
import { errorFrame } from "./wire.ts";

const DEFAULT_MAX_BLOB_SIZE = 2048 * MIB;

export type BlobFrame = Frame<"blob-begin" | "chunk" | "blob-end" | "no-blob">;

interface Wanted {
  readonly maxSize: number;
  /** This exchange has the use of the blob's part. Another that wants the blob meanwhile writes elsewhere. */
  readonly ownsPart: boolean;
  /** What the part holds. */
  part?: { readonly size: number; readonly hasher: HashStream };
  /** The peer has come by it since it said that it had none. */
  offered?: boolean;
}

/** Asks for blobs and stores them as they stream in, going on from whatever an earlier transfer left. */
export class BlobTaker {
  readonly wanted = new Map<BlobId, Wanted>();
  /** Asked for in vain. */
  readonly lacking = new Set<BlobId>();
  count = 0;
  readonly #session: Session;
  readonly #maxSize: number;
  readonly #queue: { frame: BlobFrame; cost: number; checksum?: Promise<Bytes> }[] = [];
  /** There are more to ask for than may be asked at once. */
  #overflow = false;

  constructor(session: Session) {
    this.#session = session;
    this.#maxSize = session.side.maxBlobSize ?? DEFAULT_MAX_BLOB_SIZE;
  }

  /** Resolves once the peer has been asked for those that are not here. */
  async want(ids: readonly BlobId[]): Promise<void> {
    const fresh = ids.filter((id) => !this.lacking.has(id));
    const room = Math.max(0, MAX_LIST - this.wanted.size);
    this.#overflow ||= fresh.length > room;
    await this.#ask(fresh.slice(0, room), this.#maxSize);
  }

  async wantLacking(): Promise<void> {
    this.#overflow = false;
    await this.want(await this.#session.replica.log.lackingBlobs());
  }

  /** Asks for blobs ahead of all others, and resolves once each has come or cannot. */
  async fetch(ids: readonly BlobId[], maxSize = this.#maxSize): Promise<void> {
    const { wire, tasks } = this.#session;
    await this.#ask(ids, maxSize);
    if (this.wanted.size > ids.length) for (const id of ids) wire.post({ type: "hurry", id });
    await tasks.until(() => ids.every((id) => !this.wanted.has(id)));
  }

  offered(id: BlobId): void {
    const wanted = this.wanted.get(id);
    if (wanted) wanted.offered = true;
    else if (this.lacking.delete(id)) this.#session.tasks.spawn(() => this.want([id]));
  }

  take(frame: BlobFrame, cost: number): void {
    this.#session.wire.charge("blobs", cost);
    // The checksum is worked out on another thread while the chunk waits its turn.
    this.#queue.push({ frame, cost, checksum: frame.type === "chunk" ? checksumOf(frame.bytes) : undefined });
  }

  async run(): Promise<void> {
    const { tasks, wire, feed, replica, side } = this.#session;
    try {
      for (;;) {
        const frame = await this.#next();
        if (frame.type === "chunk" || frame.type === "blob-end")
          throw breach("a blob's bytes came before it began");
        const { id } = frame;
        const wanted = this.wanted.get(id);
        if (!wanted) throw breach("a blob came that was not asked for");
        const result = frame.type === "no-blob" ? "absent" : await this.#receive(frame, wanted);
        if (result === "bad-part" || (result === "absent" && wanted.offered)) {
          if (result === "bad-part") wanted.part = undefined;
          wanted.offered = false;
          this.#post([[id, wanted]]);
          continue;
        }
        if (result === "kept") {
          this.count++;
          this.lacking.delete(id);
          feed.blobCame(id);
          side.onBlob?.(id);
        } else {
          this.lacking.add(id);
        }
        // Reading the list strikes off what has come, and that commit is how other processes learn of it.
        if (this.wanted.size === 1 && this.#overflow) await this.wantLacking();
        else if (this.wanted.size === 1 && result === "kept") await replica.log.lackingBlobs();
        this.#forget(id);
        if (result !== "absent") wire.post({ type: "blob-committed", id, kept: result === "kept" });
        tasks.wake();
      }
    } catch (error) {
      tasks.end(error);
    }
  }

  /** Gives up the parts, once the exchange is over. */
  close(): void {
    for (const id of this.wanted.keys()) this.#forget(id);
  }

  #forget(id: BlobId): void {
    if (this.wanted.get(id)?.ownsPart) this.#session.feed.parts.delete(id);
    this.wanted.delete(id);
  }

  async #ask(ids: readonly BlobId[], maxSize: number): Promise<void> {
    const { replica, feed, has, tasks } = this.#session;
    const { blobs } = replica.ports;
    const requests: [BlobId, Wanted][] = [];
    for (const id of new Set(ids.toSorted())) {
      if ((await blobs.size(id)) !== undefined || this.wanted.has(id) || tasks.ending) continue;
      const wanted: Wanted = { maxSize, ownsPart: has("resume") && !feed.parts.has(id) };
      this.wanted.set(id, wanted);
      requests.push([id, wanted]);
      if (!wanted.ownsPart) continue;
      feed.parts.add(id);
      for await (const bytes of blobs.readPart(id)) {
        const { size, hasher } = wanted.part ?? { size: 0, hasher: await hashStream("blob") };
        hasher.update(bytes);
        wanted.part = { size: size + bytes.length, hasher };
      }
    }
    for (let start = 0; start < requests.length; start += LIST_BATCH) {
      this.#post(requests.slice(start, start + LIST_BATCH));
    }
    tasks.wake();
  }

  #post(requests: readonly [BlobId, Wanted][]): void {
    const blobs = requests.map(([id, { part }]) => ({ id, offset: part?.size ?? 0 }));
    this.#session.wire.post({ type: "need-blobs", maxSize: requests[0]?.[1].maxSize ?? 0, blobs });
  }

  /** Goes on giving the frames that came before a cut, so that they end up in the part. */
  async #next(): Promise<BlobFrame> {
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

  async #receive({ id, size, offset }: Frame<"blob-begin">, { part, ownsPart, maxSize }: Wanted) {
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
    const writer: BlobWriter = await blobs.write(ownsPart ? id : undefined);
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
      const frame = await this.#next();
      if (frame.type === "blob-end" && frame.id === id && left === 0) return;
      if (frame.type !== "chunk" || frame.bytes.length > left)
        throw breach("a blob is not of the size announced");
      left -= frame.bytes.length;
      await write(frame.bytes);
    }
  }
}
