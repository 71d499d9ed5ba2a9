import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OnProgress } from "../../core/bundle/files.ts";
import { OkfError } from "../../core/errors.ts";
import type { Replica } from "../../core/replica.ts";
import { PAYLOAD_FORMAT } from "../../core/vault/payload.ts";
import { isLocked } from "../../core/view/attachments.ts";
import { isSuperseded } from "../replica/generations.ts";
import { type Home, requireFolder } from "../replica/home.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { locked } from "./lock.ts";
import { Manifest, readSummary, type Summary } from "./manifest.ts";
import type { Pass } from "./pass.ts";
import type { IngestOptions, IngestReport, MaterializeOptions, MaterializeReport } from "./reports.ts";
import { type Survey, survey } from "./survey.ts";

/** A replica's files on disk. Several processes may work on one folder: they take turns. */
export class WorkingFolder {
  readonly #replica: Replica;
  readonly #home: Home;
  readonly #store: LmdbStore;
  #manifest?: Manifest;

  constructor(replica: Replica, home: Home) {
    requireFolder(home);
    [this.#replica, this.#home] = [replica, home];
    this.#store = new LmdbStore(join(home.state, "manifest"));
  }

  /** Takes in what was done to the files. A replica that holds no vault yet takes in nothing. */
  ingest(options: IngestOptions = {}, onProgress?: OnProgress): Promise<IngestReport> {
    return this.#locked(async () => {
      const began = Date.now();
      const found = await this.#survey(this.#replica.vault ? options.names : []);
      const [pending, skipped] = [[...found.failed], [...found.skipped]];
      const report = { changes: [], waiting: [], pending, warnings: [], skipped, deferred: [] };
      if (found.touched.length + found.missing.length === 0) return report;
      const obstacle = this.#obstacle();
      if (obstacle)
        return {
          ...report,
          pending: [
            ...pending,
            { path: this.#home.dir, message: `Its changes stay in their files. ${obstacle}` },
          ],
        };
      const { Ingest } = await import("./ingest.ts");
      await new Ingest(await this.#pass(onProgress), options, report, began).run(found);
      return report;
    });
  }

  /** Writes out what has changed in the vault. */
  materialize(options: MaterializeOptions = {}, onProgress?: OnProgress): Promise<MaterializeReport> {
    return this.#locked(async () => {
      if (await this.#isCurrent(options))
        return { written: [], removed: [], pending: [], awaited: [], failed: [] };
      return (await import("./materialize.ts")).materialize(await this.#pass(onProgress), options);
    });
  }

  /** The files that differ from what was last written or ingested. Reads only those whose timestamps changed. */
  async differences(): Promise<{ changed: string[]; missing: string[] }> {
    const { touched, missing: entries } = await this.#survey();
    const missing = entries.flatMap(({ page, name }) => (page ? name : []));
    if (touched.length === 0) return { changed: [], missing };
    const { changedAmong } = await import("./mirror.ts");
    return { changed: await changedAmong(this.#home, await this.#load(), touched), missing };
  }

  /** Moves every file that holds unknown bytes into `.okfhub/`. Returns where, if there was any. */
  async displace(): Promise<string | undefined> {
    const { displace } = await import("./mirror.ts");
    return this.#locked(async () => displace(this.#home, (await this.differences()).changed));
  }

  close(): Promise<void> {
    return this.#store.close();
  }

  async #survey(names?: readonly string[]): Promise<Survey> {
    const { checksum } = await this.#summary();
    return survey(this.#home.dir, { checksum, load: () => this.#load() }, names);
  }

  /** Why the vault takes no change at all. That must not fail the sync that would end it. */
  #obstacle(): string | undefined {
    const { sealed, format } = this.#replica.governance;
    if (sealed) return "The vault was compacted: sync to move to its successor.";
    if (format > PAYLOAD_FORMAT) return "The vault has moved to a newer format: upgrade okfhub.";
    return isLocked(this.#replica) ? "The vault is encrypted, and this replica lacks its key." : undefined;
  }

  async #isCurrent({ restore, keepStamps }: MaterializeOptions): Promise<boolean> {
    if (!this.#replica.vault || isLocked(this.#replica)) return true;
    const { cursor, pages, folders, unstamped } = await this.#summary();
    if (restore ?? (pages.length + folders.length > 0 || (unstamped && !keepStamps))) return false;
    return (await this.#replica.pages.changesSince(cursor)).cursor === cursor;
  }

  #summary(): Promise<Summary> {
    return this.#store.read((snapshot) => readSummary(snapshot, this.#replica.vault));
  }

  async #load(): Promise<Manifest> {
    const version = await this.#store.read((snapshot) => Promise.resolve(snapshot.version));
    if (this.#manifest?.version !== version)
      this.#manifest = await Manifest.load(this.#store, this.#replica.vault);
    return this.#manifest;
  }

  async #pass(onProgress: OnProgress | undefined): Promise<Pass> {
    return { replica: this.#replica, home: this.#home, manifest: await this.#load(), onProgress };
  }

  #locked<T>(body: () => Promise<T>): Promise<T> {
    const { dir, state } = this.#home;
    return locked(this.#home, async () => {
      if (!existsSync(join(state, "manifest"))) {
        throw new OkfError(
          "not-found",
          `${dir} has been moved, emptied or unmounted. No page is deleted for that.`,
        );
      }
      try {
        await this.#replica.refresh();
        if (isSuperseded(this.#home, this.#replica))
          throw new OkfError("sealed", "The vault was compacted meanwhile. Run this again.");
        return await body();
      } catch (error) {
        // It may be ahead of its store.
        this.#manifest = undefined;
        throw error;
      }
    });
  }
}

/** Opens the folder for as long as `body` runs. */
export async function withFolder<T>(
  replica: Replica,
  home: Home,
  body: (folder: WorkingFolder) => Promise<T>,
): Promise<T> {
  const folder = new WorkingFolder(replica, home);
  try {
    return await body(folder);
  } finally {
    await folder.close();
  }
}
