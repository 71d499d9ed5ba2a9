/** Applying a patch is part of reading a page. Making one, in `diff.ts`, takes far more code, and is not. */
import { splitsPair } from "./tokens.ts";

/** Offsets count UTF-16 code units of the base, and ascend. */
export type Patch = readonly (readonly [at: number, remove: number, insert: string])[];

/** `text` takes the place of the base from offset `from` up to `to`. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Undefined if the patch is out of range or out of order, or would leave half a surrogate pair. */
export function applyPatch(base: string, patch: Patch): string | undefined {
  const edits = patch.map(([from, remove, text]) => ({ from, to: from + remove, text }));
  const isBoundary = (at: number) => Number.isInteger(at) && at <= base.length && !splitsPair(base, at);
  const fits = ({ from, to, text }: Edit, index: number) =>
    from >= (edits[index - 1]?.to ?? 0) &&
    to >= from &&
    isBoundary(from) &&
    isBoundary(to) &&
    text.isWellFormed();
  return edits.every(fits) ? edited(base, edits) : undefined;
}

/** The base from `from` up to `to`, with edits that lie within that, in order. */
export function edited(base: string, edits: readonly Edit[], from = 0, to = base.length): string {
  let text = "";
  for (const edit of edits) {
    text += base.slice(from, edit.from) + edit.text;
    from = edit.to;
  }
  return text + base.slice(from, to);
}
