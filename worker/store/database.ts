import { type IDBPDatabase, openDB } from "idb";
import { messageOf, OkfError } from "../../core/errors.ts";

/** The version of everything that okfhub keeps in IndexedDB. */
const FORMAT = 1;

export const isNamed = (error: unknown, ...names: string[]): boolean =>
  error instanceof DOMException && names.includes(error.name);

/** What to tell a user about a failure of IndexedDB or of the origin's file system. */
export function storageFault(cause: unknown): OkfError {
  if (cause instanceof OkfError) return cause;
  if (isNamed(cause, "VersionError")) {
    const message = "A newer okfhub stored this vault. Go online and reload to update; nothing was changed.";
    return new OkfError("upgrade-required", message, { cause });
  }
  const message = isNamed(cause, "QuotaExceededError")
    ? "This browser's storage is full. Free some space on the device, then try again."
    : `This browser's storage failed (${messageOf(cause)}). Reload, or restart the browser.`;
  return new OkfError("io", message, { cause });
}

/** An IndexedDB database that is opened when first needed, and again whenever the browser closes it. */
export class Database {
  readonly name: string;
  readonly #stores: readonly string[];
  #connection?: Promise<IDBPDatabase>;
  #existed = false;

  constructor(name: string, stores: readonly string[]) {
    this.name = name;
    this.#stores = stores;
  }

  /** `work` is run again if it loses the connection, so it must write in one transaction. */
  async use<T>(work: (db: IDBPDatabase) => Promise<T>): Promise<T> {
    for (let retries = 2; ; retries--) {
      const connection = (this.#connection ??= this.#open());
      try {
        return await work(await connection);
      } catch (error) {
        if (connection === this.#connection) this.close();
        const lost = isNamed(error, "InvalidStateError", "UnknownError", "AbortError");
        if (!lost || retries === 0) throw storageFault(error);
      }
    }
  }

  /** Resolves once the row is durable. An undefined value deletes it. */
  async put(store: string, key: IDBValidKey, value: unknown): Promise<void> {
    await this.use((db) => {
      const tx = db.transaction(store, "readwrite", { durability: "strict" });
      return Promise.all([tx.done, value === undefined ? tx.store.delete(key) : tx.store.put(value, key)]);
    });
  }

  get<Row>(store: string, key: IDBValidKey | IDBKeyRange): Promise<Row | undefined> {
    return this.use((db) => db.get(store, key) as Promise<Row | undefined>);
  }

  /** Transactions under way still finish. */
  close(): void {
    this.#connection?.then((db) => db.close()).catch(() => undefined);
    this.#connection = undefined;
  }

  async #open(): Promise<IDBPDatabase> {
    let vanished = false;
    const db = await openDB(this.name, FORMAT, {
      upgrade: (db, _from, _to, tx) => {
        // To make it afresh would let this tab write on top of a history that is gone.
        vanished = this.#existed;
        if (!vanished) return this.#stores.forEach((store) => db.createObjectStore(store));
        tx.done.catch(() => undefined);
        tx.abort();
      },
      blocking: () => this.close(),
    }).catch((error: unknown) => {
      if (!vanished) throw error;
      throw new OkfError(
        "io",
        "This vault's storage was removed from the browser. Reload to fetch it again.",
      );
    });
    this.#existed = true;
    return db;
  }
}
