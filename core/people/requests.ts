/** What members ask of the keeper. Each fails at once, and writes nothing, if the keeper would decline it. */
import { OkfError } from "../errors.ts";
import { type Governance, grant, MAX_OPEN, mayRequest, requestId } from "../governance/governance.ts";
import type { Change, Role } from "../governance/ops.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { seqsFor, strandsOthers } from "./keeper.ts";
import { assertOpen, findMember, ownMember } from "./members.ts";
import { checkedName } from "./names.ts";
import { policyOf, type Terms } from "./terms.ts";

/** `asked`: it takes effect when the keeper, which is usually the hub, has this replica's records. */
export type Outcome = "done" | "asked";

export async function request(replica: Replica, change: Change): Promise<Outcome> {
  const { writer: issuer } = replica;
  await replica.govern((governance, heads) => {
    assertOpen(governance);
    if (!mayRequest(governance, { issuer, change }))
      throw new OkfError("forbidden", "Only an admin can do that.");
    const seen = seqsFor(governance, heads, change);
    if (strandsOthers({ issuer, change }, heads))
      throw new OkfError("locked", "The vault changed meanwhile. Try again.");
    if (!grant(governance, { change, seen }, seen)) throw refusal(governance, change);
    if (governance.requests.filter((each) => each.issuer === issuer).length >= MAX_OPEN) {
      throw new OkfError("limit", `${MAX_OPEN} requests of this device wait for the keeper. Sync first.`);
    }
    const asking = { op: "request", change, seen } as const;
    const id = requestId({ writer: issuer, seq: heads.get(issuer)?.seq ?? 0 });
    return issuer === governance.keeper ? [asking, { op: "grant", request: id, held: seen }] : [asking];
  });
  return issuer === replica.governance.keeper ? "done" : "asked";
}

function refusal({ keeper = "" as WriterId, members, devices }: Governance, change: Change): OkfError {
  if (change.kind === "admit" && byId(devices, change.writer)) {
    return new OkfError(
      "exists",
      "That key is a member's already, or was removed. A key is admitted only once.",
    );
  }
  if (change.kind === "rename" && byId(members, change.member)?.removed === undefined) {
    return new OkfError("exists", "Another member has that name. Choose another.");
  }
  const keys =
    "member" in change ? byId(members, change.member)?.keys : "writer" in change && [change.writer];
  return keys && keys.includes(keeper)
    ? new OkfError(
        "forbidden",
        "That would lock everybody out: the keeper stays, and its member stays an admin.",
      )
    : new OkfError("not-found", "There is no such member or device, or it is removed already.");
}

export interface Newcomer extends Terms {
  readonly writer: WriterId;
  /** Makes the key a device of this member, by id. */
  readonly member?: string;
  /** Otherwise it is a member of its own: a person and a writer by default. */
  readonly name?: string;
  readonly kind?: "person" | "agent";
  readonly role?: Role;
  readonly device?: string;
}

/** Admits a key from its first op, so what was held for it counts. */
export async function addWriter(replica: Replica, newcomer: Newcomer): Promise<Outcome> {
  const { writer, member, name = writer.slice(0, 8), kind = "person", role = "writer" } = newcomer;
  const device = newcomer.device === undefined ? undefined : checkedName(newcomer.device);
  if (member !== undefined) return request(replica, { kind: "admit", writer, member, device });
  const profile = { name: checkedName(name), kind, role, policy: await policyOf(replica, newcomer) };
  return request(replica, { kind: "admit", writer, member: writer, profile, device });
}

/** Sets a member's role and terms, for all its devices. */
export async function setPolicy(
  replica: Replica,
  id: string,
  terms: Terms & { role?: Role },
): Promise<Outcome> {
  const member = findMember(replica.governance, id);
  // A second change made before the keeper has answered builds on the first.
  const asked = replica.governance.requests
    .map(({ change }) => change)
    .filter((change) => change.kind === "policy");
  const base = asked.findLast((change) => change.member === member.id) ?? member;
  const policy = await policyOf(replica, terms, base.policy);
  return request(replica, { kind: "policy", member: member.id, role: terms.role ?? base.role, policy });
}

export const removeMember = (replica: Replica, member: string): Promise<Outcome> =>
  request(replica, { kind: "remove-member", member });

/** One device, such as a lost one; or a key that waits to be admitted. */
export const removeDevice = (replica: Replica, writer: WriterId): Promise<Outcome> =>
  request(replica, { kind: "remove-device", writer });

/** Without `member`, this device's own. */
export const renameMember = async (replica: Replica, name: string, member?: string): Promise<Outcome> =>
  request(replica, { kind: "rename", member: member ?? ownMember(replica).id, name: checkedName(name) });
