import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import { vaultOf } from "../../core/people/found.ts";
import { answerRequests } from "../../core/people/keeper.ts";
import { Pace } from "../../core/people/pace.ts";
import type { Replica } from "../../core/replica.ts";
import { Link } from "../../core/sync/link.ts";
import type { AccessPolicy } from "../../core/sync/options.ts";
import { pipe } from "../../core/sync/pipe.ts";
import { serve } from "../../core/sync/serve.ts";
import { Output } from "../output.ts";
import { syncRemote } from "../remotes/sync.ts";
import { generations } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { readKeys } from "../replica/keys.ts";
import { openReplica } from "../replica/open.ts";
import { followSuccessor } from "../upkeep/succession.ts";
import { Desk } from "./desk.ts";
import { admit, agentHome } from "./enrol.ts";

export interface Agent {
  readonly desk: Desk;
  /** Hands over whatever the agent has written, first. */
  close(): Promise<void>;
}

/** What a rate ceiling still holds back after this long stays in the agent's replica, for its next start. */
const PARTING_MS = 2000;

/** Resolves once a link has nothing more that it can do for the moment, or at `patience`. */
function settled(link: Link, patience: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const stop = link.subscribe(check);
    function check() {
      if (link.status.state === "syncing" && !patience.aborted) return;
      stop();
      resolve();
    }
    patience.addEventListener("abort", check);
    check();
  });
}

/** An agent keeps its key through compactions, and brings across what it had written too late. */
async function openOwnReplica(host: Replica, home: Home, name: string): Promise<Replica> {
  const first = generations.read(home).successors[0]?.of ?? vaultOf(host);
  const own = agentHome(first, name, readKeys(home).vaultKey);
  const remote = { name: "its host", address: { kind: "file", path: home.dir }, isDefault: false } as const;
  for (const out = new Output(false); ;) {
    const replica = await openReplica(own);
    if ((replica.vault ?? host.vault) === host.vault) return replica;
    try {
      await syncRemote(replica, own, remote, { out });
      if (!(await followSuccessor(own, replica, out, remote)))
        throw new OkfError("sealed", "The vault was compacted. Sync first.");
    } finally {
      await replica.close();
    }
  }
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
  const replica = await openOwnReplica(host, home, name);
  await admit(host, replica.writer, name, terms).catch(async (error: unknown) => {
    await replica.close();
    throw error;
  });
  const [pace, closing, pulled] = [new Pace(host), new AbortController(), new AbortController()];
  const policy: AccessPolicy = {
    accept: (records) => pace.admit(records, replica.writer, closing.signal),
    stored: () => answerRequests(host),
  };
  const link = new Link(replica, {
    pulled: () => pulled.abort(),
    heal: true,
    connect() {
      const [near, far] = pipe();
      // Whatever goes wrong there reaches the link as an error frame.
      serve(host, far, policy).catch(() => undefined);
      return Promise.resolve(near);
    },
  });
  await settled(link, pulled.signal);
  const desk = new Desk(replica, name, () => link.status);
  return {
    desk,
    async close() {
      await settled(link, AbortSignal.timeout(PARTING_MS));
      closing.abort();
      await Promise.all([link.close(), desk.catalog.close()]);
      await replica.close();
    },
  };
}
