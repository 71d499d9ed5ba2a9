import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Bytes, fromHex, toHex } from "../../core/bytes.ts";
import { systemRandom } from "../../core/ports.ts";
import { configDir } from "../config.ts";
import { readJson, writeJson } from "../store/durable.ts";
import { type Home, keyNameAt, renameKeys } from "./home.ts";

export interface Keys {
  /** The secret behind the replica's signing key. */
  readonly seed: Bytes;
  /** An encrypted vault's key, if this replica may read its pages. */
  readonly vaultKey?: Bytes;
}

const secret = z.string().check(z.regex(/^[0-9a-f]{64}$/));
/** `dir` is the folder that the keys belong to. */
const fileShape = z.object({ dir: z.string(), seed: secret, vaultKey: z.optional(secret) });

export const newSecret = (): Bytes => systemRandom(32);

/** A working folder gets shared, zipped and committed, so its secrets are kept elsewhere. */
const keysPath = (home: Home) =>
  home.bare ? join(home.state, "keys.json") : join(configDir(), "keys", `${keyNameAt(home.dir)}.json`);

export const forgetKeys = (home: Home): void => rmSync(keysPath(home), { force: true });

/** Takes effect when the replica is next opened. */
export function writeKeys(home: Home, { seed, vaultKey }: Keys): void {
  writeJson(keysPath(home), { dir: home.dir, seed: toHex(seed), vaultKey: vaultKey && toHex(vaultKey) });
}

/**
 * Two replicas that signed with one key would fork its chain. So a folder that was moved keeps its key, and one
 * that was copied, or came from another computer, is given a `fresh` one.
 */
export function readKeys(home: Home): Keys & { readonly fresh: boolean } {
  const file = readJson(keysPath(home), fileShape);
  const vaultKey = file?.vaultKey === undefined ? undefined : fromHex(file.vaultKey);
  const elsewhere = file && !home.bare && file.dir !== home.dir;
  if (!file || (elsewhere && keyNameAt(file.dir) === keyNameAt(home.dir) && !isAlias(file.dir, home))) {
    const keys = { seed: newSecret(), vaultKey };
    renameKeys(home);
    writeKeys(home, keys);
    return { ...keys, fresh: true };
  }
  const keys = { seed: fromHex(file.seed), vaultKey };
  if (elsewhere) writeKeys(home, keys);
  return { ...keys, fresh: false };
}

/** The keys that were made for this very folder, if this user has them. Writes nothing. */
export function ownKeys(home: Home): Keys | undefined {
  const file = readJson(keysPath(home), fileShape);
  if (!file || !(home.bare || file.dir === home.dir)) return undefined;
  return {
    seed: fromHex(file.seed),
    vaultKey: file.vaultKey === undefined ? undefined : fromHex(file.vaultKey),
  };
}

/** One directory can have two names: by a link left where it was, a second mount, or letter case. */
function isAlias(dir: string, home: Home): boolean {
  const [left, right] = [statSync(dir, { bigint: true }), statSync(home.dir, { bigint: true })];
  return left.dev === right.dev && left.ino === right.ino;
}
