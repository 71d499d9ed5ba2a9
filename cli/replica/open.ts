import { join } from "node:path";
import type { VaultId } from "../../core/ids.ts";
import { cipherOf } from "../../core/log/cipher.ts";
import { signerFromSeed } from "../../core/log/keys.ts";
import type { BlobStore } from "../../core/ports.ts";
import { Replica } from "../../core/replica.ts";
import type { Context } from "../command.ts";
import { Output } from "../output.ts";
import { FileBlobs } from "../store/blobs.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { generationDir } from "./generations.ts";
import { findHome, type Home } from "./home.ts";
import { type Keys, readKeys } from "./keys.ts";

interface OpenOptions {
  /** A generation other than the current one. */
  readonly vault?: VaultId;
  /** Or the directory of one that is being made. */
  readonly dir?: string;
  readonly guard?: (blobs: BlobStore) => BlobStore;
}

/** The caller closes it. */
export async function openReplica(home: Home, options?: OpenOptions): Promise<Replica> {
  const { fresh, ...keys } = readKeys(home);
  if (fresh) {
    new Output(false).warn(
      `${home.dir} is a copy, or its key is not in the config directory, so it has been given a key of its ` +
        "own. Its changes count once that key is admitted: sync, or see `okfhub add-writer`.",
    );
  }
  return openWith(home, keys, options);
}

export const identityOf = async ({ seed, vaultKey }: Keys) => ({
  signer: await signerFromSeed(seed),
  cipher: vaultKey && (await cipherOf(vaultKey)),
});

export async function openWith(home: Home, keys: Keys, options: OpenOptions = {}): Promise<Replica> {
  const dir = options.dir ?? generationDir(home, options.vault);
  const blobs = new FileBlobs(join(home.state, "blobs"));
  return Replica.open({
    ...(await identityOf(keys)),
    store: new LmdbStore(join(dir, "store")),
    cache: new LmdbStore(join(dir, "cache"), { durable: false }),
    blobs: options.guard?.(blobs) ?? blobs,
  });
}

/** Runs `body` on the replica that the command is in, and touches no file. Compare `inStep`. */
export async function withReplica<T>(
  context: Pick<Context, "dir">,
  body: (replica: Replica, home: Home) => T | Promise<T>,
): Promise<T> {
  const home = findHome(context.dir);
  const replica = await openReplica(home);
  try {
    return await body(replica, home);
  } finally {
    await replica.close();
  }
}
