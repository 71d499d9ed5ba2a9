/** Whether a key that has logged in to a hub may sync with a vault there. */
import { OkfError } from "../errors.ts";
import type { Governance, Invite } from "../governance/governance.ts";
import type { Admission, GovernanceOp } from "../governance/ops.ts";
import { activeMember, isRevoked, type Member } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import type { Visit } from "../sync/login.ts";
import { inviteFor } from "./invites.ts";
import { fittedName } from "./names.ts";

export const removed = (): OkfError =>
  new OkfError("forbidden", "This device was removed from the vault. Ask an admin for another invite.");

/** A stranger hears the same of a vault that the hub holds as of one that it does not. */
export function unknownCaller({ invite }: Pick<Visit, "invite">): OkfError {
  return invite === undefined
    ? new OkfError(
        "forbidden",
        "This hub does not know this device in this vault. Ask an admin for an invite link.",
      )
    : new OkfError(
        "bad-invite",
        "This invite is used, expired or withdrawn, or has yet to reach the hub. Ask for another.",
      );
}

/** A member's key, or one that an admin has asked the keeper to admit. */
const isWelcome = (governance: Governance, writer: WriterId): boolean =>
  activeMember(governance, writer) !== undefined ||
  governance.requests.some(({ change }) => change.kind === "admit" && change.writer === writer);

/** Fails with the reason to give the caller. Redeems an invite if it must, durably, before it resolves. */
export async function admitVisitor(replica: Replica, visit: Visit): Promise<void> {
  const { writer, invite: secret, sponsored } = visit;
  // Another process may have issued the invite, or removed the key, a moment ago.
  await replica.refresh();
  if (isRevoked(byId(replica.governance.devices, writer))) throw removed();
  if (sponsored || isWelcome(replica.governance, writer)) return;
  if (secret === undefined) throw unknownCaller(visit);
  await replica.govern((governance): GovernanceOp[] => {
    if (isWelcome(governance, writer)) return [];
    const invite = inviteFor(governance, secret);
    const own = activeMember(governance, replica.writer);
    const isOpen = invite && invite.expires > replica.ports.clock.now();
    const guest = isOpen ? invite.for : visit.operator && own && operatorOf(own);
    if (!guest) throw unknownCaller(visit);
    const admission = admissionOf(guest, visit);
    if (governance.keeper === replica.writer) return [{ op: "add-writer", ...admission, invite: invite?.id }];
    // An admin's replica that serves the app beside the real hub honours its own invites, and asks the keeper.
    if (own?.role === "admin" && (!invite || invite.issuer === replica.writer)) {
      const asking = { op: "request", change: { kind: "admit", ...admission }, seen: [] } as const;
      return invite ? [{ op: "withdraw", invite: invite.id }, asking] : [asking];
    }
    throw new OkfError(
      "bad-invite",
      "This hub is not the vault's keeper. Ask for an invite to the hub that is.",
    );
  });
  if (!isWelcome(replica.governance, writer)) throw unknownCaller(visit);
}

/** The served replica's own person, if it has one. */
const operatorOf = ({ id, kind }: Member): Invite["for"] =>
  kind === "hub" ? { kind: "person", role: "admin", policy: {} } : { member: id };

function admissionOf(guest: Invite["for"], { writer, name, device: called }: Visit): Admission {
  const device = fittedName(called, "") || undefined;
  if ("member" in guest) return { writer, member: guest.member, device };
  const profile = { ...guest, name: guest.name ?? fittedName(name, `Guest ${writer.slice(0, 4)}`) };
  return { writer, member: writer, profile, device };
}
