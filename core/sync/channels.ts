/**
 * Many byte streams over one, as between a hub and the process that serves a vault. A frame is a type (1 byte), a
 * channel (4) and a length (4), then that many bytes.
 */
import { type Bytes, concat } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { ByteStream } from "../ports.ts";

/** How many bytes a channel may send that its peer has not yet used. So a slow reader stops only its own sender. */
export const WINDOW_BYTES = 256 * 1024;

const HEADER_BYTES = 9;
/** Pieces of this size are not worth copying to save a call. */
const BULK_BYTES = 16 * 1024;
const [OPEN, DATA, CREDIT, CLOSE] = [1, 2, 3, 4];
const NOTHING = new Uint8Array();

type Emit = (type: number, payload: Bytes) => void;

/** Only one of the two ends opens channels. */
export class Channels {
  readonly #carrier: ByteStream;
  readonly #open = new Map<number, Channel>();
  #lastId = 0;
  #ended = false;

  constructor(carrier: ByteStream) {
    this.#carrier = carrier;
  }

  /** The other end gets `greeting` with the channel. */
  open(greeting: Bytes): ByteStream {
    const id = (this.#lastId = (this.#lastId + 1) >>> 0);
    this.#emit(OPEN, id, greeting);
    const channel = this.#add(id);
    if (this.#ended) channel.end();
    return channel;
  }

  /** Reads the carrier until it ends, and then ends every channel. */
  async run(accept?: (stream: ByteStream, greeting: Bytes) => void): Promise<void> {
    let unread: Bytes = NOTHING;
    // Data is passed on as it comes, so that a large frame is never put together.
    let flowing = { id: 0, left: 0 };
    try {
      for await (const chunk of this.#carrier.incoming) {
        unread = unread.length > 0 ? concat([unread, chunk]) : chunk;
        while (unread.length >= (flowing.left > 0 ? 1 : HEADER_BYTES)) {
          if (flowing.left > 0) {
            const piece = unread.subarray(0, flowing.left);
            // A few bytes waiting for a slow reader must not pin everybody's.
            this.#open.get(flowing.id)?.take(DATA, piece.length < BULK_BYTES ? new Uint8Array(piece) : piece);
            flowing.left -= piece.length;
            unread = unread.subarray(piece.length);
            continue;
          }
          const { type, id, length } = headerOf(unread);
          const end = HEADER_BYTES + (type === DATA ? 0 : length);
          if (end > unread.length) break;
          if (type === DATA) flowing = { id, left: length };
          else if (type === OPEN) accept?.(this.#add(id), new Uint8Array(unread.subarray(HEADER_BYTES, end)));
          else this.#open.get(id)?.take(type, new Uint8Array(unread.subarray(HEADER_BYTES, end)));
          unread = unread.subarray(end);
        }
      }
    } finally {
      this.#ended = true;
      for (const channel of this.#open.values()) channel.end();
    }
  }

  #add(id: number): Channel {
    const channel = new Channel(
      (type, payload) => this.#emit(type, id, payload),
      () => this.#open.delete(id),
    );
    this.#open.set(id, channel);
    return channel;
  }

  /** The windows bound what the carrier has to queue, and its failure ends `run`. */
  #emit(type: number, id: number, payload: Bytes): void {
    if (this.#ended) return;
    const header = Uint8Array.of(type, ...bigEndian(id), ...bigEndian(payload.length));
    const parts = payload.length < BULK_BYTES ? [concat([header, payload])] : [header, payload];
    for (const part of parts) this.#carrier.send(part).catch(() => undefined);
  }
}

function headerOf(bytes: Bytes): { type: number; id: number; length: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, HEADER_BYTES);
  const [type, id, length] = [view.getUint8(0), view.getUint32(1), view.getUint32(5)];
  if (type >= OPEN && type <= CLOSE && length <= WINDOW_BYTES) return { type, id, length };
  throw new OkfError("protocol", "Something else is writing between the hub and its vault's process.");
}

const bigEndian = (number: number) => [number >>> 24, number >>> 16, number >>> 8, number] as const;

class Channel implements ByteStream {
  readonly incoming = this.#read();
  readonly #emit: Emit;
  readonly #forget: () => void;
  readonly #received: Bytes[] = [];
  readonly #unsent: { bytes: Bytes; sent: () => void; failed: (error: Error) => void }[] = [];
  #credit = WINDOW_BYTES;
  #state: "open" | "closing" | "ended" = "open";
  #wake?: () => void;

  constructor(emit: Emit, forget: () => void) {
    this.#emit = emit;
    this.#forget = forget;
  }

  send(bytes: Bytes): Promise<void> {
    if (this.#state !== "open") return Promise.reject(closed());
    return new Promise((sent, failed) => {
      this.#unsent.push({ bytes, sent, failed });
      this.#flush();
    });
  }

  close(): void {
    if (this.#state === "open") this.#state = "closing";
    this.#flush();
    this.#wake?.();
  }

  take(type: number, payload: Bytes): void {
    if (type === CLOSE) return this.end();
    if (type === DATA) {
      this.#received.push(payload);
      return this.#wake?.();
    }
    this.#credit += new DataView(payload.buffer).getUint32(0);
    this.#flush();
  }

  /** What was received can still be read. */
  end(): void {
    this.#state = "ended";
    this.#forget();
    for (const { failed } of this.#unsent.splice(0)) failed(closed());
    this.#wake?.();
  }

  #flush(): void {
    for (let next = this.#unsent[0]; next && this.#credit > 0; next = this.#unsent[0]) {
      const piece = next.bytes.subarray(0, this.#credit);
      this.#emit(DATA, piece);
      this.#credit -= piece.length;
      next.bytes = next.bytes.subarray(piece.length);
      if (next.bytes.length === 0) this.#unsent.shift()?.sent();
    }
    if (this.#state !== "closing" || this.#unsent.length > 0) return;
    this.#emit(CLOSE, NOTHING);
    this.end();
  }

  async *#read(): AsyncGenerator<Bytes> {
    for (let used = 0; this.#state === "open" || this.#received.length > 0;) {
      const bulk = this.#received.findIndex(({ length }) => length >= BULK_BYTES);
      const [first, ...more] = this.#received.splice(0, bulk < 0 ? Infinity : Math.max(bulk, 1));
      if (!first) {
        await new Promise<void>((wake) => (this.#wake = wake));
        continue;
      }
      const bytes = more.length > 0 ? concat([first, ...more]) : first;
      yield bytes;
      used += bytes.length;
      if (used < WINDOW_BYTES / 4) continue;
      this.#emit(CREDIT, Uint8Array.from(bigEndian(used)));
      used = 0;
    }
  }
}

const closed = () => new OkfError("io", "The connection is closed.");
