import { align } from "./align.ts";
import { byWord, editsOf } from "./edits.ts";
import type { Edit, Patch } from "./patch.ts";
import { linesOf, splitsPair } from "./tokens.ts";

/** An edit that removes or adds less than this has too little in it to be worth a closer look. */
const SMALL = 48;

/** A small patch from `base` to `text`. An edit in one place costs two string comparisons. */
export function diff(base: string, text: string): Patch {
  if (base === text) return [];
  const finer = (edits: Edit[], split: (base: string, edit: Edit) => Edit[]) =>
    edits.flatMap((edit) => (isSmall(edit) ? edit : split(base, edit).map((part) => narrowed(base, part))));
  const whole = narrowed(base, { from: 0, to: base.length, text });
  return finer(finer([whole], byLine), byWord).map((edit) => [edit.from, edit.to - edit.from, edit.text]);
}

const isSmall = ({ from, to, text }: Edit) => Math.min(to - from, text.length) < SMALL;

function byLine(base: string, { from, to, text }: Edit): Edit[] {
  const [before, after] = [linesOf(base.slice(from, to)), linesOf(text)];
  return editsOf(before, after, align(before, after), from);
}

/** The edit without what it leaves unchanged at either end. */
function narrowed(base: string, { from, to, text }: Edit): Edit {
  const most = Math.min(to - from, text.length);
  let head = sharedLength(most, (near, far) => base.slice(from + near, from + far) === text.slice(near, far));
  if (splitsPair(text, head)) head--;
  let tail = sharedLength(
    most - head,
    (near, far) => base.slice(to - far, to - near) === text.slice(text.length - far, text.length - near),
  );
  if (splitsPair(text, text.length - tail)) tail--;
  return { from: from + head, to: to - tail, text: text.slice(head, text.length - tail) };
}

/** By bisection, since comparing slices is many times faster than comparing characters. */
function sharedLength(most: number, same: (near: number, far: number) => boolean): number {
  let shared = 0;
  while (shared < most) {
    const middle = (shared + most + 1) >> 1;
    if (same(shared, middle)) shared = middle;
    else most = middle - 1;
  }
  return shared;
}
