/** What a working folder's files held when they were last written or ingested. It never leaves the folder. */

import type { Caption } from "../../core/bundle/generated.ts";
import type { PageId, VaultId } from "../../core/ids.ts";
import { folderOf } from "../../core/okf/paths.ts";
import type { Reader, Store } from "../../core/ports.ts";
import { Table } from "../../core/store/table.ts";
import { transact } from "../../core/store/transaction.ts";
import { hash } from "../../wasm/hash.ts";
import { type Named, Names } from "./names.ts";
import { withSignature } from "./signature.ts";

export interface Entry extends Named {
  /** Absent for a generated file. */
  readonly page?: PageId;
  /** The file shows a tip that its page's text leaves out. */
  readonly copy?: true;
  readonly digest: string;
  /** While the file has this `signatureOf`, it has that digest. Absent where it could change unnoticed. */
  readonly signature?: number;
  /** Its `inodeOf`, which a move keeps. */
  readonly inode: string;
  readonly caption?: Caption;
  /** The file says what its page does, but its stamp is missing or old. */
  readonly unstamped?: true;
}

/** What `materialize` has yet to do. */
interface Backlog {
  /** In the feed of changed pages. */
  cursor?: number;
  /** Pages to look at even if the feed does not name them. */
  readonly pages: Set<PageId>;
  /** Folders whose index may be out of date. */
  readonly folders: Set<string>;
}

/** Enough to tell, without loading the entries, that there is nothing to do. */
export interface Summary {
  readonly vault?: VaultId;
  readonly cursor?: number;
  readonly pages: readonly PageId[];
  readonly folders: readonly string[];
  /** Of the entries' signatures. */
  readonly checksum: number;
  /** Whether any entry is. */
  readonly unstamped: boolean;
}

/** A key for any text. */
export const keyOf = (...parts: readonly string[]): string => hash("manifest", parts.join("\0")).slice(0, 24);

export const sameCaption = (left?: Pick<Entry, "caption">, right?: Pick<Entry, "caption">): boolean =>
  left?.caption?.[0] === right?.caption?.[0] && left?.caption?.[1] === right?.caption?.[1];

const entryRows = new Table<Entry>("file");
const summaryRows = new Table<Summary>("summary");

/** A cursor means nothing to the successor of a compacted vault. */
export async function readSummary(reader: Reader, vault: VaultId | undefined): Promise<Summary> {
  const summary = (await summaryRows.get(reader, "")) ?? {
    pages: [],
    folders: [],
    checksum: 0,
    unstamped: false,
  };
  return summary.vault === vault ? summary : { ...summary, vault, cursor: undefined };
}

/** Whoever changes it holds the folder's lock. Changes take effect at once, and are durable after `save`. */
export class Manifest {
  readonly backlog: Backlog = { pages: new Set(), folders: new Set() };
  readonly #store: Store;
  readonly #vault?: VaultId;
  readonly #byName = new Map<string, Entry>();
  readonly #byPage = new Map<PageId, readonly Entry[]>();
  /** Those whose name is not their path. */
  readonly #respelled = new Set<Entry>();
  readonly #generated = new Set<Entry>();
  readonly #unstamped = new Set<Entry>();
  #checksum = 0;
  /** Rows to write, by table. */
  readonly #unsaved = new Map<Table<unknown>, Map<string, unknown>>();
  #savedSummary = "";
  /** The store's version that this object shows. */
  version = 0;

  private constructor(store: Store, vault: VaultId | undefined) {
    [this.#store, this.#vault] = [store, vault];
  }

  static load(store: Store, vault: VaultId | undefined): Promise<Manifest> {
    return store.read(async (snapshot) => {
      const manifest = new Manifest(store, vault);
      const summary = await readSummary(snapshot, vault);
      const { cursor, pages, folders } = summary;
      Object.assign(manifest.backlog, { cursor, pages: new Set(pages), folders: new Set(folders) });
      manifest.#savedSummary = JSON.stringify(summary);
      manifest.version = snapshot.version;
      for (const [, entry] of await entryRows.range(snapshot)) manifest.#add(entry);
      return manifest;
    });
  }

  /** By name. */
  get entries(): ReadonlyMap<string, Entry> {
    return this.#byName;
  }

  get generated(): ReadonlySet<Entry> {
    return this.#generated;
  }

  get unstamped(): ReadonlySet<Entry> {
    return this.#unstamped;
  }

  /** A page's file, and the copies for its conflicts. */
  entriesOf(page: PageId): readonly Entry[] {
    return this.#byPage.get(page) ?? [];
  }

  fileOf(page: PageId): Entry | undefined {
    return this.entriesOf(page).find(({ copy }) => !copy);
  }

  /** As the files are named at this moment. */
  names(): Names {
    return new Names(this.#respelled);
  }

  put(entry: Entry): void {
    this.#replace(entry.name, entry);
  }

  /** Unless another entry has taken its name. */
  delete(entry: Entry): void {
    if (this.#byName.get(entry.name) === entry) this.#replace(entry.name, undefined);
  }

  /** For what is not worth keeping in memory. */
  async row<Row>(table: Table<Row>, key: string): Promise<Row | undefined> {
    const unsaved = this.#unsaved.get(table);
    if (unsaved?.has(key)) return unsaved.get(key) as Row | undefined;
    return this.#store.read((snapshot) => table.get(snapshot, key));
  }

  putRow<Row>(table: Table<Row>, key: string, row: Row | undefined): void {
    this.#unsaved.set(table, (this.#unsaved.get(table) ?? new Map<string, unknown>()).set(key, row));
  }

  async save(): Promise<void> {
    const { cursor, pages, folders } = this.backlog;
    const backlog = { vault: this.#vault, cursor, pages: [...pages], folders: [...folders] };
    const summary = { ...backlog, checksum: this.#checksum, unstamped: this.#unstamped.size > 0 };
    if (JSON.stringify(summary) !== this.#savedSummary) this.putRow(summaryRows, "", summary);
    if (this.#unsaved.size === 0) return;
    this.version = await transact(this.#store, (tx) => {
      for (const [table, rows] of this.#unsaved) for (const [key, row] of rows) table.put(tx, key, row);
      return Promise.resolve(tx.snapshot.version + 1);
    });
    this.#unsaved.clear();
    this.#savedSummary = JSON.stringify(summary);
  }

  #replace(name: string, entry: Entry | undefined): void {
    const before = this.#byName.get(name);
    if (before) this.#drop(before);
    if (entry) this.#add(entry);
    this.putRow(entryRows, keyOf(name), entry);
    const listedAlike =
      before?.path === entry?.path && before?.page === entry?.page && sameCaption(before, entry);
    if (!listedAlike) this.backlog.folders.add(folderOf((entry ?? before)?.path ?? ""));
  }

  #add(entry: Entry): void {
    const { name, path, page, signature = 1 } = entry;
    this.#byName.set(name, entry);
    if (page) this.#byPage.set(page, [...this.entriesOf(page), entry]);
    else this.#generated.add(entry);
    if (name !== path) this.#respelled.add(entry);
    if (entry.unstamped) this.#unstamped.add(entry);
    this.#checksum = withSignature(this.#checksum, signature);
  }

  #drop(entry: Entry): void {
    const { name, page, signature = 1 } = entry;
    this.#byName.delete(name);
    if (page)
      this.#byPage.set(
        page,
        this.entriesOf(page).filter((other) => other !== entry),
      );
    for (const set of [this.#generated, this.#respelled, this.#unstamped]) set.delete(entry);
    this.#checksum = withSignature(this.#checksum, -signature);
  }
}
