/** What a tab can ask about the vaults that this browser holds. */
import { deleteDB } from "idb";
import type { Bytes } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import type { VaultId } from "../core/ids.ts";
import { cipherOf, VAULT_KEY_BYTES } from "../core/log/cipher.ts";
import { generateKey } from "../core/log/keys.ts";
import { type Founding, foundVault, vaultName } from "../core/people/found.ts";
import { parseHostingLink, parseLink } from "../core/people/links.ts";
import { parseRecoveryKey } from "../core/people/secrets.ts";
import { systemRandom } from "../core/ports.ts";
import { Replica } from "../core/replica.ts";
import { MemoryBlobs, MemoryStore } from "../core/store/memory.ts";
import { keysOf, openReplica } from "./open.ts";
import { allEntries, amendEntry, entryOf, storageOf, updateEntry, type VaultSummary } from "./registry.ts";
import { closeEverywhere, sessionOf } from "./session.ts";
import { removeOriginFolder } from "./store/files.ts";

/** WebKit fails to make about one key in 250. */
const newKeys = () => generateKey(false).catch(() => generateKey(false));

export async function list(): Promise<VaultSummary[]> {
  const entries = (await allEntries()).filter(({ successor }) => !successor);
  entries.sort((left, right) => left.name.localeCompare(right.name));
  return entries.map(({ id, name, hub, secret }) => ({ id, name, hub, encrypted: secret !== undefined }));
}

export async function create({
  encrypted,
  ...founding
}: Founding & { encrypted?: boolean }): Promise<VaultId> {
  const keys = { keys: await newKeys(), secret: encrypted ? systemRandom(VAULT_KEY_BYTES) : undefined };
  // Storage is named by the vault's id, which is the hash of its first record.
  const memory = { store: new MemoryStore(), cache: new MemoryStore(), blobs: new MemoryBlobs() };
  const founder = await Replica.open({ ...memory, ...(await keysOf(keys)) });
  const { vault: id } = await foundVault(founder, founding);
  const entry = { ...keys, id, name: await vaultName(founder), cloned: true };
  const replica = await openReplica(entry);
  for await (const record of founder.log.since(new Map())) await replica.receive([record]);
  await replica.close();
  await updateEntry(id, () => entry);
  return id;
}

/**
 * Resolves before the hub is asked: the vault's status tells how the clone goes. A link to a vault that is already
 * here keeps its pages and its key.
 */
export async function join(link: string, name: string): Promise<VaultId> {
  const { vault: id, hub, invite, key } = parseLink(link);
  const fresh = { id, name: new URL(hub).host, keys: await newKeys(), cloned: false };
  await updateEntry(id, (held) =>
    held?.hub && held.hub !== hub ? held : { ...fresh, ...held, hub, credentials: { invite, name } },
  );
  const entry = await entryOf(id);
  // Whoever has seen a vault's address could otherwise have its pages sent to a hub of their own.
  if (entry.hub !== hub) {
    const advice = "Use an invite from there, or remove the vault from this browser first.";
    throw new OkfError("bad-invite", `This browser syncs that vault with ${entry.hub ?? ""}. ${advice}`);
  }
  if (key && key.join() !== entry.secret?.join()) await keepSecret(id, key);
  (await sessionOf(id)).link.retry();
  return id;
}

/** Puts a vault on the hub that a hosting link names. */
export async function host(id: VaultId, link: string): Promise<void> {
  const { hub, ticket } = parseHostingLink(link);
  await amendEntry(id, { hub, credentials: { ticket } });
  (await sessionOf(id)).link.retry();
}

/** Lets this browser read an encrypted vault that it holds without the key. Tabs must then open it again. */
export const unlock = (id: VaultId, recoveryKey: string): Promise<void> =>
  keepSecret(id, parseRecoveryKey(recoveryKey));

async function keepSecret(id: VaultId, secret: Bytes): Promise<void> {
  const { keyId } = (await sessionOf(id)).replica.governance;
  if (keyId && keyId !== (await cipherOf(secret)).id) {
    throw new OkfError("no-key", "That is the key of another vault. Check which one you copied.");
  }
  await amendEntry(id, { secret });
  await closeEverywhere(id);
}

/** Deletes this browser's copy, with whatever it has not sent. */
export async function remove(id: VaultId): Promise<void> {
  const names = storageOf(id);
  await updateEntry(id, () => undefined);
  await closeEverywhere(id);
  await Promise.all(Object.values(names).map((name) => deleteDB(name)));
  await removeOriginFolder(names.blobs);
}

export const moveOn = async (id: VaultId) => (await import("./succession.ts")).moveOn(id, remove);
