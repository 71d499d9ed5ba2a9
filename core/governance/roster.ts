/** Who belongs to a vault, and on what terms. A function that changes it returns undefined to refuse. */
import type { WriterId } from "../ids.ts";
import { foldCase } from "../okf/case-fold.ts";
import type { Admission, Change, Profile } from "./ops.ts";
import { byId, type Sorted, withItem } from "./sorted.ts";

export interface Member extends Profile {
  readonly id: string;
  /** One for each of its replicas, removed ones too. */
  readonly keys: readonly WriterId[];
  /** It stays listed, so that its changes keep their author. */
  readonly removed?: true;
}

/** What becomes of a key's ops, from its seq `from` until the next term. */
export interface Term {
  readonly from: number;
  readonly verdict: "accepted" | "review" | "reader" | "revoked";
  readonly namespaces?: readonly string[];
}

export interface Device {
  readonly id: WriterId;
  /** Absent for a key that was turned away before it was admitted. */
  readonly member?: string;
  readonly name?: string;
  /** The first is from seq 0. */
  readonly terms: readonly Term[];
}

export interface Roster {
  /** The one key that admits, removes and sets policy. */
  readonly keeper?: WriterId;
  readonly members: Sorted<Member>;
  readonly devices: Sorted<Device>;
}

export const isRevoked = (device: Device | undefined): boolean => device?.terms.at(-1)?.verdict === "revoked";

/** The member that a key speaks for today. */
export function activeMember({ members, devices }: Roster, writer: WriterId): Member | undefined {
  const device = byId(devices, writer);
  return device?.member && !isRevoked(device) ? byId(members, device.member) : undefined;
}

function termOf({ role, policy: { review, namespaces }, removed }: Member, from: number): Term {
  if (removed || role === "reader") return { from, verdict: removed ? "revoked" : "reader" };
  return { from, verdict: review ? "review" : "accepted", ...(namespaces && { namespaces }) };
}

/** Changes and verifications are credited by name, so no two present members share one. */
function isNameTaken({ members }: Roster, name: string, by: string): boolean {
  const folded = foldCase(name);
  return members.some((other) => other.id !== by && !other.removed && foldCase(other.name) === folded);
}

function newMember(roster: Roster, id: string, profile: Profile): Member {
  const { name } = profile;
  const choices = [
    name,
    ...[4, 8].map((digits) => `${name.slice(0, 60).toWellFormed()} (${id.slice(0, digits)})`),
  ];
  return { ...profile, id, keys: [], name: choices.find((choice) => !isNameTaken(roster, choice, id)) ?? id };
}

/** A key is admitted once, and from its first op: that folds the ops that were held for it. */
export function admit<R extends Roster>(roster: R, admission: Admission): R | undefined {
  const { writer, member: id, profile, device: name } = admission;
  const known: Member | undefined = byId(roster.members, id) ?? (profile && newMember(roster, id, profile));
  if (!known || known.removed || byId(roster.devices, writer)) return undefined;
  const device = { id: writer, member: id, ...(name && { name }), terms: [termOf(known, 0)] };
  return {
    ...roster,
    members: withItem(roster.members, { ...known, keys: [...known.keys, writer] }),
    devices: withItem(roster.devices, device),
  };
}

/** The keys whose terms a change sets. */
export function concerned(roster: Roster, change: Change): readonly WriterId[] {
  if (change.kind !== "remove-device" && change.kind !== "remove-member" && change.kind !== "policy")
    return [];
  const keys = "writer" in change ? [change.writer] : (byId(roster.members, change.member)?.keys ?? []);
  return keys.filter((key) => !isRevoked(byId(roster.devices, key)));
}

/** `cuts` gives each key concerned the first seq that the change binds. */
export function amend<R extends Roster>(
  roster: R,
  change: Exclude<Change, { kind: "seal" }>,
  cuts: ReadonlyMap<WriterId, number>,
): R | undefined {
  if (change.kind === "admit") return admit(roster, change);
  const keys = concerned(roster, change);
  const bindsKeeper = keys.some((key) => key === roster.keeper);
  if (change.kind === "remove-device") {
    if (bindsKeeper || keys.length === 0) return undefined;
    return bind(roster, keys, cuts, (from) => ({ from, verdict: "revoked" }));
  }
  const before = byId(roster.members, change.member);
  if (!before || before.removed) return undefined;
  if (change.kind === "rename" && isNameTaken(roster, change.name, before.id)) return undefined;
  const member = amended(before, change);
  if (bindsKeeper && (member.removed || member.role !== "admin")) return undefined;
  return bind({ ...roster, members: withItem(roster.members, member) }, keys, cuts, (from) =>
    termOf(member, from),
  );
}

function amended(
  member: Member,
  change: Extract<Change, { kind: "rename" | "policy" | "remove-member" }>,
): Member {
  if (change.kind === "rename") return { ...member, name: change.name };
  if (change.kind === "policy") return { ...member, role: change.role, policy: change.policy };
  return { ...member, removed: true };
}

function bind<R extends Roster>(
  roster: R,
  keys: readonly WriterId[],
  cuts: ReadonlyMap<WriterId, number>,
  termFrom: (from: number) => Term,
): R | undefined {
  let { devices } = roster;
  for (const id of keys) {
    const device = byId(devices, id);
    const from = device ? cuts.get(id) : 0;
    if (from === undefined || from < (device?.terms.at(-1)?.from ?? 0)) return undefined;
    const earlier = device?.terms.filter((term) => term.from < from) ?? [];
    devices = withItem(devices, { ...device, id, terms: [...earlier, termFrom(from)] });
  }
  return { ...roster, devices };
}
