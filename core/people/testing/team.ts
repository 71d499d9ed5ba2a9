import type { Replica, ReplicaPorts } from "../../replica.ts";
import { admitted, type Visit } from "../../sync/login.ts";
import { syncOnce } from "../../sync/once.ts";
import { pipe } from "../../sync/pipe.ts";
import { newReplica } from "../../testing/replicas.ts";
import { Door } from "../door.ts";
import { foundVault } from "../found.ts";
import { createInvite, type InviteOptions } from "../invites.ts";
import { parseLink } from "../links.ts";

export const HUB = "https://hub.example";

/** A vault behind a door, with no sockets. Its founder's replica is the hub's. */
export async function team(ports: Partial<ReplicaPorts> = {}) {
  const hub = await newReplica(ports);
  await foundVault(hub, { name: "Secret plans", founder: "owner" });
  return behindDoor(hub);
}

export function behindDoor(hub: Replica, vault = hub.vault) {
  const door = new Door(hub, { onError: (error) => void Promise.reject(error) });

  function connect({ writer }: Replica, visit: Partial<Visit> = {}) {
    const [near, far] = pipe();
    void door.receive(far, { writer, vault, sponsored: false, ...visit });
    return admitted(near);
  }
  const sync = async (device: Replica, visit?: Partial<Visit>) =>
    syncOnce(device, await connect(device, visit));
  const invite = async (options: Partial<InviteOptions> = {}, issuer = hub) =>
    parseLink((await createInvite(issuer, { hub: HUB, ...options })).link).invite;

  async function join(name: string, options: Partial<InviteOptions> = {}) {
    const device = await newReplica({ cipher: hub.ports.cipher });
    await sync(device, { invite: await invite(options), name });
    return device;
  }
  return { hub, connect, sync, invite, join };
}

export const paths = async ({ pages }: Replica) => (await pages.list()).map(({ path }) => path);
