import { messageOf, OkfError } from "../../core/errors.ts";
import { isKeeper } from "../../core/people/keeper.ts";
import type { Replica } from "../../core/replica.ts";
import type { Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import type { Line } from "../output.ts";
import { listRemotes, type Remote } from "../remotes/remotes.ts";
import { syncRemote } from "../remotes/sync.ts";
import { isTrusted } from "../remotes/trust.ts";
import type { Home } from "../replica/home.ts";

/** The default remote, if this user has trusted it. */
export const centralRemote = (home: Home): Remote | undefined =>
  listRemotes(home).find(({ isDefault, address }) => isDefault && isTrusted(home, address));

/** Brings this replica's records to the keeper if it can. Returns whether the keeper has them. */
export async function reachKeeper(replica: Replica, home: Home, context: Context): Promise<boolean> {
  if (isKeeper(replica)) return true;
  const remote = centralRemote(home);
  if (!remote) return false;
  try {
    return (await syncRemote(replica, home, remote, context)).peer.writer === replica.governance.keeper;
  } catch (error) {
    if (!(error instanceof OkfError)) throw error;
    context.out.warn(messageOf(error));
    return false;
  }
}

/** Says what is so, once the keeper has had its chance to act. */
type Telling = () => { facts: object; line: Line } | Promise<{ facts: object; line: Line }>;

/** Runs a command that makes a request, and tells whether the keeper has acted on it yet. */
export function askKeeper(context: Context, ask: (replica: Replica) => Promise<Telling>): Promise<void> {
  return inStep(context, async (replica, home) => {
    // The request is checked against the vault as it is, so that the keeper has no cause to decline it.
    const isOnline = await reachKeeper(replica, home, context);
    const tell = await ask(replica);
    if (isOnline) await reachKeeper(replica, home, context);
    const pending = replica.governance.requests.some(({ issuer }) => issuer === replica.writer);
    const waits = "Asked. It takes effect when the vault's keeper has the request: run `okfhub sync`.";
    const { facts, line } = await tell();
    context.out.result({ ...facts, pending }, [pending ? waits : line]);
  });
}
