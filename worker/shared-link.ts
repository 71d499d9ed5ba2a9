import type { BlobId } from "../core/ids.ts";
import type { Replica } from "../core/replica.ts";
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

type Request = { readonly ask: "status" | "restart" } | { readonly ask: "blob"; readonly id: BlobId };

/** One link to the hub for all the tabs that have a vault open. The leader runs it, and tells the others. */
export class SharedLink {
  readonly #replica: Replica;
  readonly #channel: BroadcastChannel;
  readonly #listeners = new Set<() => void>();
  readonly #stops: (() => void)[] = [];
  #report: Report;
  /** Set while this tab leads. */
  #answer?: (request: Request) => void;

  constructor(replica: Replica, { id, hub, cloned }: Entry) {
    const name = `okfhub-${id}-link`;
    this.#replica = replica;
    this.#report = { status: { state: hub ? "syncing" : "local" }, frontier: "" };
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = ({ data }: MessageEvent<Report | Request>) =>
      "ask" in data ? this.#answer?.(data) : this.#hear(data);
    this.#ask({ ask: "status" });
    const start = setTimeout(
      () => this.#stops.push(contend(`${name}-leader`, (signal) => void this.#lead(signal))),
      cloned ? HEAD_START_MILLISECONDS : 0,
    );
    this.#stops.push(
      () => clearTimeout(start),
      replica.subscribe(() => this.#hear(this.#report)),
    );
  }

  /** Never `synced` while this tab holds a record that the leader has yet to speak of. */
  get status(): SyncStatus {
    const { status, frontier } = this.#report;
    return status.state === "synced" && frontier !== this.#frontier ? { state: "syncing" } : status;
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

  /** Connects again at once, with the vault's entry as it now is. */
  restart(): void {
    this.#ask({ ask: "restart" });
  }

  close(): void {
    for (const stop of this.#stops) stop();
    this.#channel.close();
  }

  get #frontier(): string {
    return this.#replica.log.frontier.join();
  }

  #ask(request: Request): void {
    if (this.#answer) this.#answer(request);
    else this.#channel.postMessage(request);
  }

  #hear(report: Report): void {
    this.#report = report;
    for (const listener of this.#listeners) listener();
  }

  async #lead(_signal: AbortSignal): Promise<void> {}
}
