import { vaultOf } from "../../core/people/found.ts";
import { answerRequests } from "../../core/people/keeper.ts";
import type { Replica } from "../../core/replica.ts";
import { Link } from "../../core/sync/link.ts";
import { pipe } from "../../core/sync/pipe.ts";
import { serve } from "../../core/sync/serve.ts";
import { memberOf } from "../../core/vault/governance.ts";
import type { Home } from "../replica/home.ts";
import { readKeys } from "../replica/keys.ts";
import { openReplica } from "../replica/open.ts";
import { Desk } from "./desk.ts";
import { admit, agentHome } from "./enrol.ts";

export interface Agent {
  readonly desk: Desk;
  /** Hands over whatever the agent has written, first. */
  close(): Promise<void>;
}

/** Resolves once a link has nothing more that it can do for the moment. */
function settled(link: Link): Promise<void> {
  return new Promise((resolve) => {
    const check = () => link.status.state !== "syncing" && (stop(), resolve());
    const stop = link.subscribe(check);
    check();
  });
}

/**
 * The agent called `name`, live with the replica in `home` and through that with its remotes. A replica that
 * joined on an agent's invite is that agent itself.
 */
export async function openAgent(
  host: Replica,
  home: Home,
  name: string,
  terms: Parameters<typeof admit>[3] = {},
): Promise<Agent> {
  if (memberOf(host.governance, host.writer)?.kind === "agent") {
    const desk = new Desk(host, name);
    return { desk, close: () => desk.catalog.close() };
  }
  const replica = await openReplica(agentHome(vaultOf(host), name, readKeys(home).vaultKey));
  await admit(host, replica.writer, name, terms);
  const link = new Link(replica, {
    heal: true,
    connect() {
      const [near, far] = pipe();
      // Whatever goes wrong there reaches the link as an error frame.
      serve(host, far, { stored: () => answerRequests(host) }).catch(() => undefined);
      return Promise.resolve(near);
    },
  });
  await settled(link);
  const desk = new Desk(replica, name, () => link.status);
  return {
    desk,
    async close() {
      await settled(link);
      await Promise.all([link.close(), desk.catalog.close()]);
      await replica.close();
    },
  };
}
