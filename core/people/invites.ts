import { hash } from "../../wasm/hash.ts";
import { OkfError } from "../errors.ts";
import { type Governance, type Invite, MAX_OPEN, mayInvite } from "../governance/governance.ts";
import type { Role } from "../governance/ops.ts";
import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { keyOf, vaultOf } from "./found.ts";
import { formatLink, hubOf, newSecret } from "./links.ts";
import { assertOpen, ownMember } from "./members.ts";
import { checkedName } from "./names.ts";
import { policyOf, type Terms } from "./terms.ts";

const HOUR = 60 * 60 * 1000;
export const INVITE_HOURS = 7 * 24;
const MAX_INVITE_HOURS = 366 * 24;

export interface InviteOptions extends Terms {
  /** Any address on the hub where the guest will connect. */
  readonly hub: string;
  /** Invites another device of a member, by id, or of `"self"`. It takes that member's name and terms. */
  readonly member?: string;
  /** For a newcomer: a writer by default, who names itself. */
  readonly role?: Role;
  readonly name?: string;
  readonly kind?: "person" | "agent";
  readonly hours?: number;
}

/** The issuer is hashed in, so nobody can capture an invite by issuing another under its public id. */
const inviteId = (issuer: WriterId, secret: string) => hash("invite", issuer, secret).slice(0, 32);

/** The link works once the hub has this replica's records, and cannot be shown again. */
export async function createInvite(
  replica: Replica,
  options: InviteOptions,
): Promise<{ link: string; id: string; expires: number }> {
  const { hours = INVITE_HOURS } = options;
  if (!(hours > 0 && hours <= MAX_INVITE_HOURS))
    throw new OkfError("invalid", "An invite lasts for up to a year.");
  const { writer: issuer, ports } = replica;
  const [hub, vault, secret] = [hubOf(options.hub), vaultOf(replica), newSecret(ports.random)];
  const [id, now] = [inviteId(issuer, secret), ports.clock.now()];
  const expires = Math.ceil(now + hours * HOUR);
  const guest = await guestOf(replica, options);
  await replica.govern((governance) => {
    assertOpen(governance);
    if (!mayInvite(governance, { issuer, for: guest })) {
      throw new OkfError(
        "forbidden",
        "Only an admin invites others. You can invite another device of your own.",
      );
    }
    const open = governance.invites.filter((each) => each.issuer === issuer && each.expires > now);
    if (open.length >= MAX_OPEN && issuer !== governance.keeper) {
      throw new OkfError("limit", `This device has ${MAX_OPEN} open invites. Withdraw some first.`);
    }
    return [{ op: "invite", id, expires, for: guest }];
  });
  return { link: formatLink({ hub, vault, invite: secret, key: keyOf(replica)?.key }), id, expires };
}

async function guestOf(replica: Replica, options: InviteOptions): Promise<Invite["for"]> {
  const { member, name, role = "writer", kind = "person" } = options;
  if (member !== undefined) return { member: member === "self" ? ownMember(replica).id : member };
  const policy = await policyOf(replica, options);
  return { role, kind, policy, ...(name !== undefined && { name: checkedName(name) }) };
}

export function withdrawInvite(replica: Replica, id: string): Promise<void> {
  return replica.govern((governance) => {
    const named = governance.invites.filter((invite) => invite.id === id);
    if (named.length === 0)
      throw new OkfError("not-found", "There is no such invite: it is used or withdrawn.");
    if (!named.some((invite) => mayInvite(governance, { ...invite, issuer: replica.writer }))) {
      throw new OkfError("forbidden", "Only an admin withdraws an invite for somebody else.");
    }
    return [{ op: "withdraw", invite: id }];
  });
}

/** The open invite that a link's secret stands for. */
export function inviteFor({ invites }: Governance, secret: string): Invite | undefined {
  const ids = new Map(
    [...new Set(invites.map(({ issuer }) => issuer))].map((key) => [key, inviteId(key, secret)]),
  );
  return invites.find(({ id, issuer }) => id === ids.get(issuer));
}
