import { expect, test } from "vitest";
import { conformanceFaults } from "../testing/okf-checker.ts";
import { checkBundle } from "./check.ts";
import { fixFile } from "./fix.ts";

const found = (path, text) =>
  checkBundle([{ path, text }, { path: "there.md" }], Date.UTC(2027, 0)).map(
    ({ line, severity, rule }) => `${line} ${severity} ${rule}`,
  );
const concept = (fields, body = "") => `---\ntype: Note\n${fields}---\n${body}`;

test.each([
  ["a.md", concept("", "[a](there.md) `[^x]` a[^1]\n\n[^1]: Plain.\n"), []],
  ["a.md", "# Plain\n", ["1 error type"]],
  ["a.md", concept("title: a: b\n"), ["3 error frontmatter"]],
  ["a.md", concept("_id: theirs\n"), ["3 warning stamp"]],
  [
    "a.md",
    concept("resource: sales.orders\ncomputation: /q.sql\n", "\n[[Gone]]\n"),
    ["4 warning link", "7 warning link"],
  ],
  ["a.md", concept("# Why\nstale_after: 2026-01-01\nstatus: wip\n"), ["4 warning stale", "5 warning field"]],
  [
    "a.md",
    concept("verified: { by: a/1, at: yesterday }\nsources: [x]\n"),
    ["3 warning field", "4 warning field"],
  ],
  [
    "a.md",
    concept("sources: [{ id: a, resource: 'https://x.org' }]\n", "x[^a]\ny[^b]\n\n[^b]: B\n"),
    ["6 warning footnote"],
  ],
  ["index.md", '---\nokf_version: "0.2"\n---\n', []],
  ["a/index.md", "---\ntitle: A\n---\n", ["1 error index"]],
  ["log.md", "# Log\n## 2026-01-02\n## Monday\n", ["3 error log"]],
])("%s, %j gives %j, and the independent checker agrees on whether it conforms", (path, text, expected) => {
  expect(found(path, text)).toEqual(expected);
  expect(conformanceFaults({ [path]: text }).length > 0).toBe(
    expected.some((finding) => finding.includes("error")),
  );
});

test.each([
  ["# Plain", "---\ntype: Note\n---\n# Plain"],
  [
    "---\r\ntitle: Soil: a guide # mine\r\nat: {{date}}\r\n---\r\n",
    '---\r\ntitle: "Soil: a guide" # mine\r\nat: "{{date}}"\r\ntype: Note\r\n---\r\n',
  ],
  ['---\ntype: ""\ntags: soil, wet clay\n---\n', "---\ntype: Note\ntags: [soil, wet clay]\n---\n"],
])("%j is mended, once", (before, after) => {
  expect([fixFile("a.md", before), fixFile("a.md", after)]).toEqual([after, after]);
  expect(conformanceFaults({ "a.md": after })).toEqual([]);
});

test.each([
  concept("a: x: y\na: 2\n"),
  concept("tags: [a, b\n"),
  "---\n_id: theirs\n---\n",
  "---\ntype: [a]\n---\n",
])("%j is left for its author", (text) => expect(fixFile("a.md", text)).toBe(text));
