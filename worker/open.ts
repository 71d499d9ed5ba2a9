import type { VaultId } from "../core/ids.ts";
import { cipherOf } from "../core/log/cipher.ts";
import { signerOf } from "../core/log/keys.ts";
import { Replica } from "../core/replica.ts";
import { type Entry, entryOf, storageOf } from "./registry.ts";
import { BrowserBlobs } from "./store/blobs.ts";
import { IndexedStore } from "./store/store.ts";

export const keysOf = async ({ keys, secret }: Pick<Entry, "keys" | "secret">) => ({
  signer: await signerOf(keys),
  cipher: secret && (await cipherOf(secret)),
});

/** Every tab opens a replica of its own over the same storage, as processes do on the command line. */
export async function openReplica(
  entry: Entry,
  store = new IndexedStore(storageOf(entry.id).store),
): Promise<Replica> {
  const names = storageOf(entry.id);
  return Replica.open({
    ...(await keysOf(entry)),
    store,
    cache: new IndexedStore(names.cache, "relaxed"),
    blobs: new BrowserBlobs(names.blobs),
  });
}

/** For a service worker, which may be stopped between any two events. */
export async function withReplica<T>(id: VaultId, body: (replica: Replica) => Promise<T>): Promise<T> {
  const replica = await openReplica(await entryOf(id));
  try {
    return await body(replica);
  } finally {
    await replica.close();
  }
}
