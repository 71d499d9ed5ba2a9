/** Cuts a body into pieces that render one at a time, so that no page is too long to open smoothly. */

export interface Slice {
  /** Where `text` starts in the body. */
  readonly at: number;
  readonly text: string;
}

const SLICE_LENGTH = 6000;

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$))(.*)/;
const OPENING = /<(?:details|div|table|pre)\b|<!--/gi;
const CLOSING = /<\/(?:details|div|table|pre)>|-->/gi;
const BULLET = /^[-*+] /;
/** A numbered item is left with its list, which may number every item "1". */
const BLOCK_START = /^(?!\d+[.)] )\S/;

const count = (line: string, pattern: RegExp) => line.match(pattern)?.length ?? 0;

/** Cuts fall only between top-level blocks or bullets: never inside code, math, a table or an HTML block. */
export function* slicesOf(body: string, length = SLICE_LENGTH): Generator<Slice> {
  let start = 0;
  let fence: string | undefined;
  let depth = 0;
  let afterBlank = false;
  for (const { 0: line, index } of body.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const boundary = BULLET.test(line) || (afterBlank && BLOCK_START.test(line));
    if (boundary && !fence && depth === 0 && index - start >= length) {
      yield { at: start, text: body.slice(start, index) };
      start = index;
    }
    const [, marks, info] = FENCE.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && !info?.trim()) fence = undefined;
    if (!fence) {
      const markup = line.replace(/`[^`]*`/g, "");
      depth = Math.max(0, depth + count(markup, OPENING) - count(markup, CLOSING));
    }
    afterBlank = line.trim() === "";
  }
  yield { at: start, text: body.slice(start) };
}
