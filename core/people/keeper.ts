/** What the keeper's replica does by itself. On any other replica these do nothing. */
import { type Governance, grant, mayRequest, type Request } from "../governance/governance.ts";
import type { Change, GovernanceOp, Seqs } from "../governance/ops.ts";
import { concerned } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import type { Heads } from "../log/chain.ts";
import type { Replica } from "../replica.ts";
import { fittedName } from "./names.ts";

export const isKeeper = ({ writer, governance }: Replica): boolean =>
  writer === governance.keeper && !governance.sealed;

/** How many ops a replica holds of each key that a change would bind. */
export const seqsFor = (governance: Governance, heads: Heads, change: Change): Seqs =>
  concerned(governance, change).map((writer) => [writer, heads.get(writer)?.seq ?? 0]);

/**
 * Whether a seal would leave out something that the keeper has acknowledged. Its author might never connect
 * again to bring it across.
 */
export const strandsOthers = (
  { issuer, change }: Pick<Request, "issuer" | "change">,
  heads: Heads,
): boolean => {
  if (change.kind !== "seal") return false;
  const ends = new Map(change.seqs);
  return [...heads].some(([writer, { seq }]) => writer !== issuer && seq > (ends.get(writer) ?? 0));
};

/** Grants every request that is possible, oldest first, and declines the others. */
export async function answerRequests(replica: Replica): Promise<void> {
  if (!isKeeper(replica) || replica.governance.requests.length === 0) return;
  await replica.govern((before, heads) => {
    const answers: GovernanceOp[] = [];
    let governance = before;
    for (const request of before.keeper === replica.writer ? before.requests : []) {
      // An earlier answer may have ended the vault, or the right to ask.
      if (governance.sealed || !mayRequest(governance, request)) continue;
      const held = seqsFor(governance, heads, request.change);
      const granted = !strandsOthers(request, heads) && grant(governance, request, held);
      answers.push(
        granted ? { op: "grant", request: request.id, held } : { op: "decline", request: request.id },
      );
      governance = granted || governance;
    }
    return answers;
  });
}

/** Write access to the keeper's files, by SSH or on one disk, makes a key that the vault has never met a writer. */
export async function admitByAccess(replica: Replica, writer: WriterId, name?: string): Promise<void> {
  if (!isKeeper(replica) || byId(replica.governance.devices, writer)) return;
  const profile = {
    name: fittedName(name, writer.slice(0, 8)),
    kind: "person",
    role: "writer",
    policy: {},
  } as const;
  await replica.govern(({ devices }) =>
    byId(devices, writer) ? [] : [{ op: "add-writer", writer, member: writer, profile }],
  );
}

/** Makes the replica `writer` the keeper, as a hub called `name`. Returns whether this one had the role to give. */
export async function handOver(replica: Replica, writer: WriterId, name: string): Promise<boolean> {
  if (!isKeeper(replica) || writer === replica.writer) return false;
  await answerRequests(replica);
  await replica.govern(() => [{ op: "handover", writer, name: fittedName(name, "Hub") }]);
  return replica.governance.keeper === writer;
}
