import { messageOf, OkfError } from "../errors.ts";
import type { BlobId } from "../ids.ts";
import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { Exchange } from "./exchange.ts";
import { Disconnected } from "./failures.ts";
import { Forked, yieldForks } from "./forks.ts";
import type { ClientOptions, Outcome, Peer } from "./options.ts";
import { untilStale } from "./stale.ts";
import { Standing } from "./standing.ts";
import type { LinkStatus } from "./status.ts";

const FIRST_BACKOFF = 250;
const FAILURES_AFTER_A_CUT = 2;
const DEFAULT_MAX_BACKOFF = 10_000;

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
  readonly #standing: Standing;
  readonly #closing = new AbortController();
  readonly #running: Promise<void>;
  #exchange?: Exchange;
  #failures = 0;
  /** A fork was yielded, and nothing has been synced since. */
  #yielded = false;
  /** An earlier run may have been cut short between yielding and signing again. */
  #mayHaveAside = true;
  #stopWaiting?: () => void;

  constructor(replica: Replica, options: LinkOptions) {
    this.#replica = replica;
    this.#options = options;
    this.#standing = new Standing(replica, options.name ?? "");
    this.#running = this.#run();
  }

  /** True of the replica as it is at this moment. */
  get status(): LinkStatus {
    return this.#standing.status;
  }

  /** What the present connection has done so far. */
  get outcome(): Outcome | undefined {
    return this.#standing.transfer?.outcome;
  }

  /** Calls `listener` whenever the status changes, and on each connection. Returns how to stop. */
  subscribe(listener: (status: LinkStatus) => void): () => void {
    return this.#standing.subscribe(listener);
  }

  /** For when the network may have changed: connects at once, or checks that the connection still works. */
  retry(): void {
    this.#failures = 0;
    this.#stopWaiting?.();
    this.#exchange?.probe();
  }

  /** Fetches a blob ahead of the others, waiting for a first connection. False if it cannot be had now. */
  async fetchBlob(id: BlobId): Promise<boolean> {
    const standing = this.#standing;
    const isHere = async () => (await this.#replica.ports.blobs.size(id)) !== undefined;
    if (await isHere()) return true;
    while (!standing.transfer && !standing.failure) {
      await new Promise<void>((resolve) => {
        const stop = standing.subscribe(() => resolve(stop()));
      });
    }
    // How the connection failed is for the status to tell.
    await standing.transfer?.blobsIn.fetch([id]).catch(() => undefined);
    return isHere();
  }

  /** Resolves once the link will write no more to the replica. */
  close(): Promise<void> {
    this.#closing.abort();
    this.#stopWaiting?.();
    return this.#running;
  }

  async #run(): Promise<void> {
    const standing = this.#standing;
    const isOpen = () => !this.#closing.signal.aborted;
    do {
      try {
        await this.#converse(await this.#connect());
      } catch (error) {
        await standing.recalled;
        standing.failure = error instanceof OkfError ? error : new OkfError("io", messageOf(error));
        standing.tell();
        if (isOpen()) await this.#backOff();
      }
    } while (isOpen() || !standing.failure);
    await standing.close();
  }

  /** Does not outwait the link. */
  #connect(): Promise<ByteStream> {
    const { signal } = this.#closing;
    return new Promise((resolve, reject) => {
      this.#stopWaiting = () => signal.aborted && reject(new Disconnected("io", "The link is closed."));
      if (signal.aborted) return this.#stopWaiting();
      Promise.resolve()
        .then(this.#options.connect)
        .then(
          (stream) => (signal.aborted ? stream.close() : resolve(stream)),
          (error: unknown) => reject(Disconnected.from(error)),
        );
    });
  }

  /** Returns only if the next connection should follow at once. */
  async #converse(stream: ByteStream): Promise<void> {
    const [replica, options, { signal }] = [this.#replica, this.#options, this.#closing];
    const pulled = async (peer: Peer) => {
      if (options.heal && this.#mayHaveAside) await replica.reauthor();
      this.#mayHaveAside = false;
      await options.pulled?.(peer);
    };
    const exchange = new Exchange(replica, stream, {
      ...options,
      role: "client",
      live: true,
      signal,
      pulled,
    });
    const ending = { isStale: false };
    this.#exchange = exchange;
    this.#standing.follow(exchange);
    exchange.tasks.spawn(async () => {
      await untilStale(exchange, () => ([this.#failures, this.#yielded] = [0, false]));
      ending.isStale = true;
      exchange.leave();
    });
    try {
      await exchange.run();
    } catch (error) {
      // A link that keeps dropping still gets somewhere each time, so the wait stays short.
      const wasCut = error instanceof Disconnected && exchange.transfer?.recordsIn.pulled;
      if (wasCut) this.#failures = Math.min(this.#failures, FAILURES_AFTER_A_CUT);
      if (!(options.heal && error instanceof Forked)) throw error;
      this.#mayHaveAside = true;
      await yieldForks(replica);
      if (this.#yielded) throw error;
      this.#yielded = true;
      return;
    }
    if (!ending.isStale) throw new Disconnected("io", "The other side ended the sync.");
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
}
