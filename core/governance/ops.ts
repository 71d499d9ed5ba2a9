import * as z from "zod/mini";
import { type Bytes, toHex } from "../bytes.ts";
import { isVaultId, isWriterId, type RecordId, type VaultId, type WriterId } from "../ids.ts";
import { writerOf } from "../log/keys.ts";
import type { Random } from "../ports.ts";
import { textOf } from "../vault/ops.ts";

export const ROLES = ["reader", "writer", "admin"] as const;
export const MAX_NAME_LENGTH = 100;
export const MAX_NAMESPACES = 64;

const upTo = (length: number) => z.string().check(z.maxLength(length));

const writer = textOf<WriterId>(isWriterId);
const vault = textOf<VaultId>(isVaultId);
const id = textOf<string>(isWriterId);
const record = textOf<RecordId>((text) => /^[1-9]\d{0,11}@[0-9a-f]{32}$/.test(text));
const count = z.int().check(z.nonnegative());
/** A name is shown in terminals and beside changes, so it is one line that cannot reorder its neighbours. */
export const displayName = upTo(MAX_NAME_LENGTH).check(z.regex(/^[^\p{Cc}\u2028-\u202e\u2066-\u2069]+$/u));
const role = z.enum(ROLES);
/** For each writer, a number of its ops. */
const seqs = z.readonly(z.array(z.readonly(z.tuple([writer, count]))));

const policy = z.object({
  /** Folders or files, outside which it may not write. In an encrypted vault they are blinded. */
  namespaces: z.optional(z.readonly(z.array(upTo(1024)).check(z.maxLength(MAX_NAMESPACES)))),
  /** In an encrypted vault: the namespaces for people to read, sealed. */
  sealedNamespaces: z.optional(upTo(160_000)),
  /** Records a minute. The hub enforces it by delay, and it decides no verdict. */
  rate: z.optional(z.int().check(z.positive())),
  /** Its changes wait until somebody accepts them. */
  review: z.optional(z.literal(true)),
});

const profile = z.object({ name: displayName, kind: z.enum(["person", "agent", "hub"]), role, policy });

const admission = {
  writer,
  /** If the vault has this member the key joins it, as it stands. Otherwise `profile` makes the member. */
  member: id,
  profile: z.optional(profile),
  device: z.optional(displayName),
};

/** What a member can ask of the keeper. */
const change = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("admit"), ...admission }),
  z.object({ kind: z.literal("remove-member"), member: id }),
  /** Also turns away a key that was never admitted, with the ops held for it. */
  z.object({ kind: z.literal("remove-device"), writer }),
  z.object({ kind: z.literal("policy"), member: id, role, policy }),
  z.object({ kind: z.literal("rename"), member: id, name: displayName }),
  /** Ends the vault after `seqs`, which its successor was made from. The successor is whole at its record `head`. */
  z.object({ kind: z.literal("seal"), successor: vault, head: record, seqs }),
]);

export const governanceOp = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("found"),
    /** Gives vaults that are otherwise alike different ids. */
    salt: id,
    name: displayName,
    /** In an encrypted vault: its real name, sealed. */
    sealedName: z.optional(upTo(1024)),
    keyId: z.optional(textOf<string>((text) => /^[0-9a-f]{1,64}$/.test(text))),
    founder: z.object({
      name: displayName,
      kind: z.optional(profile.shape.kind),
      member: z.optional(id),
      device: z.optional(displayName),
    }),
    predecessor: z.optional(z.object({ vault, viewHash: upTo(64), generation: count })),
  }),
  z.object({
    op: z.literal("invite"),
    /** The hash of the issuer and a secret, which only the link holds. */
    id,
    expires: count,
    /** Another device for a member, or a newcomer, who names itself unless the invite does. */
    for: z.union([z.object({ member: id }), z.partial(profile, { name: true })]),
  }),
  z.object({ op: z.literal("withdraw"), invite: id }),
  /** `seen`: how many ops of the writers concerned its author held. The change may bind none of those. */
  z.object({ op: z.literal("request"), change, seen: seqs }),

  // The rest are the keeper's alone.
  z.object({ op: z.literal("add-writer"), ...admission, invite: z.optional(id) }),
  /** `held`: how many ops of the writers concerned the keeper held. The change binds all later ones. */
  z.object({ op: z.literal("grant"), request: upTo(64), held: seqs }),
  z.object({ op: z.literal("decline"), request: upTo(64) }),
  /** A key that is not yet a member's becomes a hub's, called `name`. */
  z.object({ op: z.literal("handover"), writer, name: displayName }),
  z.object({ op: z.literal("format"), format: count }),
]);

export type GovernanceOp = z.infer<typeof governanceOp>;
export type GovernanceOpOf<Kind extends GovernanceOp["op"]> = Extract<GovernanceOp, { op: Kind }>;
export type Change = z.infer<typeof change>;
export type Role = z.infer<typeof role>;
export type Policy = z.infer<typeof policy>;
export type Profile = z.infer<typeof profile>;
export type Seqs = z.infer<typeof seqs>;
export type Admission = Omit<GovernanceOpOf<"add-writer">, "op">;

interface Founding {
  readonly name: string;
  readonly founder: string;
  readonly random: Random;
  readonly keyId?: string;
}

export function foundingOp({ name, founder, random, keyId }: Founding): GovernanceOpOf<"found"> {
  return { op: "found", salt: toHex(random(16)), name, keyId, founder: { name: founder } };
}

/** What a keeper authors to admit a key as a person of its own. */
export function admissionOp(key: { publicKey: Bytes; name: string; role: Role }): GovernanceOp {
  const writer = writerOf(key.publicKey);
  const profile = { name: key.name, kind: "person", role: key.role, policy: {} } as const;
  return { op: "add-writer", writer, member: writer, profile };
}
