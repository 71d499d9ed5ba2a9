import { align, type Hunk, slide } from "./align.ts";
import type { Edit } from "./patch.ts";
import { tokensOf } from "./tokens.ts";

/** Hunks of tokens as edits of the text that they spell, which starts at `offset`. */
export function editsOf(
  before: readonly string[],
  after: readonly string[],
  hunks: readonly Hunk[],
  offset = 0,
): Edit[] {
  let token = 0;
  const offsetOf = (place: number) => {
    while (token < place) offset += before[token++]?.length ?? 0;
    return offset;
  };
  return hunks.map(({ from, to, start, end }) => ({
    from: offsetOf(from),
    to: offsetOf(to),
    text: after.slice(start, end).join(""),
  }));
}

/** The same change, word by word. Changed words with only spaces between them are one edit. */
export function byWord(base: string, edit: Edit): Edit[] {
  if (edit.from === edit.to || edit.text === "") return [edit];
  const [before, after] = [tokensOf(base.slice(edit.from, edit.to)), tokensOf(edit.text)];
  const hunks: Hunk[] = [];
  for (const hunk of align(before, after)) {
    const last = hunks.at(-1);
    const joins = last && last.to + 1 === hunk.from && before[last.to]?.startsWith(" ");
    if (joins) hunks[hunks.length - 1] = { ...last, to: hunk.to, end: hunk.end };
    else hunks.push(hunk);
  }
  return editsOf(before, after, slide(before, after, hunks), edit.from);
}
