/** Tells a body's prose from its code blocks, at a small part of the cost of parsing it. */

export type Span = readonly [from: number, to: number];

/** What comes before a line's own text: indentation, quote marks and list markers. */
const PREFIX = /(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){0,16}[ \t]*/y;
const FENCE = /`{3,}(?=[^`\n]*(?:\n|$))|~{3,}/y;
const BLANK = /\r?(?:\n|$)/y;
const ENDS_PARAGRAPH = /#{1,6}(?:\s|$)|(?:-{3,}|={3,})[ \t]*\r?(?:\n|$)/y;
const RAW_HTML = /<!--|<(?:pre|script|style)[\s>]/iy;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : undefined;
}

const lineAfter = (text: string, at: number) => text.indexOf("\n", at) + 1 || text.length;

const widthOf = (prefix: string) =>
  prefix.includes("\t")
    ? Array.from(prefix).reduce((width, mark) => (mark === "\t" ? width + 4 - (width % 4) : width + 1), 0)
    : prefix.length;

/** Runs of whole lines, in order, that are outside code blocks and comments. */
export function proseOf(body: string): Span[] {
  const spans: Span[] = [];
  /** The columns where the text of each open list item, or footnote, starts. */
  const items: number[] = [];
  let [from, inParagraph] = [0, false];
  for (let at = 0; at < body.length;) {
    const prefix = matchAt(PREFIX, body, at) ?? "";
    const start = at + prefix.length;
    if (matchAt(BLANK, body, start) !== undefined) {
      [at, inParagraph] = [lineAfter(body, at), false];
      continue;
    }
    const indent = prefix && widthOf(prefix.slice(0, prefix.length - prefix.trimStart().length));
    while ((items.at(-1) ?? 0) > (indent || 0)) items.pop();
    const deep = (indent || 0) - (items.at(-1) ?? 0) >= 4;
    if (!deep && /[^\s>][ \t]*$/.test(prefix)) items.push(widthOf(prefix));
    if (body.startsWith("[^", at)) items.push(4);
    const end: number | undefined = deep
      ? inParagraph
        ? undefined
        : lineAfter(body, at)
      : (fenceEnd(body, start, prefix, items.at(-1) ?? 0) ?? rawHtmlEnd(body, start));
    inParagraph = end === undefined && matchAt(ENDS_PARAGRAPH, body, start) === undefined;
    if (end !== undefined && at > from) spans.push([from, at]);
    from = end ?? from;
    at = end ?? lineAfter(body, at);
  }
  return from < body.length ? [...spans, [from, body.length]] : spans;
}

/** A fence that nothing closes ends with the quote or the list item that it is in. */
function fenceEnd(body: string, start: number, prefix: string, column: number): number | undefined {
  const fence = matchAt(FENCE, body, start);
  if (!fence) return undefined;
  const quoted = prefix.includes(">");
  const margin = quoted ? /[ \t>]*/y : /[ \t]*/y;
  for (let at = lineAfter(body, start); at < body.length; at = lineAfter(body, at)) {
    const before = matchAt(margin, body, at) ?? "";
    const blank = matchAt(BLANK, body, at + before.length) !== undefined;
    if (quoted ? !before.includes(">") : !blank && widthOf(before) < column) return at;
    if (!body.startsWith(fence, at + before.length) || (!quoted && widthOf(before) >= column + 4)) continue;
    const next = lineAfter(body, at);
    if (/^(?:`+|~+)\s*$/.test(body.slice(at + before.length, next))) return next;
  }
  return body.length;
}

function rawHtmlEnd(body: string, start: number): number | undefined {
  const opening = matchAt(RAW_HTML, body, start);
  if (!opening) return undefined;
  const closing = opening === "<!--" ? /-->/g : /<\/(?:pre|script|style)>/gi;
  closing.lastIndex = start;
  return closing.test(body) ? lineAfter(body, closing.lastIndex) : body.length;
}
