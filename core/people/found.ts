import { OkfError } from "../errors.ts";
import { foundingOp, type GovernanceOpOf } from "../governance/ops.ts";
import type { VaultId } from "../ids.ts";
import type { Replica } from "../replica.ts";
import { fittedName } from "./names.ts";
import { openText, recoveryKeyOf, sealText } from "./secrets.ts";

export interface Founding {
  readonly name: string;
  /** The name of the first admin, whose device this replica is. */
  readonly founder: string;
  readonly device?: string;
}

/** The first op of a vault, which is encrypted if the replica was opened with a cipher. */
export async function firstOp({ ports }: Replica, founding: Founding): Promise<GovernanceOpOf<"found">> {
  const { cipher, random } = ports;
  const name = fittedName(founding.name, "Vault");
  const founder = fittedName(founding.founder, "Owner");
  const op = foundingOp({ name: cipher ? "Encrypted vault" : name, founder, random, keyId: cipher?.id });
  return {
    ...op,
    sealedName: cipher && (await sealText(cipher, "vault name", name)),
    founder: { ...op.founder, device: fittedName(founding.device, "") || undefined },
  };
}

/** Makes an empty replica the first keeper of a vault. Show `recoveryKey` to the founder. */
export async function foundVault(
  replica: Replica,
  founding: Founding,
): Promise<{ vault: VaultId; recoveryKey?: string }> {
  const op = await firstOp(replica, founding);
  await replica.govern((_, heads) => {
    if (heads.size > 0) throw new OkfError("exists", "This replica already holds a vault.");
    return [op];
  });
  return { vault: vaultOf(replica), recoveryKey: recoveryKey(replica) };
}

export function vaultOf({ vault }: Replica): VaultId {
  if (vault) return vault;
  throw new OkfError("bare", "This replica holds no vault yet. Sync it with one first.");
}

/** Undefined if the vault is not encrypted, or this replica lacks its key. */
export const keyOf = ({ ports: { cipher }, governance }: Replica) =>
  cipher && cipher.id === governance.keyId ? cipher : undefined;

export function recoveryKey(replica: Replica): string | undefined {
  const cipher = keyOf(replica);
  return cipher && recoveryKeyOf(cipher.key);
}

/** An encrypted vault's name is hidden from replicas that lack its key. */
export async function vaultName(replica: Replica): Promise<string> {
  const { name, sealedName } = replica.governance;
  return fittedName(await openText(keyOf(replica), "vault name", sealedName), name);
}
