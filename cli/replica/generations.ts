/** Compaction gives a vault a successor. A replica keeps the stores of both, and they share its keys and blobs. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { isVaultId, type VaultId } from "../../core/ids.ts";
import { positionOf } from "../../core/log/order.ts";
import type { Replica } from "../../core/replica.ts";
import type { Home } from "./home.ts";
import { Setting } from "./settings.ts";

const vaultId = z.custom<VaultId>((text) => typeof text === "string" && isVaultId(text));
const shape = z.object({
  /** Absent while that is the vault that the replica began with. */
  current: z.optional(vaultId),
  /** Oldest first. `founder` is the key that compacted `of`, and the only one that brings `vault` here. */
  successors: z.array(z.object({ vault: vaultId, of: vaultId, founder: z.string() })),
});

export const generations = new Setting("generations", shape, { successors: [] });

export const successorDir = (home: Home, vault: string): string => join(home.state, "generations", vault);

/** The directory of a generation's `store` and `cache`: the current one's unless another is named. */
export function generationDir(home: Home, vault?: VaultId): string {
  const { current, successors } = generations.read(home);
  const successor = successors.find((each) => each.vault === (vault ?? current));
  return successor ? successorDir(home, successor.vault) : home.state;
}

/** Makes room for the successor of a sealed vault. */
export function noteSuccessor(home: Home, { vault: of, governance: { sealed } }: Replica): void {
  const known = sealed && generations.read(home);
  if (!of || !sealed || !known || known.successors.some((each) => each.of === of)) return;
  const successor = { vault: sealed.successor, of, founder: positionOf(sealed.head).writer };
  generations.write(home, { ...known, successors: [...known.successors, successor] });
}

/** Whether commands have moved on from this generation. */
export function isSuperseded(home: Home, { vault, governance }: Replica): boolean {
  const { current, successors } = governance.sealed
    ? generations.read(home)
    : { current: undefined, successors: [] };
  return successors
    .slice(0, successors.findIndex((each) => each.vault === current) + 1)
    .some(({ of }) => of === vault);
}

/** Refuses a generation that `compact --prune` has deleted. */
export function assertKept(home: Home, vault: VaultId): void {
  const isEarlier = generations.read(home).successors.some(({ of }) => of === vault);
  if (!isEarlier || existsSync(join(generationDir(home, vault), "store"))) return;
  const advice = "Export this copy, join the vault afresh, and import what you had not synced.";
  throw new OkfError(
    "not-found",
    `The vault was compacted, and this generation of it has been deleted. ${advice}`,
  );
}

/** From here on, commands open this generation. */
export function makeCurrent(home: Home, vault: VaultId): void {
  const known = generations.read(home);
  const placeOf = (id?: VaultId) => known.successors.findIndex((each) => each.vault === id);
  if (placeOf(vault) > placeOf(known.current)) generations.write(home, { ...known, current: vault });
}

/**
 * For a replica that is being served: makes room for its successor when it is sealed, and, if it is bare and is
 * itself a successor, puts it in its predecessor's place once it is whole. Returns how to stop.
 */
export function tendGenerations(home: Home, replica: Replica, onError: (error: unknown) => void): () => void {
  let known: unknown;
  const tend = () => {
    const { vault, governance, writer } = replica;
    if (governance === known) return;
    known = governance;
    try {
      noteSuccessor(home, replica);
      // A compaction's last act is to give the keeper its role back.
      if (home.bare && vault && governance.predecessor && governance.keeper === writer)
        makeCurrent(home, vault);
    } catch (error) {
      onError(error);
    }
  };
  tend();
  return replica.subscribe(tend);
}
