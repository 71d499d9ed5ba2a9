import { fromHex, toHex } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { writerOf } from "../log/keys.ts";
import type { Replica } from "../replica.ts";
import { breach } from "./failures.ts";
import { CHECKSUM_BYTES, DEFAULT_LIMITS, type Hello, KIB, type Limits, MIB } from "./frames.ts";
import type { AccessPolicy, Peer } from "./options.ts";

const MANDATORY = ["okf-ops", "blobs-chunked"] as const;
const OPTIONAL = ["resume", "rejected-ops", "digest"] as const;
export type Feature = (typeof OPTIONAL)[number] | "live";

/** What two greetings settle. */
export interface Terms {
  readonly peer: Peer;
  /** What the peer accepts. */
  readonly limits: Limits;
  readonly has: (feature: Feature) => boolean;
}

export function helloOf(replica: Replica, side: AccessPolicy & { readonly live: boolean }): Hello {
  return {
    protocols: [1, 1],
    writer: replica.writer,
    features: [
      ...MANDATORY,
      ...OPTIONAL,
      ...(side.live ? ["live"] : []),
      ...(side.readOnly ? ["read-only"] : []),
    ],
    limits: { ...DEFAULT_LIMITS, ...side.limits },
    vault: replica.vault ?? side.vault,
    publicKey: toHex(replica.ports.signer.publicKey),
    notes: side.notes ?? {},
  };
}

/** Throws if the two must not sync. A greeting is only a claim, so nothing is ever stored because of one. */
export function agree(ours: Hello, theirs: Hello): Terms {
  const [[ourMin, ourMax], [theirMin, theirMax]] = [ours.protocols, theirs.protocols];
  if (Math.min(ourMax, theirMax) < Math.max(ourMin, theirMin)) {
    throw new OkfError(
      "version-mismatch",
      `One side speaks protocols ${ourMin} to ${ourMax} and the other ${theirMin} to ${theirMax}. Upgrade the older okfhub.`,
    );
  }
  const lacking = MANDATORY.find((feature) => !theirs.features.includes(feature));
  if (lacking) {
    throw new OkfError("upgrade-required", `One side lacks the feature ${lacking}. Upgrade it to okfhub.`);
  }
  if (!areSound(theirs.limits)) throw breach("the announced limits are out of range");
  if (theirs.writer === ours.writer) {
    throw new OkfError(
      "duplicate-replica",
      "Both sides are the same replica, or one is a copy of the other. In the copy, run `okfhub reid --rescue`.",
    );
  }
  const publicKey = fromHex(theirs.publicKey ?? "");
  if (writerOf(publicKey) !== theirs.writer) throw breach("the announced key is not the replica's");
  if (ours.vault && theirs.vault && ours.vault !== theirs.vault) {
    const [one, other] = [ours.vault, theirs.vault].map((vault) => vault.slice(0, 12));
    throw new OkfError(
      "wrong-vault",
      `The two sides hold different vaults (${one} and ${other}). Check the address, or join that vault in another folder.`,
    );
  }
  const { writer, vault, notes, features, limits } = theirs;
  return {
    peer: { writer, publicKey, vault, notes, readOnly: features.includes("read-only") },
    limits,
    has: (feature) => ours.features.includes(feature) && features.includes(feature),
  };
}

const within = (value: number, least: number, most: number) => value >= least && value <= most;

/** The floors leave room for the largest record in one frame. */
const areSound = ({ frame, chunk, ops }: Limits) =>
  within(frame, 256 * KIB + 64, 4 * MIB) &&
  within(chunk, 16 * KIB, Math.min(MIB, frame - 1 - CHECKSUM_BYTES)) &&
  within(ops, 1, 65_536);
