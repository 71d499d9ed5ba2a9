import type { WriterId } from "../ids.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Mark, Marks } from "./frames.ts";

export const markOf = ({ counter, seq, count }: SignedRecord): Mark => ({ counter, seq: seq + count });

export const covers = (marks: Marks, { writer, counter }: SignedRecord): boolean =>
  counter <= (marks.get(writer)?.counter ?? 0);

/** Moves a writer's mark forward, and never back. */
export function raise(marks: Map<WriterId, Mark>, writer: WriterId, mark: Mark): void {
  if (mark.counter > (marks.get(writer)?.counter ?? 0)) marks.set(writer, mark);
}

/** How many ops `marks` holds that `others` does not. */
export function opsBeyond(marks: Marks, others: Marks): number {
  let ops = 0;
  for (const [writer, { seq }] of marks) ops += Math.max(0, seq - (others.get(writer)?.seq ?? 0));
  return ops;
}

export const countersOf = (marks: Marks): Map<WriterId, number> =>
  new Map([...marks].map(([writer, { counter }]) => [writer, counter]));
