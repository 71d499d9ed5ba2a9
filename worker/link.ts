import { OkfError } from "../core/errors.ts";
import type { VaultId } from "../core/ids.ts";
import { vaultName } from "../core/people/found.ts";
import { handOver } from "../core/people/keeper.ts";
import type { ByteStream } from "../core/ports.ts";
import type { Replica } from "../core/replica.ts";
import { Link } from "../core/sync/link.ts";
import { logIn, socketUrl } from "../core/sync/login.ts";
import type { Peer } from "../core/sync/options.ts";
import type { LinkStatus } from "../core/sync/status.ts";
import { amendEntry, entryOf } from "./registry.ts";
import { openSocket } from "./socket.ts";

/** What the hub's list of a member's devices calls this one. */
function deviceName(): string {
  const first = (...names: string[]) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first("Firefox", "Edg", "Chrome", "Safari")?.replace("Edg", "Edge") ?? "A browser";
  const system = first("iPhone", "iPad", "Android", "Windows", "Mac", "Linux");
  return system ? `${browser} on ${system}` : browser;
}

/** Reads the vault's entry each time, since any tab may have been given another invite. */
export async function connect(replica: Replica, vault: VaultId): Promise<ByteStream> {
  const { hub, credentials } = await entryOf(vault);
  if (!hub) throw new OkfError("not-found", "This vault is on no hub. Put it on one to sync it.");
  const socket = await openSocket(socketUrl(hub, vault));
  const login = { ...credentials, device: deviceName(), signer: replica.ports.signer, hub, vault };
  return logIn(socket, login);
}

export function linkTo(replica: Replica, vault: VaultId): Link {
  async function pulled(peer: Peer) {
    if (peer.vault !== undefined) return;
    await handOver(replica, peer.writer, new URL((await entryOf(vault)).hub ?? "").hostname);
  }
  return new Link(replica, { vault, heal: true, connect: () => connect(replica, vault), pulled });
}

/** Attachments may still be on their way. */
export const hasAllRecords = ({ state, progress, fetching }: LinkStatus): boolean =>
  state === "synced" || (progress !== undefined && progress.total - progress.done === fetching);

/** An invite stays until the hub has served this browser a whole clone, for until then it may need it again. */
export async function noteCloned(replica: Replica, vault: VaultId): Promise<void> {
  const { cloned, credentials, name } = await entryOf(vault);
  const changes = { cloned: true, credentials: undefined, name: await vaultName(replica) };
  if (!cloned || credentials || name !== changes.name) await amendEntry(vault, changes);
}
