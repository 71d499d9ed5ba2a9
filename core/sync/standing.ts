import type { OkfError } from "../errors.ts";
import type { Replica } from "../replica.ts";
import { type Delivered, readDelivered, writeDelivered } from "./delivered.ts";
import type { Exchange } from "./exchange.ts";
import { Disconnected } from "./failures.ts";
import { opsBeyond } from "./marks.ts";
import type { Notes } from "./options.ts";
import { type RefusedFile, refusedFiles } from "./reasons.ts";
import { type LinkStatus, Meter, obstacleTo } from "./status.ts";
import type { Transfer } from "./transfer.ts";

/** What the other side holds is written down this long after it changed, so that typing costs few extra commits. */
const REMEMBER_AFTER = 3000;

/** Where a replica stands with one remote, through any number of connections. */
export class Standing {
  /** Why there is no connection, unless one is being made for the first time or at once. */
  failure?: OkfError;
  /** Resolves once what earlier runs knew has been read. Without it, more is said to be unsent than is. */
  readonly recalled: Promise<void>;
  readonly #replica: Replica;
  readonly #remote: string;
  readonly #listeners = new Set<(status: LinkStatus) => void>();
  readonly #meter = new Meter();
  readonly #unsubscribe: () => void;
  #exchange?: Exchange;
  /** The last transfer in which the other side said what it holds. */
  #latest?: Transfer;
  #delivered: Delivered = { marks: new Map(), owed: 0 };
  /** The files behind the first `count` refused blobs. */
  #refused: { readonly count: number; readonly files: readonly RefusedFile[] } = { count: 0, files: [] };
  #told = "";
  #cancelRemembering?: () => void;

  constructor(replica: Replica, remote: string) {
    this.#replica = replica;
    this.#remote = remote;
    this.#unsubscribe = replica.subscribe(() => this.tell());
    this.recalled = readDelivered(replica, remote).then(
      (delivered) => void (this.#delivered = delivered),
      () => undefined,
    );
  }

  /** While there is a connection. */
  get transfer(): Transfer | undefined {
    const exchange = this.#exchange;
    return exchange?.transfer?.hasMarks && !exchange.tasks.ending ? exchange.transfer : undefined;
  }

  get status(): LinkStatus {
    const { transfer, failure } = this;
    const { marks, owed } = this.#held;
    const unsent = { changes: opsBeyond(this.#replica.log.heads, marks), attachments: owed };
    const notes: Notes = this.#latest?.session.peer.notes ?? {};
    const facts = { unsent, fetching: transfer?.blobsIn.wanted.size ?? 0, notes };
    if (!transfer && failure) {
      const state = failure instanceof Disconnected ? "offline" : "problem";
      return { state, problem: { code: failure.code, message: failure.message }, ...facts };
    }
    if (transfer?.settled && this.#refused.count === transfer.blobsOut.refused.size) {
      const problem = obstacleTo(transfer, unsent.changes, this.#refused.files);
      if (problem) return { state: "problem", problem, ...facts };
      if (unsent.changes === 0) return { state: "synced", ...facts };
    }
    return { state: "syncing", progress: this.#meter.read(transfer?.left ?? 0), ...facts };
  }

  subscribe(listener: (status: LinkStatus) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Follows an exchange that is about to run, for as long as it does. */
  follow(exchange: Exchange): void {
    const { tasks } = exchange;
    this.#exchange = exchange;
    tasks.spawn(() => tasks.until(() => (this.tell(), false)));
    tasks.spawn(() => this.#nameRefusals(exchange));
  }

  /** Calls the listeners if the status has changed. */
  tell(): void {
    const { transfer } = this;
    const isNew = transfer && transfer !== this.#latest;
    if (isNew) [this.#latest, this.#refused, this.failure] = [transfer, { count: 0, files: [] }, undefined];
    const { status } = this;
    const told = JSON.stringify(status);
    if (told === this.#told && !isNew) return;
    this.#told = told;
    if (status.state !== "syncing") this.#meter.read(0);
    const { clock } = this.#replica.ports;
    if (transfer) this.#cancelRemembering ??= clock.after(REMEMBER_AFTER, () => void this.#remember());
    for (const listener of [...this.#listeners]) listener(status);
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    await this.recalled;
    if (this.#cancelRemembering) await this.#remember();
  }

  get #held(): Delivered {
    if (!this.#latest) return this.#delivered;
    const { recordsOut, blobsOut } = this.#latest;
    return { marks: recordsOut.held, owed: blobsOut.owed.size + this.#refused.files.length };
  }

  async #nameRefusals(exchange: Exchange): Promise<void> {
    const { log } = this.#replica;
    for (let { frontier } = log; ;) {
      await exchange.tasks.until(() => {
        const count = this.transfer?.blobsOut.refused.size;
        return (
          count !== undefined && (count !== this.#refused.count || (count > 0 && frontier !== log.frontier))
        );
      });
      ({ frontier } = log);
      const blobs = [...(exchange.transfer?.blobsOut.refused.values() ?? [])];
      this.#refused = { count: blobs.length, files: await refusedFiles(this.#replica, blobs) };
      this.tell();
    }
  }

  /** If this fails, more is said to be unsent than is. */
  async #remember(): Promise<void> {
    this.#cancelRemembering?.();
    this.#cancelRemembering = undefined;
    await writeDelivered(this.#replica, this.#remote, this.#held).catch(() => undefined);
  }
}
