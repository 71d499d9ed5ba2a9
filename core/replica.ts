import { loadHashing } from "../wasm/hash.ts";
import type { Bytes } from "./bytes.ts";
import type { Draft } from "./change/draft.ts";
import type * as Writing from "./change/writing.ts";
import type { Governance } from "./governance/governance.ts";
import type { GovernanceOp } from "./governance/ops.ts";
import type { VaultId, WriterId } from "./ids.ts";
import type { AdmitOptions, Receipt } from "./log/admit.ts";
import type { Chunks } from "./log/blobs.ts";
import type { Heads } from "./log/chain.ts";
import type { Cipher } from "./log/cipher.ts";
import { writerOf } from "./log/keys.ts";
import { Log } from "./log/log.ts";
import type { SignedRecord } from "./log/record.ts";
import {
  type BlobStore,
  type Clock,
  type Random,
  type Signer,
  type Store,
  systemClock,
  systemRandom,
} from "./ports.ts";
import { grouped } from "./store/grouped.ts";
import type { Attachment } from "./vault/page.ts";
import { readAttachment, storeAttachment, vaultCipher } from "./view/attachments.ts";
import { type Change, Ledger } from "./view/ledger.ts";
import { Pages } from "./view/pages.ts";
import type { Commit } from "./view/view.ts";

export interface ReplicaPorts {
  readonly store: Store;
  /** For derived data alone. It may be lost at any time, and so need not be durable. */
  readonly cache: Store;
  readonly blobs: BlobStore;
  readonly signer: Signer;
  readonly clock?: Clock;
  readonly random?: Random;
  /** The vault's key, where it has one and this replica may read it. */
  readonly cipher?: Cipher;
}

export interface ChangeOptions {
  /** Shown beside the change in the pages' history. */
  readonly note?: string;
}

let writing: typeof Writing | undefined;
const loadWriting = async () => (writing ??= await import("./change/writing.ts"));

/** One copy of a vault, and the one writer that signs its changes. Whatever writes resolves once durable. */
export class Replica {
  readonly ports: ReplicaPorts & { readonly clock: Clock; readonly random: Random };
  readonly writer: WriterId;
  readonly log: Log;
  readonly pages: Pages;
  readonly #ledger: Ledger;
  readonly #unwatch: () => void;
  readonly #receive = grouped<Writing.Offer, Receipt>((take) =>
    this.#write(({ receive }, commit) => receive(commit, take())),
  );

  /** Reads a few rows and replays nothing. An empty store is a bare replica, which takes the first vault offered. */
  static async open(ports: ReplicaPorts): Promise<Replica> {
    await loadHashing();
    const replica = new Replica(ports);
    await replica.refresh();
    return replica;
  }

  private constructor(ports: ReplicaPorts) {
    this.ports = { ...ports, clock: ports.clock ?? systemClock, random: ports.random ?? systemRandom };
    this.writer = writerOf(ports.signer.publicKey);
    this.#ledger = new Ledger({ ...ports, writer: this.writer });
    this.log = new Log(ports, () => this.#ledger.state.log);
    this.pages = new Pages(this.#ledger, ports.cache);
    // A store that cannot be read fails the next call that somebody waits for.
    this.#unwatch = ports.store.watch(() => void this.refresh().catch(() => undefined));
  }

  get vault(): VaultId | undefined {
    return this.#ledger.state.log.vault;
  }

  get governance(): Governance {
    return this.#ledger.state.governance;
  }

  /** Calls `listener` after every commit of records, by any process. Returns how to stop. */
  subscribe(listener: (change: Change) => void): () => void {
    return this.#ledger.subscribe(listener);
  }

  /** Catches up with other processes now, rather than when the store next says so. */
  refresh(): Promise<void> {
    return this.#ledger.commit(async (commit) => {
      const { meta, cipher, governance } = commit;
      if (meta.blind && cipher?.id === governance.keyId) await (await loadWriting()).rebuildView(commit);
    });
  }

  /**
   * Makes one record, or none if the draft stays empty. If `intent` throws, nothing is written. It may be run
   * again, and must read through the draft alone.
   */
  async change<T>(intent: (draft: Draft) => T | Promise<T>, options?: ChangeOptions): Promise<T> {
    const [result] = await this.changeMany([intent], (draft) => intent(draft), options);
    return result as T;
  }

  /** One commit, cut into as many records as it needs, but never inside an item. */
  changeMany<Item, T>(
    items: readonly Item[],
    intent: (draft: Draft, item: Item) => T | Promise<T>,
    options?: ChangeOptions,
  ): Promise<T[]> {
    const intents = items.map((item) => (draft: Draft) => intent(draft, item));
    return this.#write(({ change }, commit) => change(commit, this.ports, intents, options?.note));
  }

  /** Signs each op as a record of its own, in one commit. `decide` may be run again. */
  govern(decide: (governance: Governance, heads: Heads) => readonly GovernanceOp[]): Promise<void> {
    return this.#write(({ govern }, commit) =>
      govern(commit, this.ports, decide(commit.governance, commit.log.heads)),
    );
  }

  /** Takes records in any order, and with any repeats. Calls that overlap share one commit. */
  receive(records: readonly SignedRecord[], options?: AdmitOptions): Promise<Receipt> {
    return this.#receive({ records, options });
  }

  /**
   * Takes a writer's records after `counter` out of the log, with all that depend on them. Ours are kept aside,
   * as are those of the `adopted` writers, who will not sign theirs again.
   */
  setAside(writer: WriterId, counter: number, adopted: readonly WriterId[] = []): Promise<void> {
    return this.#write(({ setAside }, commit) => setAside(commit, writer, counter, adopted));
  }

  /** Signs again whatever is set aside. Returns how many records that was. */
  reauthor(): Promise<number> {
    return this.#write(({ reauthor }, commit) => reauthor(commit, this.ports));
  }

  /** Makes the view again from the log. */
  rebuild(): Promise<void> {
    return this.#write(({ rebuildView }, commit) => rebuildView(commit));
  }

  /** Stores a file's bytes, in constant memory, for a draft to name. */
  async attach(chunks: Chunks): Promise<Attachment> {
    return storeAttachment(this.ports.blobs, vaultCipher(this.governance, this.ports.cipher), chunks);
  }

  /** Fails with `not-found` while the blob has yet to come. */
  readAttachment(attachment: Attachment): AsyncIterable<Bytes> {
    return readAttachment(this.ports.blobs, vaultCipher(this.governance, this.ports.cipher), attachment);
  }

  async close(): Promise<void> {
    this.#unwatch();
    await this.#ledger.settled();
    await Promise.all([this.ports.store.close(), this.ports.cache.close()]);
  }

  #write<T>(body: (code: typeof Writing, commit: Commit) => Promise<T>): Promise<T> {
    return this.#ledger.commit(async (commit) => body(await loadWriting(), commit));
  }
}
