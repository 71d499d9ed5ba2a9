/**
 * A writer can choose an early place in the log, so nothing here depends on where a page op sorts. The keeper's
 * own chain orders its decisions, and each names the seq from which it binds a writer.
 */
import type { RecordId, VaultId, WriterId } from "../ids.ts";
import { placeOf } from "../log/order.ts";
import type { Authorship } from "../vault/page.ts";
import type { Change, GovernanceOp, GovernanceOpOf, Seqs } from "./ops.ts";
import { activeMember, admit, amend, type Member, type Roster, type Term } from "./roster.ts";
import { byId, type Sorted } from "./sorted.ts";

/** How many ops of a key that is not admitted are kept for the day that it is. */
export const HOLD_LIMIT = 512;
/** How many open invites, and how many unanswered requests, a key other than the keeper may have. */
export const MAX_OPEN = 256;

export interface Invite extends Omit<GovernanceOpOf<"invite">, "op"> {
  readonly issuer: WriterId;
}

export interface Request extends Omit<GovernanceOpOf<"request">, "op"> {
  readonly id: string;
  readonly issuer: WriterId;
}

/** Plain JSON. */
export interface Governance
  extends Roster, Pick<GovernanceOpOf<"found">, "sealedName" | "keyId" | "predecessor"> {
  /** In an encrypted vault this is a placeholder: see `vaultName`. */
  readonly name: string;
  /** The version of the payloads. */
  readonly format: number;
  /** Oldest first. Those that have expired linger until the keeper next admits or invites. */
  readonly invites: readonly Invite[];
  /** Oldest first. */
  readonly requests: readonly Request[];
  /** Each writer's ops from its `seq` on are not part of this vault. A writer that is not listed has none. */
  readonly sealed?: {
    readonly successor: VaultId;
    readonly head: RecordId;
    readonly ends: Sorted<{ id: WriterId; seq: number }>;
  };
}

export const UNGOVERNED: Governance = {
  name: "",
  format: 1,
  members: [],
  devices: [],
  invites: [],
  requests: [],
};

type By = Pick<Authorship, "op" | "writer" | "at"> & { readonly seq: number };

export const requestId = ({ writer, seq }: Pick<By, "writer" | "seq">): string => `${writer}.${seq}`;

/** Folded over the governance ops in log order. Returns the same object if the op is refused. */
export function govern(governance: Governance, op: GovernanceOp, by: By): Governance {
  if (op.op === "found") return (placeOf(by.op).counter === 1 && found(op, by.writer)) || governance;
  if (governance.sealed) return governance;
  if (op.op === "invite" || op.op === "withdraw" || op.op === "request")
    return ask(governance, op, by) ?? governance;
  const decided = by.writer === governance.keeper && decide(governance, op, by);
  return decided ? withoutLapsed(decided) : governance;
}

function found({ name, sealedName, keyId, predecessor, founder }: GovernanceOpOf<"found">, keeper: WriterId) {
  const profile = { name: founder.name, kind: founder.kind ?? "person", role: "admin", policy: {} } as const;
  const optional = {
    ...(sealedName && { sealedName }),
    ...(keyId && { keyId }),
    ...(predecessor && { predecessor }),
  };
  const admission = { writer: keeper, member: founder.member ?? keeper, device: founder.device, profile };
  return admit<Governance>({ ...UNGOVERNED, name, keeper, ...optional }, admission);
}

/** An admin may invite anybody, and any member another device of its own. */
export function mayInvite(roster: Roster, { issuer, for: guest }: Pick<Invite, "issuer" | "for">): boolean {
  const member = activeMember(roster, issuer);
  if (!("member" in guest)) return member?.role === "admin";
  const target = byId(roster.members, guest.member);
  return target !== undefined && !target.removed && (member === target || member?.role === "admin");
}

/** An admin may ask for anything, and any member to be renamed or to lose a device. */
export function mayRequest(roster: Roster, { issuer, change }: Pick<Request, "issuer" | "change">): boolean {
  const member = activeMember(roster, issuer);
  if (!member || member.role === "admin") return member !== undefined;
  if (change.kind === "remove-device") return member.keys.includes(change.writer);
  return change.kind === "rename" && change.member === member.id;
}

