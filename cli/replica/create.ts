import { rmSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { basename } from "node:path";
import type { Bytes } from "../../core/bytes.ts";
import { foundVault } from "../../core/people/found.ts";
import { createHome, type Home } from "./home.ts";
import { forgetKeys, newSecret, writeKeys } from "./keys.ts";
import { openReplica } from "./open.ts";

/** What to call this user where they give no name. */
export const userName = (): string => process.env.OKFHUB_NAME || userInfo().username;

/** An empty replica with a key of its own. It takes the vault of the first records that it receives. */
export function createReplica(dir: string, options: { bare?: boolean; vaultKey?: Bytes } = {}): Home {
  const home = createHome(dir, options.bare ?? false);
  writeKeys(home, { seed: newSecret(), vaultKey: options.vaultKey });
  return home;
}

/** Undoes `createReplica`. */
export function discardReplica(home: Home): void {
  forgetKeys(home);
  rmSync(home.state, { recursive: true });
}

interface VaultOptions {
  /** The folder's name, unless given. */
  readonly name?: string;
  readonly founder?: string;
  readonly bare?: boolean;
  readonly encrypted?: boolean;
}

/** A replica that founds a vault and is its keeper. It has read no file yet. The caller closes it. */
export async function createVault(dir: string, options: VaultOptions = {}) {
  const { name = basename(dir), founder = userName(), bare, encrypted } = options;
  const home = createReplica(dir, { bare, vaultKey: encrypted ? newSecret() : undefined });
  const replica = await openReplica(home);
  return { home, replica, ...(await foundVault(replica, { name, founder, device: hostname() })) };
}
