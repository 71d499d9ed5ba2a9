/** Anybody can type a verification into a file. Only its verifier can sign one. */
import { type Governance, memberOf } from "../governance/governance.ts";
import type { Profile } from "../governance/ops.ts";
import { instantOf, type Verification, verificationsOf } from "../okf/facts.ts";
import { itemOf, textOf } from "../okf/values.ts";
import { isMapping } from "../okf/yaml.ts";
import type { Page } from "../vault/page.ts";

/** A member as OKF names an actor. Whatever an agent is called, it never reads as a person. */
export function actorFor({ name, kind }: Pick<Profile, "name" | "kind">): string {
  if (kind === "person") return `human:${name}`;
  return /^[^:]+\/./.test(name) ? name : `process:${name}`;
}

export interface Attestation extends Verification {
  /** The member that it names signed it, for exactly the present text. */
  readonly signed: boolean;
}

export function attestationsOf(governance: Governance, page: Page): Attestation[] {
  const proven = page.signed.flatMap(({ entry, writer }) => {
    const [item, member] = [itemOf("verified", entry), memberOf(governance, writer)];
    if (!member || !isMapping(item) || textOf(item.by) !== actorFor(member)) return [];
    return { by: actorFor(member), at: instantOf(item.at) };
  });
  return verificationsOf(page).map((each) => ({
    ...each,
    signed: proven.some(({ by, at }) => by === each.by && at === each.at),
  }));
}