function ask(governance: Governance, op: GovernanceOpOf<"invite" | "withdraw" | "request">, by: By) {
  const { invites, requests, keeper } = governance;
  const issuer = by.writer;
  const hasRoom = (open: readonly { issuer: WriterId }[]) =>
    issuer === keeper || open.filter((each) => each.issuer === issuer).length < MAX_OPEN;
  if (op.op === "request") {
    const request = { id: requestId(by), issuer, change: op.change, seen: op.seen };
    if (!mayRequest(governance, request) || !hasRoom(requests)) return undefined;
    return { ...governance, requests: [...requests, request] };
  }
  if (op.op === "invite") {
    const invite = { id: op.id, issuer, expires: op.expires, for: op.for };
    // Only the keeper's clock is trusted with others' invites.
    const open = invites.filter(
      (each) => each.expires > by.at || (issuer !== keeper && each.issuer !== issuer),
    );
    return mayInvite(governance, invite) && hasRoom(open)
      ? { ...governance, invites: [...open, invite] }
      : undefined;
  }
  const kept = invites.filter((each) => each.id !== op.invite || !mayInvite(governance, { ...each, issuer }));
  return kept.length < invites.length ? { ...governance, invites: kept } : undefined;
}

function decide(
  governance: Governance,
  op: GovernanceOpOf<"add-writer" | "grant" | "decline" | "handover" | "format">,
  by: By,
): Governance | undefined {
  switch (op.op) {
    case "add-writer": {
      const invites = governance.invites.filter(({ id, expires }) => id !== op.invite && expires > by.at);
      return admit({ ...governance, invites }, op);
    }
    case "grant":
    case "decline": {
      const request = governance.requests.find(({ id }) => id === op.request);
      const answered = { ...governance, requests: governance.requests.filter((each) => each !== request) };
      return request && (op.op === "decline" ? answered : grant(answered, request, op.held));
    }
    case "handover": {
      const profile = { name: op.name, kind: "hub", role: "admin", policy: {} } as const;
      const joined = admit(governance, { writer: op.writer, member: op.writer, profile }) ?? governance;
      return activeMember(joined, op.writer)?.role === "admin" ? { ...joined, keeper: op.writer } : undefined;
    }
    case "format":
      return op.format > governance.format ? { ...governance, format: op.format } : undefined;
  }
}

/** Undefined if the change is impossible, or would bind an op that the request's author had already seen. */
export function grant(
  governance: Governance,
  { change, seen }: { readonly change: Change; readonly seen: Seqs },
  held: Seqs,
): Governance | undefined {
  const cuts = new Map(held);
  if (seen.some(([writer, seq]) => (cuts.get(writer) ?? seq) < seq)) return undefined;
  if (change.kind !== "seal") return amend(governance, change, cuts);
  const ends = [...new Map(change.seqs)].map(([id, seq]) => ({ id, seq }));
  ends.sort((left, right) => (left.id < right.id ? -1 : 1));
  return {
    ...governance,
    invites: [],
    requests: [],
    sealed: { successor: change.successor, head: change.head, ends },
  };
}

/** What a key asked for lapses with its right to ask, however early in the log it placed the asking. */
const withoutLapsed = (governance: Governance): Governance => ({
  ...governance,
  invites: governance.invites.filter((each) => mayInvite(governance, each)),
  requests: governance.requests.filter((each) => mayRequest(governance, each)),
});

export interface Standing {
  readonly verdict: Term["verdict"] | "held" | "hold-overflow" | "sealed";
  readonly namespaces?: readonly string[];
}

/** What becomes of a writer's op at `seq`, wherever it sorts. */
export function standingOf({ devices, sealed }: Governance, writer: WriterId, seq: number): Standing {
  const term = byId(devices, writer)?.terms.findLast(({ from }) => from <= seq);
  if (!term) return { verdict: seq < HOLD_LIMIT ? "held" : "hold-overflow" };
  const writes = term.verdict === "accepted" || term.verdict === "review";
  return writes && sealed && seq >= (byId(sealed.ends, writer)?.seq ?? 0) ? { verdict: "sealed" } : term;
}

/** For each writer whose standing may differ, the first seq at which it may. */
export function changedStandings(before: Governance, after: Governance): Map<WriterId, number> {
  const changed = new Map<WriterId, number>();
  const resealed = before.sealed !== after.sealed;
  if (before.devices === after.devices && !resealed) return changed;
  const ids = new Set([...before.devices, ...after.devices].map(({ id }) => id));
  for (const id of ids) {
    const [was, is] = [byId(before.devices, id), byId(after.devices, id)];
    if (was === is && !resealed) continue;
    const ends = [before, after].map(({ sealed }) => byId(sealed?.ends ?? [], id)?.seq ?? 0);
    const starts = [...(was?.terms ?? []), ...(is?.terms ?? [])].map(({ from }) => from);
    const spelled = (governance: Governance, seq: number) => {
      const { verdict, namespaces } = standingOf(governance, id, seq);
      return JSON.stringify([verdict, namespaces]);
    };
    const differing = [...starts, ...ends].filter((seq) => spelled(before, seq) !== spelled(after, seq));
    if (differing.length > 0) changed.set(id, Math.min(...differing));
  }
  return changed;
}

/** The member whose key this is or was. */
export const memberOf = ({ members, devices }: Governance, writer: WriterId): Member | undefined =>
  byId(members, byId(devices, writer)?.member ?? "");
