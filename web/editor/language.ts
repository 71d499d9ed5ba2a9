/** Markdown, parsed in a long page only around what is on screen, so that a keystroke costs the same in any page. */
import { markdownLanguage } from "@codemirror/lang-markdown";
import { Language, ParseContext } from "@codemirror/language";
import { type Input, Parser, type PartialParse, Tree, type TreeFragment } from "@lezer/common";

const LONG = 50_000;
const MARGIN = 2000;

/** The start of an unindented line near `at`, or of the fenced block that it is in. */
function startBefore(input: Input, at: number): number {
  const before = input.read(0, Math.max(0, at));
  const fences = Array.from(before.matchAll(/\n {0,3}(?:```|~~~)/g), ({ index }) => index + 1);
  if (/^(?:```|~~~)/.test(before)) fences.unshift(0);
  const open = fences.length % 2 === 1 ? fences.at(-1) : undefined;
  let start = open ?? before.lastIndexOf("\n") + 1;
  // By itself, a nested list item would be taken for code.
  while (start > 0 && at - start < LONG && /[ \t]/.test(before.charAt(start) || " ")) {
    start = before.slice(0, start - 1).lastIndexOf("\n") + 1;
  }
  return start;
}

class WindowedParser extends Parser {
  override createParse(
    input: Input,
    fragments: readonly TreeFragment[],
    ranges: readonly { from: number; to: number }[],
  ): PartialParse {
    const context = ParseContext.get();
    if (!context || input.length < LONG) return markdownLanguage.parser.createParse(input, fragments, ranges);
    const from = startBefore(input, context.viewport.from - MARGIN);
    const to = Math.min(input.length, context.viewport.to + MARGIN, context.viewport.from + LONG);
    if (from > 0) context.skipUntilInView(0, from);
    if (to < input.length) context.skipUntilInView(to, input.length);
    const { type, children, positions } = markdownLanguage.parser.parse(input.read(from, to));
    const tree = new Tree(
      type,
      children,
      positions.map((at) => at + from),
      input.length,
    );
    return { advance: () => tree, parsedPos: input.length, stoppedAt: null, stopAt: () => undefined };
  }
}

export const markdown = new Language(markdownLanguage.data, new WindowedParser(), [], "markdown");
