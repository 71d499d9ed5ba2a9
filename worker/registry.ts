import type { Bytes } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import type { VaultId } from "../core/ids.ts";
import type { Credentials } from "../core/sync/login.ts";
import { Database } from "./store/database.ts";

/** A vault that this browser holds, and what it takes to open it. */
export interface Entry {
  readonly id: VaultId;
  readonly name: string;
  /** The private key cannot be extracted. */
  readonly keys: CryptoKeyPair;
  /** The key of an encrypted vault. */
  readonly secret?: Bytes;
  /** The origin of the vault's hub. */
  readonly hub?: string;
  /** What to show the hub until it has admitted this browser. */
  readonly credentials?: Credentials;
  /** This browser has, at some time, held all that the hub did. */
  readonly cloned: boolean;
  /** The vault was compacted, and this browser has moved on to that one. */
  readonly successor?: VaultId;
}

export type VaultSummary = Pick<Entry, "id" | "name" | "hub"> & { readonly encrypted: boolean };

const VAULTS = "vaults";
const database = new Database("okfhub", [VAULTS]);

/** The names of a vault's databases. Its folder of blobs is named as their database is. */
export const storageOf = (id: VaultId) => ({
  store: `okfhub-${id}`,
  cache: `okfhub-${id}-cache`,
  blobs: `okfhub-${id}-blobs`,
});

export const allEntries = (): Promise<Entry[]> => database.use((db) => db.getAll(VAULTS) as Promise<Entry[]>);

export async function entryOf(id: VaultId): Promise<Entry> {
  const entry = await database.get<Entry>(VAULTS, id);
  if (!entry)
    throw new OkfError("not-found", "This browser does not hold that vault. Open an invite to join it.");
  return entry;
}

/** Replaces an entry atomically and durably. Undefined is no entry. */
export function updateEntry(
  id: VaultId,
  update: (entry: Entry | undefined) => Entry | undefined,
): Promise<void> {
  return database.use(async (db) => {
    const tx = db.transaction(VAULTS, "readwrite", { durability: "strict" });
    const write = (entry?: Entry) => (entry ? tx.store.put(entry, id) : tx.store.delete(id));
    await Promise.all([
      tx.done,
      tx.store.get(id).then((entry?: Entry): Promise<unknown> => write(update(entry))),
    ]);
  });
}

export const amendEntry = (id: VaultId, changes: Partial<Entry>): Promise<void> =>
  updateEntry(id, (entry) => entry && { ...entry, ...changes });
