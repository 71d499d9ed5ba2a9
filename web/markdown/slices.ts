/** Cuts a body into pieces that render one at a time, so that no page is too long to open smoothly. */

export interface Slice {
  /** Where `text` starts in the body. */
  readonly at: number;
  readonly text: string;
  /** The two heading lines of the table that `text` continues. */
  readonly head?: string;
}

const SLICE_LENGTH = 6000;

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$))(.*)/;
const OPENING = /<(?:details|div|table|pre)\b|<!--/gi;
const CLOSING = /<\/(?:details|div|table|pre)>|-->/gi;
/** An item numbered "1" is left with its list, which may number every item so. */
const ITEM = /^(?:[-*+]|(?![01]\D)\d+[.)]) /;
const TABLE_RULE = /^(?=.*\|)[ |:]*-[-|: ]*\s*$/;
/** The pieces of a table do not share their columns' widths, so only a table this many slices long is cut. */
const TABLE_SLICES = 3;
const BLOCK_START = /^(?!\d+[.)] )\S/;

const count = (line: string, pattern: RegExp) => line.match(pattern)?.length ?? 0;

/** Cuts fall only between top-level blocks, items or rows: never inside code, math or an HTML block. */
export function* slicesOf(body: string, length = SLICE_LENGTH): Generator<Slice> {
  let slice: Omit<Slice, "text"> = { at: 0 };
  let fence: string | undefined;
  let head: string | undefined;
  let [depth, previous] = [0, ""];
  for (const { 0: line, index } of body.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (!line.startsWith("|")) head = undefined;
    const boundary = head ?? (ITEM.test(line) || (previous.trim() === "" && BLOCK_START.test(line)));
    if (boundary && !fence && depth === 0 && index - slice.at >= length * (head ? TABLE_SLICES : 1)) {
      yield { ...slice, text: body.slice(slice.at, index) };
      slice = { at: index, head };
    }
    const [, marks, info] = FENCE.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && !info?.trim()) fence = undefined;
    if (!fence) {
      const markup = line.replace(/`[^`]*`/g, "");
      depth = Math.max(0, depth + count(markup, OPENING) - count(markup, CLOSING));
      if (previous.startsWith("|") && TABLE_RULE.test(line)) head ??= previous + line;
    }
    previous = line;
  }
  yield { ...slice, text: body.slice(slice.at) };
}
