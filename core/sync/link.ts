import { messageOf, OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { type Delivered, readDelivered, writeDelivered } from "./delivered.ts";
import { Exchange } from "./exchange.ts";
import { Disconnected } from "./failures.ts";
import { Forked, yieldForks } from "./forks.ts";
import { opsBeyond } from "./marks.ts";
import type { ClientOptions, Notes, Outcome, Peer } from "./options.ts";
import { type RefusedFile, refusedFiles } from "./reasons.ts";
import { untilStale } from "./stale.ts";
import { type LinkStatus, Meter, obstacleTo } from "./status.ts";
import type { Transfer } from "./transfer.ts";

const FIRST_BACKOFF = 250;
const DEFAULT_MAX_BACKOFF = 10_000;
/** What the other side holds is written down this long after it changed, so that typing costs no extra commits. */
const REMEMBER_AFTER = 3000;

export interface LinkOptions extends Omit<ClientOptions, "signal"> {
  /** Failing with an `OkfError` other than `io` or `timeout` is a problem. Any other failure means offline. */
  readonly connect: () => Promise<ByteStream>;
  /** On a fork, take the other side's branch and sign our own changes again. Only for the central replica. */
  readonly heal?: boolean;
  /** The longest wait between attempts, in milliseconds. */
  readonly maxBackoff?: number;
  /** Tells one replica's links apart. Printable ASCII. */
  readonly name?: string;
}

/** Keeps a replica in sync with one server for as long as it is open, through any number of connections. */
export class Link {
  readonly #replica: Replica;
  readonly #options: LinkOptions;
  readonly #listeners = new Set<(status: LinkStatus) => void>();
  readonly #closing = new AbortController();
  readonly #running: Promise<void>;
  readonly #meter = new Meter();
  #exchange?: Exchange;
  #failure?: OkfError;
  #failures = 0;
  /** A fork was yielded, and nothing has been synced since. */
  #yielded = false;
  #delivered: Delivered = { marks: new Map(), owed: 0 };
  #notes: Notes = {};
  /** The files behind the first `count` refused blobs. */
  #refused: { readonly count: number; readonly files: readonly RefusedFile[] } = { count: 0, files: [] };
  #told = "";
  #stopWaiting?: () => void;
  #cancelRemembering?: () => void;

  constructor(replica: Replica, options: LinkOptions) {
    this.#replica = replica;
    this.#options = options;
    this.#running = this.#run();
  }

  /** True of the replica as it is at this moment. */
  get status(): LinkStatus {
    const transfer = this.#transfer;
    const { heads } = this.#replica.log;
    const { marks, owed } = this.#held(transfer);
    const unsent = { changes: opsBeyond(heads, marks), attachments: owed };
    const fetching = transfer?.blobsIn.wanted.size ?? 0;
    const facts = { unsent, fetching, notes: this.#notes };
    if (!transfer && this.#failure) {
      const { code, message } = this.#failure;
      return {
        state: this.#failure instanceof Disconnected ? "offline" : "problem",
        problem: { code, message },
        ...facts,
      };
    }
    if (transfer?.settled && this.#refused.count === transfer.blobsOut.refused.size) {
      const problem = obstacleTo(transfer, unsent.changes, this.#refused.files);
      if (problem) return { state: "problem", problem, ...facts };
      if (unsent.changes === 0) return { state: "synced", ...facts };
    }

    return { state: "syncing", progress: this.#meter.read(transfer?.left ?? 0), ...facts };
  }

  /** What the present connection has done so far. */
  get outcome(): Outcome | undefined {
    return this.#transfer?.outcome;
  }

  /** Calls `listener` whenever the status changes. Returns how to stop. */
  subscribe(listener: (status: LinkStatus) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** For when the network may have changed: connects at once, or checks that the connection still works. */
  retry(): void {
    this.#failures = 0;
    this.#stopWaiting?.();
    this.#exchange?.probe();
  }

  /** Fetches a blob ahead of the others. False if it cannot be had now. */
  async fetchBlob(id: BlobId): Promise<boolean> {
    const isHere = async () => (await this.#replica.ports.blobs.size(id)) !== undefined;
    if (await isHere()) return true;
    await this.#connected();
    // How the connection failed is for the status to tell.
    await this.#transfer?.blobsIn.fetch([id]).catch(() => undefined);
    return isHere();
  }

  /** Resolves once the link will write no more to the replica. */
  close(): Promise<void> {
    this.#closing.abort();
    this.#stopWaiting?.();
    this.#tell();
    return this.#running;
  }

  get #transfer(): Transfer | undefined {
    const exchange = this.#exchange;
    return exchange?.transfer?.hasMarks && !exchange.tasks.ending ? exchange.transfer : undefined;
  }

  #held(transfer?: Transfer): Delivered {
    if (!transfer?.hasMarks) return this.#delivered;
    return {
      marks: transfer.recordsOut.held,
      owed: transfer.blobsOut.owed.size + this.#refused.files.length,
    };
  }

  /** Resolves once an attempt that is under way has succeeded or failed. */
  async #connected(): Promise<void> {
    while (!this.#transfer && !this.#failure && !this.#closing.signal.aborted) {
      this.#told = "";
      await new Promise<void>((resolve) => {
        const stop = this.subscribe(() => (stop(), resolve()));
      });
    }
  }

  async #run(): Promise<void> {
    const replica = this.#replica;
    const { signal } = this.#closing;
    const unsubscribe = replica.subscribe(() => this.#tell());
    // Without it, more is said to be unsent than is.
    const recalled = readDelivered(replica, this.#options.name ?? "").then(
      (delivered) => void (this.#delivered = delivered),
      () => undefined,
    );
    const isOpen = () => !signal.aborted;
    while (isOpen()) {
      try {
        await this.#attempt();
      } catch (error) {
        await recalled;
        this.#failure = error instanceof OkfError ? error : new OkfError("io", messageOf(error));
        this.#tell();
        if (isOpen()) await this.#backOff();
      }
    }
    unsubscribe();
    await this.#remember();
  }

  /** Returns if the next attempt should follow at once. */
  async #attempt(): Promise<void> {
    const { heal, pulled } = this.#options;
    const replica = this.#replica;
    const stream = await this.#connect();
    if (!stream) return;
    const afterPull = async (peer: Peer) => {
      if (heal) await replica.reauthor();
      await pulled?.(peer);
    };
    const { signal } = this.#closing;
    const exchange = new Exchange(replica, stream, {
      ...this.#options,
      role: "client",
      live: true,
      signal,
      pulled: afterPull,
    });
    const again = { now: false };
    this.#exchange = exchange;
    this.#refused = { count: 0, files: [] };
    exchange.tasks.spawn(() => exchange.tasks.until(() => (this.#tell(), false)));
    exchange.tasks.spawn(() => this.#nameRefusals(exchange));
    exchange.tasks.spawn(async () => {
      await untilStale(exchange, () => ([this.#failures, this.#yielded] = [0, false]));
      again.now = true;
      exchange.leave();
    });
    try {
      await exchange.run();
      if (!again.now) throw new Disconnected("io", "The other side ended the sync.");
    } catch (error) {
      if (!(heal && error instanceof Forked)) throw error;
      await yieldForks(replica);
      if (this.#yielded) throw error;
      this.#yielded = true;
    } finally {
      this.#delivered = this.#held(exchange.transfer);
      this.#exchange = undefined;
    }
    this.#failure = undefined;
  }

  /** Undefined if the link is closed meanwhile. */
  #connect(): Promise<ByteStream | undefined> {
    const { signal } = this.#closing;
    return new Promise((resolve, reject) => {
      this.#stopWaiting = () => signal.aborted && resolve(undefined);
      Promise.resolve()
        .then(this.#options.connect)
        .then(
          (stream) => (signal.aborted ? stream.close() : resolve(stream)),
          (error: unknown) => reject(Disconnected.from(error)),
        );
    });
  }

  async #nameRefusals(exchange: Exchange): Promise<void> {
    const refused = () => exchange.transfer?.blobsOut.refused ?? new Map<never, never>();
    for (let { frontier } = this.#replica.log; ;) {
      const hasChanged = () => this.#refused.count > 0 && frontier !== this.#replica.log.frontier;
      await exchange.tasks.until(() => refused().size !== this.#refused.count || hasChanged());
      ({ frontier } = this.#replica.log);
      const blobs = [...refused().values()];
      this.#refused = { count: blobs.length, files: await refusedFiles(this.#replica, blobs) };
      this.#tell();
    }
  }

  /** Waits twice as long each time, less a random part, so that a restarted hub's clients do not come as one. */
  #backOff(): Promise<void> {
    const { clock, random } = this.#replica.ports;
    const full = Math.min(
      FIRST_BACKOFF * 2 ** this.#failures++,
      this.#options.maxBackoff ?? DEFAULT_MAX_BACKOFF,
    );
    return new Promise((resolve) => {
      const cancel = clock.after(full * (1 - (random(1)[0] ?? 0) / 512), resolve);
      this.#stopWaiting = () => (cancel(), resolve());
    });
  }

  #tell(): void {
    if (this.#transfer) [this.#notes, this.#failure] = [this.#transfer.session.peer.notes, undefined];
    const { status } = this;
    const told = JSON.stringify(status);
    if (told === this.#told) return;
    this.#told = told;
    if (status.state !== "syncing") this.#meter.read(0);
    if (this.#transfer) {
      this.#cancelRemembering ??= this.#replica.ports.clock.after(
        REMEMBER_AFTER,
        () => void this.#remember(),
      );
    }
    for (const listener of [...this.#listeners]) listener(status);
  }

  /** If this fails, more is said to be unsent than is. */
  async #remember(): Promise<void> {
    if (!this.#cancelRemembering) return;
    this.#cancelRemembering();
    this.#cancelRemembering = undefined;
    const delivered = this.#held(this.#exchange?.transfer);
    await writeDelivered(this.#replica, this.#options.name ?? "", delivered).catch(() => undefined);
  }
}
