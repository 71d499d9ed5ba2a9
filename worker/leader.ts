import type { BlobId, VaultId } from "../core/ids.ts";
import type { Replica } from "../core/replica.ts";
import type { Link } from "../core/sync/link.ts";
import { hasAllRecords, linkTo, noteCloned } from "./link.ts";
import { entryOf } from "./registry.ts";
import { type SyncStatus, syncStatusOf } from "./status.ts";

/** What the leading tab does for all of them: it runs the link, and says how that goes. */
export class Leader {
  readonly #replica: Replica;
  readonly #vault: VaultId;
  readonly #tell: (status: SyncStatus) => void;
  readonly #signal: AbortSignal;
  #link?: Link;
  /** The entry is told of a finished clone before any tab is. */
  #noted: "no" | "under way" | "yes" = "no";

  constructor(replica: Replica, vault: VaultId, tell: (status: SyncStatus) => void, signal: AbortSignal) {
    this.#replica = replica;
    this.#vault = vault;
    this.#tell = tell;
    this.#signal = signal;
    const unsubscribe = replica.subscribe(() => this.report());
    signal.addEventListener("abort", () => {
      unsubscribe();
      void this.#link?.close();
    });
  }

  /** Connects at once, if the vault has a hub. */
  async retry(): Promise<void> {
    const { hub } = await entryOf(this.#vault);
    if (this.#signal.aborted) return;
    this.#noted = "no";
    if (this.#link) return this.#link.retry();
    if (!hub) return this.#tell({ state: "local" });
    this.#link = linkTo(this.#replica, this.#vault);
    this.#link.subscribe(() => this.report());
    this.report();
  }

  async fetchBlob(id: BlobId): Promise<void> {
    await this.#link?.fetchBlob(id);
  }

  report(): void {
    if (!this.#link || this.#signal.aborted || this.#noted === "under way") return;
    const { status } = this.#link;
    if (this.#noted === "yes" || !hasAllRecords(status)) return this.#tell(syncStatusOf(status));
    this.#noted = "under way";
    const done = () => {
      this.#noted = "yes";
      this.report();
    };
    // If this fails, the next tab to lead tries again.
    noteCloned(this.#replica, this.#vault).then(done, done);
  }
}
