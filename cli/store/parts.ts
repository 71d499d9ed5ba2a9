import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BlobId, isBlobId } from "../../core/ids.ts";
import { isRunning } from "../processes.ts";
import { ifPresent } from "../system-error.ts";
import { randomName, syncDirectory } from "./durable.ts";

const TIDY_EVERY_MILLISECONDS = 60_000;
const KEEP_MILLISECONDS = 7 * 24 * 60 * 60_000;

/**
 * The files of blobs on their way in. `<id>` is a part that anybody may go on with. Reading it renames it to
 * `<id>.<pid>`, so that no other process can change it between being hashed and being appended to. Each writer
 * then has a file to itself, `<id>.<pid>.<random>`.
 */
export class Parts {
  readonly #dir: string;
  /** Those that have been read, or found missing, and not written to since. */
  readonly #claimed = new Set<BlobId>();
  #tidied = 0;

  constructor(blobsDir: string) {
    this.#dir = join(blobsDir, "incoming");
  }

  /** Where a blob's part is, if it has one. */
  claim(id: BlobId): string | undefined {
    this.#tidy();
    ifPresent(() => renameSync(join(this.#dir, id), this.#own(id)));
    this.#claimed.add(id);
    return existsSync(this.#own(id)) ? this.#own(id) : undefined;
  }

  /** A path for one writer. With an id, the part is there. */
  begin(id?: BlobId): string {
    const path = `${this.#own(id ?? "whole")}.${randomName()}`;
    const made = mkdirSync(this.#dir, { recursive: true });
    if (made) syncDirectory(dirname(made));
    if (!id) return path;
    if (!this.#claimed.has(id)) this.claim(id);
    this.#claimed.delete(id);
    ifPresent(() => renameSync(this.#own(id), path));
    return path;
  }

  leave(path: string, id: BlobId): void {
    renameSync(path, join(this.#dir, id));
    this.#claimed.delete(id);
  }

  #own(name: string): string {
    return join(this.#dir, `${name}.${process.pid}`);
  }

  /** What a killed process left becomes a part again. Parts go after a week, or once their blob is here. */
  #tidy(): void {
    if (Date.now() - this.#tidied < TIDY_EVERY_MILLISECONDS) return;
    this.#tidied = Date.now();
    for (const name of ifPresent(() => readdirSync(this.#dir)) ?? []) {
      const [id = "", pid] = name.split(".");
      const path = join(this.#dir, name);
      const isOld =
        Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEEP_MILLISECONDS;
      if (isRunning(Number(pid))) continue;
      if (isOld || !isBlobId(id) || existsSync(join(this.#dir, "..", id))) rmSync(path, { force: true });
      else if (pid !== undefined) ifPresent(() => renameSync(path, join(this.#dir, id)));
    }
  }
}
