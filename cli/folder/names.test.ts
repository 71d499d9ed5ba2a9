import fc from "fast-check";
import { expect, it } from "vitest";
import { Names } from "./names.ts";

const [windows, linux] = [new Names([], "win32"), new Names([], "linux")];

it.each([
  ["What?.md", "What%3F.md"],
  ["10:30/a\\b.md", "10%3A30/a%5Cb.md"],
  ["CON", "%43ON"],
  ["aux.tar.gz", "%61ux.tar.gz"],
  ["dot./space ", "dot%2E/space%20"],
  ["What%3F.md", "What%253F.md"],
  ["100% a%20b console.md", "100% a%20b console.md"],
])("F5: %s is escaped on Windows as %s, and unchanged elsewhere", (path, name) => {
  expect([windows.nameOf(path), windows.pathOf(name), linux.nameOf(path), linux.pathOf(name)]).toEqual([
    name,
    path,
    path,
    name,
  ]);
});

it("F5: escaping is reversible, and leaves nothing that Windows refuses", () => {
  const pieces = fc.constantFrom(
    ..."a ? : \\ % %25 %3F %43 %2E 3F ON CON nul com1 . é".split(" "),
    " ",
    "\n",
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (path) => {
      const name = windows.nameOf(path);
      expect(name).not.toMatch(/[?:\\\n]|[. ]$|^(con|nul|com1) *(\.|$)/i);
      expect(windows.pathOf(name)).toBe(path);
    }),
    { numRuns: 2000 },
  );
});
