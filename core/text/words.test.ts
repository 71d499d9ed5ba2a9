import fc from "fast-check";
import { expect, test } from "vitest";
import { revisions } from "./testing/texts.ts";
import { linesOf } from "./tokens.ts";
import { lineDiff, unifiedDiff, wordDiff } from "./words.ts";

const without = (spans, absent) => spans.filter(({ kind }) => kind !== absent).map(({ text }) => text);

test("a word diff marks whole words", () => {
  expect(wordDiff("The cat sat down.\n", "The big cart sat down.\nEnd\n")).toEqual([
    { kind: "same", text: "The " },
    { kind: "removed", text: "cat" },
    { kind: "added", text: "big cart" },
    { kind: "same", text: " sat down.\n" },
    { kind: "added", text: "End\n" },
  ]);
});

test("a word diff spells both texts", () => {
  fc.assert(
    fc.property(revisions, ([before, after]) => {
      const spans = wordDiff(before, after);
      expect([without(spans, "added").join(""), without(spans, "removed").join("")]).toEqual([before, after]);
    }),
    { numRuns: 2000 },
  );
});

test("the sections of a line diff turn one text into the other", () => {
  fc.assert(
    fc.property(revisions, fc.nat(2), ([before, after], context) => {
      const lines = linesOf(before);
      for (const section of lineDiff(before, after, context)) {
        const old = without(section.lines, "added");
        expect(lines.splice(section.afterLine - 1, old.length, ...without(section.lines, "removed"))).toEqual(
          old,
        );
      }
      expect(lines.join("")).toBe(after);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ["a\n", "a\n", ""],
  ["", "a\n", "@@ -0,0 +1,1 @@\n+a\n"],
  ["a\nb\nc\nd\ne\n", "A\nb\nc\nd\n", "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -4,2 +4,1 @@\n d\n-e\n"],
  ["a", "a\n", "@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a\n"],
])("the unified diff of %j and %j", (before, after, expected) => {
  expect(unifiedDiff(before, after, 1)).toBe(expected);
});
