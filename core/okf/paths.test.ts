import { expect, test } from "vitest";
import { foldPath, isInside, pathFault, tidyPath, withoutConflictSuffix, withSuffix } from "./paths.ts";

test.each([
  ["Notes/A.MD", "notes/a.md"],
  ["Cre\u0300me", "CRÈME"],
  ["Straße", "STRASSE"],
  ["ΟΔΟΣ", "οδος"],
  ["ǅ", "ǆ"],
  ["\u{10400}", "\u{10428}"],
])("F6: %s and %s name one file", (one, other) => expect(foldPath(one)).toBe(foldPath(other)));

test("letters that only look alike stay apart", () => {
  expect(new Set(["kır", "kir", "kír"].map(foldPath)).size).toBe(3);
});

test("the table folds each long-established letter with its lower case, and folding again changes nothing", () => {
  for (let point = 0; point < 0x1c89; point++) {
    const letter = String.fromCodePoint(point);
    if (
      foldPath(letter) !== foldPath(letter.toLowerCase()) ||
      foldPath(foldPath(letter)) !== foldPath(letter)
    ) {
      expect.fail(`U+${point.toString(16)}`);
    }
  }
});

test.each(["", "/a.md", "a//b.md", "a/", "../a.md", "a/.git/x", ".env", "a\0.md", "e\u0301.md", "\ud800.md"])(
  "%j is unsafe",
  (path) => expect(pathFault(path)).toBe("unsafe-path"),
);

test("no ordinary name is refused, and the limits are in bytes and folders", () => {
  expect(["index.md", "a/Log.md", "What? #1 100%.md", "CON", "a\\b:c.md"].filter(pathFault)).toEqual([]);
  expect([pathFault("é".repeat(512)), pathFault("é".repeat(513))]).toEqual([undefined, "path-too-long"]);
  expect([pathFault("a/".repeat(63) + "a"), pathFault("a/".repeat(64) + "a")]).toEqual([
    undefined,
    "path-too-deep",
  ]);
});

test.each([
  ["a/b.md", "a/b.conflict-1234abcd.md"],
  ["v1.2/Makefile", "v1.2/Makefile.conflict-1234abcd"],
  ["a.tar.gz", "a.tar.conflict-1234abcd.gz"],
])("a conflicted copy of %s keeps its extension", (path, copy) => {
  expect(withSuffix(path, ".conflict-1234abcd")).toBe(copy);
  expect(withoutConflictSuffix(copy)).toBe(path);
});

test("folders are matched whole", () => {
  expect([isInside("A/b.md", "a"), isInside("ab/c.md", "a"), isInside("a", "")]).toEqual([true, false, true]);
  expect(["./a/b/", "/a/b", ".", "../a"].map(tidyPath)).toEqual(["a/b", "a/b", "", "../a"]);
});
