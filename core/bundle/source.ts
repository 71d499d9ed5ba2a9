import type { Bytes } from "../bytes.ts";
import type { Chunks } from "../log/blobs.ts";

/** A file in a folder, in a zip or dropped on the app. */
export interface SourceFile {
  /** From the source's root, with `/` between its parts. */
  readonly path: string;
  readonly size: number;
  /** May be called more than once. */
  read(): Chunks;
  /** A quicker way to the `blob` hash of its bytes, where the platform has one. */
  digest?(bytes: Bytes): string;
}

/** Something to tell about one file, or one folder if the path ends in `/`. */
export interface Remark {
  readonly path: string;
  readonly line?: number;
  readonly message: string;
}

export interface Source {
  readonly files: readonly SourceFile[];
  /** What was passed over on purpose. */
  readonly skipped?: readonly Remark[];
  /** What could not be read. */
  readonly failed?: readonly Remark[];
}

/** Not every browser can iterate a stream. */
export async function* chunksOf(stream: ReadableStream<Bytes>): AsyncIterable<Bytes> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** Up to this size, one call reads a file sooner than a stream opens it. */
export const SMALL_BYTES = 1024 * 1024;

export const sourceOf = (path: string, blob: Blob): SourceFile => ({
  path,
  size: blob.size,
  async *read() {
    if (blob.size > SMALL_BYTES) yield* chunksOf(blob.stream());
    else yield new Uint8Array(await blob.arrayBuffer());
  },
});
