import { hashStream } from "../../wasm/hash.ts";
import type { BlobId } from "../ids.ts";
import { type Ask, BlobStream } from "./blob-stream.ts";
import { breach } from "./failures.ts";
import { LIST_BATCH, MAX_LIST, MIB } from "./frames.ts";
import type { Session } from "./session.ts";

const DEFAULT_MAX_BLOB_SIZE = 2048 * MIB;

interface Wanted extends Ask {
  /** The peer has come by it since it said that it had none. */
  offered?: boolean;
}

/** Decides which blobs to ask for, going on from whatever an earlier transfer left. */
export class BlobTaker {
  readonly wanted = new Map<BlobId, Wanted>();
  /** Asked for in vain. */
  readonly lacking = new Set<BlobId>();
  readonly stream: BlobStream;
  count = 0;
  readonly #session: Session;
  readonly #maxSize: number;

  /** There are more to ask for than may be asked at once. */
  #overflow = false;

  constructor(session: Session) {
    this.#session = session;
    this.stream = new BlobStream(session);
    this.#maxSize = session.side.maxBlobSize ?? DEFAULT_MAX_BLOB_SIZE;
  }

  /** Resolves once the peer has been asked for those that are not here. */
  async want(ids: readonly BlobId[]): Promise<void> {
    const room = Math.max(0, MAX_LIST - this.wanted.size);
    this.#overflow ||= ids.length > room;
    await this.#ask(ids.slice(0, room), this.#maxSize);
  }

  async wantLacking(): Promise<void> {
    this.#overflow = false;
    const all = await this.#session.replica.log.lackingBlobs();
    await this.want(all.filter((id) => !this.lacking.has(id)));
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

  async run(): Promise<void> {
    for (;;) {
      const frame = await this.stream.next();
      if (frame.type === "chunk" || frame.type === "blob-end")
        throw breach("a blob's bytes came before it began");
      const wanted = this.wanted.get(frame.id);
      if (!wanted) throw breach("a blob came that was not asked for");
      const result = frame.type === "no-blob" ? "absent" : await this.stream.receive(frame, wanted);
      if (result === "bad-part") wanted.part = undefined;
      if (result === "bad-part" || (result === "absent" && wanted.offered)) {
        wanted.offered = false;
        this.#post([[frame.id, wanted]]);
      } else {
        await this.#settle(frame.id, result);
      }
    }
  }

  /** Gives up the parts, once the exchange is over. */
  close(): void {
    for (const id of this.wanted.keys()) this.#forget(id);
  }

  async #settle(id: BlobId, result: "kept" | "refused" | "absent"): Promise<void> {
    const { tasks, wire, feed, replica, side } = this.#session;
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
    else if (this.wanted.size === 1 && this.count > 0) await replica.log.lackingBlobs();
    this.#forget(id);
    if (result !== "absent") wire.post({ type: "blob-committed", id, kept: result === "kept" });
    tasks.wake();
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
}
