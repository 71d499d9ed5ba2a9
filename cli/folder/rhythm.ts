/** When a watched folder is ingested and materialized. */
import type { OnProgress } from "../../core/bundle/files.ts";
import { messageOf } from "../../core/errors.ts";
import type { Clock } from "../../core/ports.ts";
import type { FileChange, IngestReport } from "./reports.ts";
import { troubles } from "./telling.ts";
import type { WorkingFolder } from "./working-folder.ts";

/** Long enough for the writes of one save, and too short to notice. */
const SETTLE_MS = 25;
/** Long enough for a moved file to turn up, and for an editor to fill a file that it emptied. */
export const QUIET_MS = 750;
const RETRY_MS = 5000;
/** How many deleted files go to the trash unasked within a minute. */
const FEW = 20;
const MINUTE = 60_000;

export interface WatchReport {
  /** What was taken in from the files. */
  readonly changes: readonly FileChange[];
  readonly written: readonly string[];
  readonly removed: readonly string[];
  /** The missing files that wait for `okfhub ingest --yes`. */
  readonly waiting: readonly string[];
  /** For the user, in words. */
  readonly warnings: readonly string[];
}

export class Rhythm {
  readonly #folder: WorkingFolder;
  readonly #clock: Clock;
  readonly #tell: (report: WatchReport) => void;
  readonly #touched = new Set<string>();
  /** The names that an earlier pass left undecided. */
  #undecided: readonly string[] = [];
  /** The missing files that wait for confirmation. They matter again only when some name comes or goes. */
  #waiting: string[] = [];
  #lastComingOrGoing = -Infinity;
  /** When each recent deletion was made. */
  #deletions: number[] = [];
  /** When each warning of the last minute was last due. */
  readonly #told = new Map<string, number>();
  #next?: { readonly at: number; readonly cancel: () => void };
  #running: Promise<void> = Promise.resolve();
  #state: "starting" | "running" | "stopped" = "starting";

  constructor(folder: WorkingFolder, clock: Clock, tell: (report: WatchReport) => void) {
    [this.#folder, this.#clock, this.#tell] = [folder, clock, tell];
  }

  /** The first pass, over every file. */
  async start(onProgress?: OnProgress): Promise<void> {
    await this.#pass([""], 0, onProgress);
    this.#state = "running";
    this.#schedule(0);
  }

  touched(name: string, cameOrWent: boolean): void {
    this.#touched.add(name);
    if (cameOrWent) {
      this.#lastComingOrGoing = this.#clock.now();
      for (const missing of this.#waiting.splice(0)) this.#touched.add(missing);
    }
    this.#schedule(SETTLE_MS);
  }

  vaultChanged(): void {
    this.#schedule(this.#touched.size > 0 ? SETTLE_MS : 0);
  }

  failed(error: unknown): void {
    this.#report({ changes: [], written: [], removed: [], waiting: [], warnings: [messageOf(error)] });
  }

  /** Resolves when the passes that have begun are over. */
  idle(): Promise<void> {
    return this.#running;
  }

  /** Makes a last pass, so that nothing is left half way. */
  async stop(): Promise<void> {
    const running = this.#state === "running";
    this.#state = "stopped";
    this.#next?.cancel();
    if (running) this.#run();
    await this.#running;
  }

  #schedule(delay: number): void {
    const at = this.#clock.now() + delay;
    if (this.#state !== "running" || (this.#next && this.#next.at <= at)) return;
    this.#next?.cancel();
    this.#next = { at, cancel: this.#clock.after(delay, () => this.#run()) };
  }

  #run(): void {
    this.#running = this.#running.then(async () => {
      // Only now, so that however many events come during one pass, one more pass follows it.
      this.#next = undefined;
      const names = [...this.#touched, ...this.#undecided];
      this.#touched.clear();
      try {
        await this.#pass(names, QUIET_MS);
      } catch (error) {
        this.#undecided = [""];
        this.failed(error);
        this.#schedule(RETRY_MS);
      }
    });
  }

  async #pass(names: readonly string[], patience: number, onProgress?: OnProgress): Promise<void> {
    const now = this.#clock.now();
    this.#deletions = this.#deletions.filter((at) => now - at < MINUTE);
    const allowance = this.#waiting.length > 0 ? 0 : FEW - this.#deletions.length;
    const deletions = now - this.#lastComingOrGoing < QUIET_MS ? "later" : allowance;
    let ingested: IngestReport | undefined;
    if (names.length > 0) ingested = await this.#folder.ingest({ names, deletions, patience }, onProgress);
    const written = await this.#folder.materialize({ keepStamps: true }, onProgress);

    const { changes = [], waiting = [], deferred = [] } = ingested ?? {};
    for (const { kind } of changes) if (kind === "deleted" || kind === "resolved") this.#deletions.push(now);
    this.#undecided = deferred;
    this.#waiting = [...new Set([...this.#waiting, ...waiting])];
    if (deferred.length > 0) this.#schedule(QUIET_MS / 3);
    // A file that was saved while it was about to be written has its own event coming.
    this.#report({ ...written, changes, waiting, warnings: troubles(ingested, { ...written, pending: [] }) });
  }

  #report({ changes, written, removed, waiting, warnings: all }: WatchReport): void {
    const now = this.#clock.now();
    for (const [warning, at] of this.#told) if (now - at > MINUTE) this.#told.delete(warning);
    const warnings = all.filter((warning) => !this.#told.has(warning));
    for (const warning of all) this.#told.set(warning, now);
    if (changes.length + written.length + removed.length + warnings.length === 0) return;
    this.#tell({ changes, written, removed, waiting, warnings });
  }
}
