import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OnProgress } from "../../core/bundle/files.ts";
import { OkfError } from "../../core/errors.ts";
import type { Replica } from "../../core/replica.ts";
import { type Home, requireFolder } from "../replica/home.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { locked } from "./lock.ts";
import { Manifest } from "./manifest.ts";
import type { Pass } from "./pass.ts";
import type { IngestOptions, IngestReport, MaterializeOptions, MaterializeReport } from "./reports.ts";
import { survey } from "./survey.ts";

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
    return this.#pass(onProgress, async (pass) => {
      const began = Date.now();
      const found = survey(pass.home.dir, pass.manifest, pass.replica.vault ? options.names : []);
      const { touched, missing, skipped, failed } = found;
      const report = {
        changes: [],
        waiting: [],
        pending: [...failed],
        warnings: [],
        skipped: [...skipped],
        deferred: [],
      };
      if (touched.length + missing.length === 0) return report;
      const { Ingest } = await import("./ingest.ts");
      await new Ingest(pass, options, report, began).run(found);
      return report;
    });
  }

  /** Writes out what has changed in the vault. */
  materialize(options: MaterializeOptions = {}, onProgress?: OnProgress): Promise<MaterializeReport> {
    return this.#pass(onProgress, async (pass) => {
      const idle = !pass.replica.vault || (!options.restore && (await isCurrent(pass, options)));
      if (idle) return { written: [], removed: [], pending: [], awaited: [], failed: [] };
      return (await import("./materialize.ts")).materialize(pass, options);
    });
  }

  /** The files that differ from what was last written or ingested. Reads only those whose timestamps changed. */
  async differences(): Promise<{ changed: string[]; missing: string[] }> {
    const manifest = await this.#load();
    const { touched, missing } = survey(this.#home.dir, manifest);
    const changed =
      touched.length > 0
        ? await (await import("./mirror.ts")).changedAmong(this.#home, manifest, touched)
        : [];
    return { changed, missing: missing.flatMap(({ page, name }) => (page ? name : [])) };
  }

  /** Moves every file that holds unknown bytes into `.okfhub/`. Returns where, if there was any. */
  displace(): Promise<string | undefined> {
    return this.#pass(undefined, async ({ home }) =>
      (await import("./mirror.ts")).displace(home, (await this.differences()).changed),
    );
  }

  close(): Promise<void> {
    return this.#store.close();
  }

  async #load(): Promise<Manifest> {
    const version = await this.#store.read((snapshot) => Promise.resolve(snapshot.version));
    if (this.#manifest?.version !== version) this.#manifest = await Manifest.load(this.#store);
    return this.#manifest;
  }

  #pass<T>(onProgress: OnProgress | undefined, body: (pass: Pass) => Promise<T>): Promise<T> {
    const [replica, home] = [this.#replica, this.#home];
    return locked(home, async () => {
      if (!existsSync(join(home.state, "manifest"))) {
        throw new OkfError(
          "not-found",
          `${home.dir} has been moved, emptied or unmounted. No page is deleted for that.`,
        );
      }
      try {
        await replica.refresh();
        return await body({ replica, home, manifest: await this.#load(), onProgress });
      } catch (error) {
        // It may be ahead of its store.
        this.#manifest = undefined;
        throw error;
      }
    });
  }
}

async function isCurrent({ manifest, replica }: Pass, { keepStamps }: MaterializeOptions): Promise<boolean> {
  const { cursor, pages, folders } = manifest.backlog;
  if (pages.size + folders.size > 0 || (await replica.pages.changesSince(cursor)).cursor !== cursor)
    return false;
  return keepStamps ?? ![...manifest.entries.values()].some(({ unstamped }) => unstamped);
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
