import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InvalidArgumentError } from "commander";
import { OkfError } from "../../core/errors.ts";
import type { BlobStore } from "../../core/ports.ts";
import { ifPresent } from "../system-error.ts";

export const DEFAULT_VAULT_BYTES = 32 * 2 ** 30;

/** How stale the count of the blobs may be when the vault looks full. */
const RECOUNT_MS = 10_000;

const sizeOf = (path: string) => ifPresent(() => statSync(path).size) ?? 0;

export function bytesIn(dir: string): number {
  const entries = ifPresent(() => readdirSync(dir, { recursive: true, withFileTypes: true })) ?? [];
  return entries.reduce(
    (sum, entry) => sum + (entry.isFile() ? sizeOf(join(entry.parentPath, entry.name)) : 0),
    0,
  );
}

/** Holds a vault's store and blobs to a size. It is passed by at most one commit or one chunk. */
export class Quota {
  readonly #storeFile: string;
  readonly #blobsDir: string;
  readonly #limit: number;
  #blobs?: { bytes: number; readonly counted: number };

  constructor(generationDir: string, stateDir: string, limit: number) {
    this.#storeFile = join(generationDir, "store", "data.mdb");
    this.#blobsDir = join(stateDir, "blobs");
    this.#limit = limit;
  }

  readonly assertRoom = (more = 0): void => {
    const stored = sizeOf(this.#storeFile) + more;
    const fits = ({ bytes }: { bytes: number }) => stored + bytes <= this.#limit;
    if (!this.#blobs || (!fits(this.#blobs) && Date.now() - this.#blobs.counted > RECOUNT_MS)) {
      this.#blobs = { bytes: bytesIn(this.#blobsDir), counted: Date.now() };
    }
    if (!fits(this.#blobs)) {
      const advice = "Compact it, or ask the hub's operator to raise --max-vault-size.";
      throw new OkfError(
        "limit",
        `The vault is at this hub's limit of ${this.#limit / 2 ** 20} MiB. ${advice}`,
      );
    }
    this.#blobs.bytes += more;
  };

  guard(blobs: BlobStore): BlobStore {
    return {
      size: (id) => blobs.size(id),
      read: (id, offset) => blobs.read(id, offset),
      readPart: (id) => blobs.readPart(id),
      write: async (part) => {
        const writer = await blobs.write(part);
        return {
          write: async (chunk) => {
            this.assertRoom(chunk.length);
            await writer.write(chunk);
          },
          keep: (id) => writer.keep(id),
          pause: () => writer.pause(),
          discard: () => writer.discard(),
        };
      },
    };
  }
}

/** A size on the command line: bytes, or a number of K, M, G or T, in powers of 1,024. */
export function byteCount(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:([KMGT])(?:i?B)?)?$/i.exec(text) ?? [];
  if (count === undefined) throw new InvalidArgumentError("Give a size, as in 500M or 2G.");
  return Math.floor(Number(count) * 1024 ** ["", "K", "M", "G", "T"].indexOf(unit.toUpperCase()));
}
