import * as z from "zod/mini";
import { type BlobId, isBlobId, isPageId, isWriterId, type OpKey, type PageId } from "../ids.ts";
import type { RevisionId, Version, WriterId } from "../ids.ts";
import { OP_KEY } from "../log/order.ts";
import { pathFault } from "../okf/paths.ts";
import { type Field, SET_KEYS } from "../okf/content.ts";

export const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const MAX_FIELD_LENGTH = 1024 * 1024;
export const MAX_FIELDS = 4096;

/** The schema of a string that passes `test`, under its branded type. */
export const textOf = <Text extends string>(test: (text: string) => boolean) =>
  z.custom<Text>((value) => typeof value === "string" && test(value));
const listOf = <Item extends z.ZodMiniType>(item: Item) => z.readonly(z.array(item));

const page = textOf<PageId>(isPageId);
const writer = textOf<WriterId>(isWriterId);
const key = textOf<OpKey>((text) => OP_KEY.test(text));
const revision = textOf<RevisionId>((text) => /^[0-9a-f]{32}$/.test(text));
const revisions = listOf(revision).check(z.maxLength(4096));
const count = z.int().check(z.nonnegative());
const frame = z.readonly(z.tuple([z.string(), z.string()]));
const entries = z.optional(listOf(z.string()));
const setKey = textOf<string>((text) => SET_KEYS.includes(text));
const attachment = z.object({
  blob: textOf<BlobId>(isBlobId),
  size: count,
  digest: textOf<string>(isBlobId),
});

/** Checked by hand because a clone checks tens of thousands, and a schema would copy each. */
function isField(value: unknown): value is Field {
  const { key, source, entries = [] } = (value ?? {}) as Record<keyof Field, unknown>;
  return (
    Array.isArray(entries) &&
    [key, source, ...(entries as unknown[])].every((text) => typeof text === "string")
  );
}

/** A revision's content is one of: its whole text in UTF-8, an attachment, or a patch on a base. */
const whole = { text: z.optional(z.instanceof(Uint8Array)), attachment: z.optional(attachment) };
const revised = {
  page,
  revision,
  parents: revisions,
  ...whole,
  /** The patch's base, where that is not the first parent. */
  base: z.optional(revision),
  patch: z.optional(listOf(z.readonly(z.tuple([count, count, z.string()])))),
  /** It brings back an older text, perhaps from an editor's stale buffer. */
  reverts: z.optional(z.literal(true)),
};

export const pageOp = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("create"),
    page,
    /** Proves that the id is the writer's own invention: see `mintedId`. */
    salt: z.optional(z.string()),
    path: z.string(),
    frame: z.optional(frame),
    fields: z.custom<readonly Field[]>((value) => Array.isArray(value) && value.every(isField)),
    /** Only where a reviewer accepts a proposed page: the proposal's tips. */
    parents: z.optional(revisions),
    ...whole,
  }),
  z.object({
    op: z.literal("field"),
    page,
    key: z.string(),
    /** Null removes the field. Absent, the op only moves it. */
    source: z.optional(z.nullable(z.string())),
    /** For a set's key: what `source` lists. The set itself changes by `add` and `remove` alone. */
    entries,
    /** Fields are written out by rank. */
    rank: z.optional(z.number()),
    /** The values that the author saw and means to replace. */
    was: listOf(z.nullable(z.string())),
  }),
  z.object({ op: z.literal("frame"), page, frame: z.optional(frame) }),
  z.object({ op: z.literal("add"), page, key: setKey, entry: z.string() }),
  z.object({
    op: z.literal("remove"),
    page,
    key: setKey,
    entry: z.string(),
    tokens: listOf(z.nullable(key)),
  }),
  z.object({ op: z.literal("body"), ...revised }),
  z.object({ op: z.literal("resolve"), ...revised }),
  z.object({ op: z.literal("path"), page, path: z.string(), was: listOf(z.string()) }),
  z.object({ op: z.literal("delete"), page, seen: textOf<Version>(() => true) }),
  z.object({ op: z.literal("undelete"), page }),
  z.object({ op: z.literal("verify"), page, tips: revisions, entry: z.string() }),
  /** Closes `writer`'s proposal for the page, if it ends at or before `upTo`. */
  z.object({ op: z.literal("settle"), page, writer, upTo: key, accepted: z.boolean() }),
]);

export const checkpointOp = z.object({
  op: z.literal("checkpoint"),
  name: z.string().check(z.maxLength(4096)),
  note: z.optional(z.string().check(z.maxLength(65_536))),
  /** Each writer's last counter. */
  heads: listOf(z.readonly(z.tuple([writer, count]))),
});

export type PageOp = z.infer<typeof pageOp>;
export type CheckpointOp = z.infer<typeof checkpointOp>;
export type OpOf<Kind extends PageOp["op"]> = Extract<PageOp, { op: Kind }>;
export type RevisionOp = OpOf<"create" | "body" | "resolve">;

export const makesRevision = (op: PageOp): op is RevisionOp =>
  op.op === "create" || op.op === "body" || op.op === "resolve";

export type OpFault = NonNullable<ReturnType<typeof pathFault>> | "too-large" | "reserved-key" | "empty-type";

/** What is wrong with an op whatever the vault holds. Where there is more than one thing, the first. */
export function faultOf(op: PageOp): OpFault | undefined {
  if (makesRevision(op) && (op.text?.length ?? 0) > MAX_TEXT_BYTES) return "too-large";
  switch (op.op) {
    case "create":
      if (op.fields.length > MAX_FIELDS) return "too-large";
      return pathFault(op.path) ?? op.fields.map(fieldFault).find(Boolean);
    case "path":
      return pathFault(op.path);
    case "field":
      return fieldFault(op);
    case "add":
    case "verify":
      return op.entry.length > MAX_FIELD_LENGTH ? "too-large" : undefined;
    default:
      return undefined;
  }
}

function fieldFault({ key, source }: { key: string; source?: string | null }): OpFault | undefined {
  if (source && source.length > MAX_FIELD_LENGTH) return "too-large";
  if (key === "_id" || key === "_rev") return "reserved-key";
  if (key === "type" && /^type:(?: *(?:""|''|\[\]))?$/.test(source?.trim() ?? "-")) return "empty-type";
  return undefined;
}
