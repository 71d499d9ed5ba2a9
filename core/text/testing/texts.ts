import fc from "fast-check";

const PIECES = [
  "a",
  "b",
  "cat",
  "dog",
  " ",
  " ",
  "\n",
  "\n",
  "\r\n",
  "\r",
  "- ",
  ".",
  "😀",
  "😁",
  "👩‍💻",
  "猫",
  "犬",
  "é",
];
const LONG = ["the quick brown fox jumps over the lazy dog, twice on Sundays", "😀".repeat(30)];

/** Few distinct pieces, so that lines and words repeat and alignments are ambiguous. */
export const anyText = fc
  .array(fc.constantFrom(...PIECES, ...LONG), { maxLength: 40, size: "max" })
  .map((pieces) => pieces.join(""));

const splices = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom("", ...PIECES)), { maxLength: 4 });

function spliced(text, changes) {
  const points = [...text];
  for (const [at, remove, insert] of changes) points.splice(at % (points.length + 1), remove, insert);
  return points.join("");
}

/** A text and two revisions of it. */
export const revisions = fc
  .tuple(anyText, splices, splices)
  .map(([base, one, other]) => [base, spliced(base, one), spliced(base, other)]);

/** Milliseconds of processor time, which a busy machine does not stretch. */
export function cpuTime(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
