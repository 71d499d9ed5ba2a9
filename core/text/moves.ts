import type { Hunk } from "./align.ts";
import { editsOf } from "./edits.ts";
import type { Edit } from "./patch.ts";
import type { LineChanges } from "./lines.ts";

/**
 * Both authors' edits, with what one did to a line carried to where the other moved it. A line that both moved goes
 * where the first put it. Moves are common without anybody meaning them: replicas that met in different orders
 * list the same added lines in different orders.
 */
export function followMoves(
  base: readonly string[],
  first: LineChanges,
  second: LineChanges,
): [Edit[], Edit[]] {
  const [one, other] = [
    { ...first, lines: [...first.lines] },
    { ...second, lines: [...second.lines] },
  ];
  carry(one, other);
  carry(other, one);
  for (const [line, place] of other.moves) if (one.moves.has(line)) other.lines[place] = "";
  const edits = ({ lines, hunks }: LineChanges) =>
    editsOf(base, lines, hunks).filter(({ from, to, text }) => from < to || text !== "");
  return [edits(one), edits(other)];
}

type Draft = LineChanges & { lines: string[] };

function carry(mover: Draft, reviser: Draft): void {
  if (mover.moves.size === 0) return;
  const [own, others] = [hunksByLine(mover.hunks), hunksByLine(reviser.hunks)];
  for (const [line, place] of mover.moves) {
    const [removal, hunk] = [own.get(line), others.get(line)];
    if (!removal || removal.start < removal.end || !hunk || reviser.moves.has(line)) continue;
    if (hunk.to - hunk.from > 1 && hunk.start < hunk.end) continue;
    mover.lines[place] = reviser.lines.slice(hunk.start, hunk.end).join("");
    reviser.lines.fill("", hunk.start, hunk.end);
  }
}

function hunksByLine(hunks: readonly Hunk[]): Map<number, Hunk> {
  const byLine = new Map<number, Hunk>();
  for (const hunk of hunks) for (let line = hunk.from; line < hunk.to; line++) byLine.set(line, hunk);
  return byLine;
}
