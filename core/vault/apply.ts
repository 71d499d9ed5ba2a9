import type { RevisionId } from "../ids.ts";
import { foldPath } from "../okf/paths.ts";
import { created } from "./created.ts";
import { addMember, assign, assignField, fieldOf, removeMember, withField } from "./fields.ts";
import type { OpOf, PageOp } from "./ops.ts";
import type { Authorship } from "./page.ts";
import type { FieldState, PageState } from "./state.ts";
import { versionOfState } from "./version.ts";

/** An op, with what the page's earlier history says about it. */
export interface Step {
  readonly op: PageOp;
  readonly by: Authorship;
  /** The revision that the op adds to the tips, and the revisions that stop being tips for it. */
  readonly revision?: { readonly id: RevisionId; readonly supersedes: readonly RevisionId[] };
  /** A create that says exactly what an earlier one said. */
  readonly repeat?: boolean;
  /** A removal from a set that cites an op that the page never had. */
  readonly stale?: boolean;
}

/** Permanent notes on an op that counted. */
export type AuditFlag = "clobber" | "staletag" | "writeafterdelete" | "undelete";

export interface Applied {
  readonly state: PageState;
  readonly flag?: AuditFlag;
}

/** The effect of one op on one page. Undefined where the page is not there, or is not of the op's kind. */
export function apply(state: PageState | undefined, step: Step): Applied | undefined {
  const { op, by } = step;
  if (!state)
    return op.op === "create" && step.revision ? { state: created(op, by, step.revision.id) } : undefined;
  if (step.repeat || op.op === "settle") return { state };
  if (op.op === "delete") {
    const unseen = (state.deleted?.unseen ?? true) && versionOfState(state) !== op.seen;
    return { state: { ...state, deleted: { by, unseen } }, flag: unseen ? "writeafterdelete" : undefined };
  }
  if (op.op === "undelete") {
    if (!state.deleted) return { state };
    return { state: { ...state, deleted: undefined, since: by.op, changed: by }, flag: "undelete" };
  }
  const edited = edit(state, op, step);
  if (!edited || edited.state === state) return edited;
  const deleted = state.deleted && { by: state.deleted.by, unseen: true };
  return {
    state: { ...edited.state, deleted, changed: by },
    flag: deleted ? "writeafterdelete" : edited.flag,
  };
}

type Edit = Exclude<PageOp, OpOf<"delete" | "undelete" | "settle">>;

function edit(state: PageState, op: Edit, step: Step): Applied | undefined {
  const { by } = step;
  const change = (field: FieldState): PageState => ({ ...state, fields: withField(state.fields, field) });
  if ("parents" in op || op.op === "create") {
    if (Boolean(op.attachment) !== Boolean(state.attachment)) return undefined;
    const revised = revise(state, step);
    if (op.op === "create") return createAgain(revised, op, by);
    return { state: revised, flag: op.reverts && "clobber" };
  }
  if (op.op === "path") return move(state, op, by);
  if (state.attachment) return undefined;
  switch (op.op) {
    case "field":
      return setField(state, op, by);
    case "frame":
      return { state: { ...state, frame: op.frame } };
    case "add":
      return { state: change(addMember(fieldOf(state.fields, op.key), op.entry, by.op)) };
    case "remove": {
      const field = removeMember(fieldOf(state.fields, op.key), op.entry, op.tokens);
      return { state: change(field), flag: step.stale ? "staletag" : undefined };
    }
    case "verify": {
      const signature = { entry: op.entry, writer: by.writer, tips: op.tips.toSorted() };
      const signed = [...(state.signed ?? []), signature].filter(({ tips }) => areTips(state, tips));
      return { state: { ...change(addMember(fieldOf(state.fields, "verified"), op.entry, by.op)), signed } };
    }
  }
}

const areTips = (state: PageState, tips: readonly RevisionId[]) =>
  tips.every((tip) => state.tips.includes(tip));

function revise(state: PageState, { revision }: Step): PageState {
  if (!revision) return state;
  const kept = state.tips.filter((tip) => tip !== revision.id && !revision.supersedes.includes(tip));
  return { ...state, tips: [...kept, revision.id].sort() };
}

function move(
  state: PageState,
  { path, was }: { path: string; was: readonly string[] },
  by: Authorship,
): Applied {
  const { register, clobbered } = assign(state.path, { value: path, was, by });
  const since = foldPath(path) === foldPath(state.path.value) ? state.since : by.op;
  return { state: { ...state, path: register, since }, flag: clobbered ? "clobber" : undefined };
}

function setField(state: PageState, op: Omit<OpOf<"field">, "op" | "page">, by: Authorship): Applied {
  const before = fieldOf(state.fields, op.key);
  const { field, clobbered } =
    op.source === undefined
      ? { field: before, clobbered: false }
      : assignField(before, { value: op.source, was: op.was, by }, op.entries);
  const fields = withField(state.fields, { ...field, rank: op.rank ?? field.rank });
  return { state: { ...state, fields }, flag: clobbered ? "clobber" : undefined };
}

/** A different create of the same id is an edit by somebody who had seen nothing of the page. */
function createAgain(state: PageState, op: OpOf<"create">, by: Authorship): Applied {
  const begun = { ...state, creates: [...state.creates, by.op], frame: state.frame ?? op.frame };
  let applied = move(begun, { path: op.path, was: [] }, by);
  for (const field of op.fields) {
    const next = setField(applied.state, { ...field, was: [] }, by);
    let set = fieldOf(next.state.fields, field.key);
    for (const entry of field.entries ?? []) set = addMember(set, entry, by.op);
    const fields = withField(next.state.fields, set);
    applied = { state: { ...next.state, fields }, flag: applied.flag ?? next.flag };
  }
  return applied;
}
