/** An agent is a writer of its own, so it has a replica and a key of its own, in the config directory. */
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import type { Role } from "../../core/governance/ops.ts";
import { activeMember } from "../../core/governance/roster.ts";
import { byId } from "../../core/governance/sorted.ts";
import type { VaultId, WriterId } from "../../core/ids.ts";
import { addWriter, setPolicy } from "../../core/people/requests.ts";
import type { Terms } from "../../core/people/terms.ts";
import type { Replica } from "../../core/replica.ts";
import { hash } from "../../wasm/hash.ts";
import { configDir } from "../config.ts";
import { createReplica } from "../replica/create.ts";
import { findHome, type Home, homeAt } from "../replica/home.ts";

/** Made on first use. `label` tells one vault's agents apart. */
export function agentHome(vault: VaultId, label: string, vaultKey: Bytes | undefined): Home {
  const parent = join(configDir(), "agents");
  const dir = join(parent, hash("agent", vault, label.toLowerCase()).slice(0, 24));
  if (!homeAt(dir)) {
    // A client may start the same agent twice at once, and both must end up with one key.
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(join(parent, ".new-"));
    createReplica(draft, { bare: true, vaultKey });
    try {
      renameSync(draft, dir);
    } catch (error) {
      rmSync(draft, { recursive: true });
      if (!homeAt(dir)) throw error;
    }
  }
  return findHome(dir);
}

/**
 * Has `sponsor` admit the agent's key, or change its terms. A key under a name that an agent has already joins
 * that agent, and so is bound by its terms. Without terms, a sponsor who is no admin leaves it waiting.
 */
export async function admit(
  sponsor: Replica,
  writer: WriterId,
  name: string,
  terms: Terms & { role?: Role },
) {
  const { governance } = sponsor;
  const hasTerms = Object.values(terms).some((term) => term !== undefined);
  const asked = governance.requests.some(({ change }) => change.kind === "admit" && change.writer === writer);
  const namesake = governance.members.find(
    (member) =>
      member.kind === "agent" && !member.removed && member.name.toLowerCase() === name.toLowerCase(),
  );
  const member = memberOf(governance, writer) ?? namesake;
  if (!hasTerms && activeMember(governance, sponsor.writer)?.role !== "admin") return;
  if (asked && hasTerms && !member) {
    throw new OkfError("invalid", `${name} waits to be admitted. Sync, and then set its terms again.`);
  }
  if (member && hasTerms) await setPolicy(sponsor, member.id, terms);
  if (!byId(governance.devices, writer) && !asked) {
    await addWriter(sponsor, { writer, name, kind: "agent", member: member?.id, ...terms });
  }
}
