import { expect, test } from "vitest";
import { aliasesOf, instantOf, isStale, statusOf, successorOf, tagsOf, titleOf, trustOf } from "./facts.ts";
import { parseFile } from "./file.ts";
import { headingsOf, sectionOf } from "./headings.ts";

const page = (block, body = "") => ({
  ...parseFile(`---\n${block}\n---\n${body}`).content,
  path: "a/File name.MD",
});

test("a title is the field as typed, else an opening heading, else the file's name", () => {
  const pages = [
    page("title: 1.10", "# No"),
    page("", "\n# The *snake_case* `way` #\n"),
    page("", "Text\n\n# Late\n"),
  ];
  expect(pages.map(titleOf)).toEqual(["1.10", "The snake_case way", "File name"]);
  expect([aliasesOf(page("aliases: One")), tagsOf(page("{tags: [2026, true]}"))]).toEqual([
    ["One"],
    ["2026", "true"],
  ]);
});

test.each([
  ["", "unverified"],
  ["verified: { by: bot/1, at: 2026-06-01T00:00:00Z }", "machine-confirmed"],
  ["verified: [{ by: bot/1 }, { by: human:kim }]", "human-reviewed"],
  ["generated: { at: 2026-06-02 }\nverified: { by: human:kim, at: 2026-06-01T23:59:59Z }", "unverified"],
  [
    "generated: { at: 2026-06-02 }\nverified: { by: human:kim, at: 2026-06-01T22:00:00-02:00 }",
    "human-reviewed",
  ],
  ["timestamp: 2026-06-02\nverified: { by: human:kim }", "unverified"],
  ["verified: true", "unverified"],
])("%j is %s", (block, trust) => expect(trustOf(page(block))).toBe(trust));

test("a page is stale from the instant named, and always if that cannot be read", () => {
  const midnight = Date.UTC(2026, 8, 23);
  expect([midnight - 1, midnight].map((now) => isStale(page("stale_after: 2026-09-23"), now))).toEqual([
    false,
    true,
  ]);
  expect(["soon", "2999-02-30", "[1]", ""].map((value) => isStale(page(`stale_after: ${value}`), 0))).toEqual(
    [true, true, true, false],
  );
  expect(instantOf("2026-09-23 00:00")).toBe(midnight);
});

test("an unknown status is not stable, and only a deprecated page has a successor", () => {
  expect(["", "status: Draft", "status: wip", "status: [1]"].map((block) => statusOf(page(block)))).toEqual([
    "stable",
    "draft",
    "wip",
    "unknown",
  ]);
  expect(
    ["deprecated", "draft"].map((status) => successorOf(page(`status: ${status}\nsuperseded_by: /b.md`))),
  ).toEqual(["/b.md", undefined]);
});

test("a section runs to the next heading that is no deeper, and code has no headings", () => {
  const body = "# A\r\n## What's *new*?\r\n```sh\r\n# comment\r\n```\r\n### Deep\r\n\r\nA\r\n---\r\nlast\r\n";
  expect(headingsOf(body).map(({ level, anchor }) => `${level} ${anchor}`)).toEqual([
    "1 a",
    "2 whats-new",
    "3 deep",
    "2 a-1",
  ]);
  const textOf = (name) => body.slice(sectionOf(body, name).textStart, sectionOf(body, name).end);
  expect(textOf("## what's new?")).toBe("```sh\r\n# comment\r\n```\r\n### Deep\r\n\r\n");
  expect([textOf("#a-1"), sectionOf(body, "comment")]).toEqual(["last\r\n", undefined]);
});
