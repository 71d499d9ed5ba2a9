import { OkfError } from "../errors.ts";
import { type Governance, type Invite, memberOf, type Request } from "../governance/governance.ts";
import type { Profile } from "../governance/ops.ts";
import { activeMember, isRevoked, type Member } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { termsOf } from "./terms.ts";

export interface DeviceListing {
  readonly writer: WriterId;
  readonly name?: string;
  readonly ops: number;
  readonly removed: boolean;
  readonly keeper: boolean;
  /** It is this replica. */
  readonly own: boolean;
}

export interface MemberListing extends Omit<Profile, "policy">, Awaited<ReturnType<typeof termsOf>> {
  readonly id: string;
  readonly devices: readonly DeviceListing[];
  readonly removed: boolean;
  readonly own: boolean;
}

export interface People {
  /** By name, with the removed last. */
  readonly members: readonly MemberListing[];
  /** Keys that have written and are not admitted. Their ops are held until they are. */
  readonly waiting: readonly { readonly writer: WriterId; readonly ops: number }[];
  readonly invites: readonly Invite[];
  /** What the keeper has yet to answer. */
  readonly requests: readonly Request[];
}

export async function listPeople(replica: Replica): Promise<People> {
  const { governance, log, ports } = replica;
  const describe = async ({
    id,
    name,
    kind,
    role,
    policy,
    keys,
    removed,
  }: Member): Promise<MemberListing> => ({
    ...{ id, name, kind, role, ...(await termsOf(replica, policy)) },
    removed: removed ?? false,
    own: keys.includes(replica.writer),
    devices: keys.map((writer) => ({
      writer,
      name: byId(governance.devices, writer)?.name,
      ops: log.heads.get(writer)?.seq ?? 0,
      removed: isRevoked(byId(governance.devices, writer)),
      keeper: writer === governance.keeper,
      own: writer === replica.writer,
    })),
  });
  const members = await Promise.all(governance.members.map(describe));
  const strangers = [...log.heads].filter(([writer]) => !byId(governance.devices, writer));
  return {
    members: members.sort((a, b) => Number(a.removed) - Number(b.removed) || a.name.localeCompare(b.name)),
    waiting: strangers.map(([writer, { seq }]) => ({ writer, ops: seq })),
    invites: governance.invites.filter(({ expires }) => expires > ports.clock.now()),
    requests: governance.requests,
  };
}

/** What to call a writer beside its changes. */
export const nameOf = (governance: Governance, writer: WriterId): string =>
  memberOf(governance, writer)?.name ?? `unknown writer ${writer.slice(0, 8)}`;

/** By its name in any case, or by the start of its id or of one of its keys. A present member comes first. */
export function findMember({ members }: Governance, query: string): Member {
  const wanted = query.normalize("NFC").trim().toLowerCase();
  const matches = members.filter(
    ({ id, name, keys }) =>
      name.toLowerCase() === wanted ||
      (wanted.length >= 4 && [id, ...keys].some((key) => key.startsWith(wanted))),
  );
  const present = matches.filter(({ removed }) => !removed);
  const [member, ...others] = present.length > 0 ? present : matches;
  const quoted = JSON.stringify(query);
  if (!member) throw new OkfError("not-found", `No member is called ${quoted}. "okfhub writers" lists them.`);
  if (others.length === 0) return member;
  const ids = [member, ...others].map(({ id }) => id.slice(0, 8)).join(", ");
  throw new OkfError("invalid", `Several members match ${quoted}. Name one by its id: ${ids}.`);
}

export function ownMember({ governance, writer }: Replica): Member {
  const member = activeMember(governance, writer);
  if (member) return member;
  throw new OkfError("forbidden", "This device is not a member of the vault. Ask an admin for an invite.");
}

export function assertOpen({ sealed }: Governance): void {
  if (sealed) throw new OkfError("sealed", "This vault was compacted into a successor. Sync to move there.");
}
