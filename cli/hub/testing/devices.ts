import { cipherOf } from "../../../core/log/cipher.ts";
import { parseLink } from "../../../core/people/links.ts";
import type { Replica } from "../../../core/replica.ts";
import { Link } from "../../../core/sync/link.ts";
import { logIn, socketUrl } from "../../../core/sync/login.ts";
import { syncOnce } from "../../../core/sync/once.ts";
import type { LinkStatus } from "../../../core/sync/status.ts";
import { newReplica } from "../../../core/testing/replicas.ts";
import { connectSocket } from "../../remotes/socket.ts";
import type { Defer } from "../../testing/computer.ts";

/** A replica in memory, which reaches a real hub by an invite link. */
export async function device(link: string, name = "guest") {
  const { hub, vault, invite, key } = parseLink(link);
  const replica: Replica = await newReplica({ cipher: key && (await cipherOf(key)) });
  const { signer } = replica.ports;
  const connect = async () =>
    logIn(await connectSocket(socketUrl(hub, vault)), { signer, hub, vault, invite, name });
  return {
    replica,
    connect,
    sync: async () => syncOnce(replica, await connect()),
    /** Stays connected until the test ends. */
    live(defer: Defer) {
      const link = new Link(replica, { connect, heal: true, maxBackoff: 250 });
      defer(() => link.close());
      return link;
    },
  };
}

/** Resolves with the first status that is in this state, or that `wanted` accepts. */
export function reaches(link: Link, wanted: LinkStatus["state"] | ((status: LinkStatus) => boolean)) {
  return new Promise<LinkStatus>((resolve) => {
    const stop = link.subscribe(check);
    function check(status: LinkStatus) {
      if (typeof wanted === "string" ? status.state !== wanted : !wanted(status)) return;
      stop();
      resolve(status);
    }
    check(link.status);
  });
}
