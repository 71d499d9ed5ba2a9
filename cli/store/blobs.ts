import { createReadStream, existsSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { type BlobId, isBlobId } from "../../core/ids.ts";
import type { BlobStore, BlobWriter } from "../../core/ports.ts";
import { syncDirectory } from "./durable.ts";
import { Parts } from "./parts.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file's bytes from an offset on, a chunk at a time. */
export async function* readChunks(path: string, start = 0): AsyncIterable<Bytes> {
  for await (const chunk of createReadStream(path, { start, highWaterMark: CHUNK_BYTES })) {
    const { buffer, byteOffset, length } = chunk as Bytes;
    yield new Uint8Array(buffer, byteOffset, length);
  }
}

function checked(id: string): BlobId {
  if (!isBlobId(id)) throw new OkfError("bad-blob-id", `${JSON.stringify(id)} is not a blob id.`);
  return id;
}

/** One file for each blob, named by its id. Those on their way in are in `incoming/`. */
export class FileBlobs implements BlobStore {
  readonly #dir: string;
  readonly #parts: Parts;

  constructor(dir: string) {
    this.#dir = dir;
    this.#parts = new Parts(dir);
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- one stat is quicker than a trip to a thread
  async size(id: BlobId): Promise<number | undefined> {
    return statSync(this.pathOf(id), { throwIfNoEntry: false })?.size;
  }

  async *read(id: BlobId, offset = 0): AsyncIterable<Bytes> {
    if (!existsSync(this.pathOf(id))) {
      throw new OkfError("not-found", `Blob ${id} is not here yet. Sync to fetch it.`);
    }
    yield* readChunks(this.pathOf(id), offset);
  }

  async *readPart(id: BlobId): AsyncIterable<Bytes> {
    const path = this.#parts.claim(checked(id));
    if (path) yield* readChunks(path);
  }

  async write(part?: BlobId): Promise<BlobWriter> {
    const path = this.#parts.begin(part && checked(part));
    const file = await open(path, "a");
    const discard = async () => {
      await file.close();
      await rm(path, { force: true });
    };
    return {
      write: (chunk) => file.appendFile(chunk),
      keep: async (id) => {
        await file.datasync();
        await file.close();
        await rename(path, this.pathOf(id));
        syncDirectory(this.#dir);
      },
      pause: async () => {
        if (!part) return discard();
        await file.close();
        this.#parts.leave(path, part);
      },
      discard,
    };
  }

  pathOf(id: BlobId): string {
    return join(this.#dir, checked(id));
  }
}
