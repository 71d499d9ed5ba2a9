import { type Span, wordDiff } from "../../core/text/words.ts";

const CONTEXT_LINES = 2;
const CONTEXT_CHARS = 300;

const opening = (text: string) =>
  text
    .slice(0, CONTEXT_CHARS)
    .split("\n", CONTEXT_LINES + 1)
    .join("\n");
const closing = (text: string) =>
  text
    .slice(-CONTEXT_CHARS)
    .split("\n")
    .slice(-CONTEXT_LINES - 1)
    .join("\n");

/** The changed places of a text, word by word, each with a little around it, up to about `budget` characters. */
export function excerptsOf(
  before: string,
  after: string,
  budget: number,
): { excerpts: Span[][]; cut: boolean } {
  const spans = wordDiff(before, after);
  const excerpts: Span[][] = [];
  let [current, left]: [Span[], number] = [[], budget];
  const add = (kind: Span["kind"], text: string) => {
    if (text) current.push({ kind, text: text.slice(0, Math.max(left, 0)).toWellFormed() });
    left -= text.length;
  };
  for (const [index, { kind, text }] of spans.entries()) {
    if (left < 0) break;
    const head = index > 0 ? opening(text) : "";
    const tail = index < spans.length - 1 ? closing(text) : "";
    if (kind !== "same" || head.length + tail.length + 1 >= text.length) add(kind, text);
    else {
      add(kind, head.trimEnd());
      excerpts.push(current);
      current = [];
      add(kind, tail.replace(/^[\r\n]+/, ""));
    }
  }
  const changed = [...excerpts, current].filter((excerpt) => excerpt.some(({ kind }) => kind !== "same"));
  return { excerpts: changed, cut: left < 0 };
}
