import fc from "fast-check";
import { expect, test } from "vitest";
import { diff } from "./diff.ts";
import { applyPatch } from "./patch.ts";
import { anyText, revisions } from "./testing/texts.ts";

test("a diff turns its base into the text", () => {
  const pairs = fc.oneof(fc.tuple(anyText, anyText), revisions);
  fc.assert(
    fc.property(pairs, ([base, text]) => applyPatch(base, diff(base, text)) === text),
    { numRuns: 3000 },
  );
});

test("a patch holds only what changed, however far apart the changes are", () => {
  const filler = "Some words that stay as they are.\n".repeat(500);
  expect(diff(filler, filler)).toEqual([]);
  expect(diff(`one ${filler}two`, `uno ${filler}due`)).toEqual([
    [0, 3, "uno"],
    [filler.length + 4, 3, "due"],
  ]);
  const line = filler.replaceAll("\n", " ");
  expect(JSON.stringify(diff(`one ${line}two`, `uno ${line}due`)).length).toBeLessThan(40);
});

test("B8: a patch never holds half a surrogate pair", () => {
  expect(diff("a😀b", "a😁b")).toEqual([[1, 2, "😁"]]);
  expect(diff("\u{1f600}", "\u{1fa00}")).toEqual([[0, 2, "\u{1fa00}"]]);
});

test.each([
  ["past the end", [[3, 2, ""]]],
  ["before the start", [[-1, 1, ""]]],
  ["with a negative length", [[3, -2, ""]]],
  ["at a fraction", [[0.5, 0, ""]]],
  ["into a surrogate pair", [[2, 0, "x"]]],
  ["that ends in a surrogate pair", [[0, 2, ""]]],
  ["with half a surrogate pair", [[0, 0, "\ud83d"]]],
  [
    "out of order",
    [
      [3, 1, ""],
      [0, 1, ""],
    ],
  ],
])("a patch %s is refused", (_, patch) => {
  expect(applyPatch("a😀b", patch)).toBeUndefined();
});
