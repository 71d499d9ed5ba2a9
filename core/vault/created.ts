import type { RevisionId } from "../ids.ts";
import type { OpOf } from "./ops.ts";
import type { Authorship } from "./page.ts";
import type { FieldState, PageState } from "./state.ts";

/** A page just after its create. Reading needs this much of `apply`, and no more. */
export function created(op: OpOf<"create">, by: Authorship, revision: RevisionId): PageState {
  const fields = new Map<string, FieldState>();
  for (const { key, source, entries } of op.fields) {
    if (!fields.has(key))
      fields.set(key, { key, rank: fields.size, value: source, ...(entries && { entries }) });
  }
  return {
    ...(op.attachment && { attachment: true }),
    creates: [by.op],
    path: { value: op.path },
    since: by.op,
    frame: op.frame,
    fields: [...fields.values()],
    tips: [revision],
    changed: by,
  };
}
