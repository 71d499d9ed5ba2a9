import type { Bytes } from "../bytes.ts";
import type { ByteStream } from "../ports.ts";

/** One direction of a pipe. A write resolves when it has been read. */
class Channel implements AsyncIterable<Bytes> {
  readonly #queue: { bytes: Bytes; taken: () => void }[] = [];
  #closed = false;
  #wake?: () => void;

  write(bytes: Bytes): Promise<void> {
    if (this.#closed) return Promise.reject(new Error("The pipe is closed."));
    return new Promise((taken) => {
      this.#queue.push({ bytes, taken });
      this.#wake?.();
    });
  }

  close(): void {
    this.#closed = true;
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Bytes> {
    while (!this.#closed || this.#queue.length > 0) {
      const next = this.#queue.shift();
      next?.taken();
      if (next) yield next.bytes;
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }
}

/** Two ends of a connection inside one process. */
export function pipe(): [ByteStream, ByteStream] {
  const [there, back] = [new Channel(), new Channel()];
  const close = () => [there, back].forEach((channel) => channel.close());
  return [
    { incoming: back, send: (bytes) => there.write(bytes), close },
    { incoming: there, send: (bytes) => back.write(bytes), close },
  ];
}
