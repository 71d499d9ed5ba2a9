import { messageOf } from "../core/errors.ts";
import type { BlobId, VaultId } from "../core/ids.ts";
import type { Replica } from "../core/replica.ts";
import type { Leader } from "./leader.ts";
import { contend } from "./leadership.ts";
import type { Entry } from "./registry.ts";
import type { SyncStatus } from "./status.ts";

/** How long the first page has the worker to itself. */
const HEAD_START_MILLISECONDS = 150;

/** The leader's word on the hub, and the frontier of the log that it speaks of. */
interface Report {
  readonly status: SyncStatus;
  readonly frontier: string;
}

type Request = { readonly ask: "status" | "retry" } | { readonly ask: "blob"; readonly id: BlobId };

/** One link to the hub for all the tabs that have a vault open. The leader runs it, and tells the others. */
export class SharedLink {
  readonly #replica: Replica;
  readonly #channel: BroadcastChannel;
  readonly #listeners = new Set<() => void>();
  readonly #stops: (() => void)[];
  #report: Report;
  #leader?: Leader;

  constructor(replica: Replica, { id, hub, cloned }: Entry) {
    this.#replica = replica;
    this.#report = { status: { state: hub ? "syncing" : "local" }, frontier: "" };
    this.#channel = new BroadcastChannel(`okfhub-${id}-link`);
    this.#channel.onmessage = ({ data }: MessageEvent<Report | Request>) =>
      "ask" in data ? this.#answer(data) : this.#hear(data);
    this.#ask({ ask: "status" });
    const stand = () => this.#stops.push(contend(`okfhub-${id}-leader`, (signal) => this.#lead(id, signal)));
    const timer = setTimeout(stand, cloned ? HEAD_START_MILLISECONDS : 0);
    this.#stops = [() => clearTimeout(timer), replica.subscribe(() => this.#hear(this.#report))];
  }

  /** Never `synced` while this tab holds a record that the leader has yet to speak of. */
  get status(): SyncStatus {
    const { status, frontier } = this.#report;
    return status.state === "synced" && frontier !== this.#frontier
      ? { ...status, state: "syncing" }
      : status;
  }

  /** Calls `listener` now, and whenever the status changes. Returns how to stop. */
  watch(listener: (status: SyncStatus) => void): () => void {
    let told = "";
    const tell = () => {
      const before = told;
      told = JSON.stringify(this.status);
      if (told !== before) listener(this.status);
    };
    tell();
    this.#listeners.add(tell);
    return () => void this.#listeners.delete(tell);
  }

  /** Connects at once, with the vault's entry as it now is. */
  retry(): void {
    this.#ask({ ask: "retry" });
  }

  /** Has a blob fetched ahead of the others. Resolves when it is here, or when the link has stopped syncing. */
  async fetchBlob(id: BlobId): Promise<void> {
    const isHere = async () => (await this.#replica.ports.blobs.size(id)) !== undefined;
    if (await isHere()) return;
    this.#ask({ ask: "blob", id });
    // Each blob that arrives changes the status.
    for (let seen = this.#report; !(await isHere()) && seen.status.state === "syncing"; seen = this.#report) {
      if (seen === this.#report) await this.#nextReport();
    }
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.#channel.close();
    const message = "This vault was changed or removed in another tab. Reload.";
    this.#hear({ status: { state: "problem", code: "not-found", message }, frontier: "" });
  }

  get #frontier(): string {
    return this.#replica.log.frontier.join();
  }

  #nextReport(): Promise<void> {
    return new Promise((resolve) => {
      const once = () => (this.#listeners.delete(once), resolve());
      this.#listeners.add(once);
    });
  }

  #ask(request: Request): void {
    if (this.#leader) this.#answer(request);
    else this.#channel.postMessage(request);
  }

  #answer(request: Request): void {
    if (request.ask === "blob") void this.#leader?.fetchBlob(request.id);
    else if (request.ask === "retry") void this.#leader?.retry();
    else this.#leader?.report();
  }

  #hear(report: Report): void {
    this.#report = report;
    for (const listener of [...this.#listeners]) listener();
  }

  #lead(vault: VaultId, signal: AbortSignal): void {
    const tell = (status: SyncStatus) => {
      if (signal.aborted) return;
      this.#hear({ status, frontier: this.#frontier });
      this.#channel.postMessage(this.#report);
    };
    const start = async () => {
      const [{ Leader }] = await Promise.all([import("./leader.ts"), this.#replica.refresh()]);
      if (signal.aborted) return;
      this.#leader = new Leader(this.#replica, vault, tell, signal);
      signal.addEventListener("abort", () => (this.#leader = undefined));
      await this.#leader.retry();
    };
    start().catch((error: unknown) =>
      tell({ state: "problem", code: "io", message: `Syncing could not start. ${messageOf(error)}` }),
    );
  }
}
