import { align } from "./align.ts";
import { hasWords, linesOf } from "./tokens.ts";

/** Blank lines, rules and code fences only frame what is said, and each author's text needs its own. */
const saysSomething = (line: string) => hasWords(line) && !/^\s*(?:```|~~~)/.test(line);

/** The lines that two authors added at one place: the first's before the second's, and those they share once. */
export function union(first: string, second: string): string {
  const [ours, theirs] = [linesOf(first), linesOf(second)];
  const said = new Set(ours.filter(saysSomething));
  if (!theirs.some((line) => said.has(line))) return first + second;

  const hunks = align(ours, theirs);
  const onlyOurs = new Set(hunks.flatMap(({ from, to }) => ours.slice(from, to)).filter(saysSomething));
  let text = "";
  hunks.forEach(({ from, to, start, end }, index) => {
    const own = ours.slice(from, to).join("");
    const other = theirs.slice(start, end).filter((line) => !onlyOurs.delete(line));
    const shared = ours.slice(hunks[index - 1]?.to ?? 0, from).join("");
    // Each is a paragraph if the two share the blank lines on both sides of it, and it stays one.
    const next = ours[to];
    const apart = /\n\r?\n$/.test(shared) && !next?.trim() && own && other.length > 0 && !isItem(own);
    text += shared + own + (apart ? shared.slice(shared.endsWith("\r\n") ? -2 : -1) : "") + other.join("");
  });
  return text + ours.slice(hunks.at(-1)?.to ?? 0).join("");
}

const isItem = (text: string) => /^\s*(?:[-*+|]|\d+[.)])\s/.test(text);
