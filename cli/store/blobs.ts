import { createReadStream, existsSync, renameSync, statSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { type BlobId, isBlobId } from "../../core/ids.ts";
import type { BlobStore, BlobWriter } from "../../core/ports.ts";
import { ifPresent } from "../system-error.ts";
import { randomName, syncDirectory } from "./durable.ts";

const CHUNK_BYTES = 256 * 1024;

/** A file's bytes from an offset on, a chunk at a time. */
export async function* readChunks(path: string, start = 0): AsyncIterable<Bytes> {
  for await (const chunk of createReadStream(path, { start, highWaterMark: CHUNK_BYTES })) {
    const { buffer, byteOffset, length } = chunk as Bytes;
    yield new Uint8Array(buffer, byteOffset, length);
  }
}

/** One file for each blob, named by its id. Those on their way in are in `incoming/`. */
export class FileBlobs implements BlobStore {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- one stat is quicker than a trip to a thread
  async size(id: BlobId): Promise<number | undefined> {
    return statSync(this.#path(id), { throwIfNoEntry: false })?.size;
  }

  async *read(id: BlobId, offset = 0): AsyncIterable<Bytes> {
    if (!existsSync(this.#path(id))) {
      throw new OkfError("not-found", `Blob ${id} is not here yet. Sync to fetch it.`);
    }
    yield* readChunks(this.#path(id), offset);
  }

  async *readPart(id: BlobId): AsyncIterable<Bytes> {
    if (existsSync(this.#partPath(id))) yield* readChunks(this.#partPath(id));
  }

  async write(part?: BlobId): Promise<BlobWriter> {
    // Each writer has a file to itself, so that two transfers of one blob cannot interleave their bytes.
    const path = join(this.#dir, "incoming", randomName());
    const partPath = part && this.#partPath(part);
    const made = await mkdir(dirname(path), { recursive: true });
    if (made) syncDirectory(dirname(made));
    if (partPath) ifPresent(() => renameSync(partPath, path));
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
        await rename(path, this.#path(id));
        syncDirectory(this.#dir);
      },
      pause: async () => {
        if (!partPath) return discard();
        await file.close();
        await rename(path, partPath);
      },
      discard,
    };
  }

  #path(id: string, folder = ""): string {
    if (!isBlobId(id)) throw new OkfError("bad-blob-id", `${JSON.stringify(id)} is not a blob id.`);
    return join(this.#dir, folder, id);
  }

  #partPath(id: BlobId): string {
    return this.#path(id, "incoming");
  }
}
