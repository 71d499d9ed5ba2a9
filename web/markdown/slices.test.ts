import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { slicesOf } from "./slices.ts";

const BLOCKS = [
  "# Heading",
  "A paragraph\nof two lines with `<div>` in code.",
  "```\ncode\n\n- not a bullet\n\nmore\n```",
  "````md\n```\n\ninner\n```\n````",
  "1. one\n\n1. two\n\n   more\n\n1. three",
  "> quote\n>\n> more",
  "a | b\n--|--\nc | d",
  "<details>\n\ninside\n\n</details>",
  "<!--\n\nhidden\n\n-->",
  "Text\n\n    indented\n\n    code",
];

test("slices add up to the body, and render as it does", () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...BLOCKS), { minLength: 1 }),
      fc.constantFrom("\n", "\r\n"),
      (blocks, lineEnd) => {
        const body = blocks.join("\n\n").replaceAll("\n", lineEnd);
        const slices = [...slicesOf(body, 1)];
        expect(slices.map(({ text }) => text).join("")).toBe(body);
        for (const { at, text } of slices) expect(body.startsWith(text, at)).toBe(true);
        const squeezed = (text) => marked.parse(text).replaceAll("\n", "");
        expect(slices.map(({ text }) => squeezed(text)).join("")).toBe(squeezed(body));
      },
    ),
  );
});

test("an HTML block stays in one slice", () => {
  expect([...slicesOf(`${BLOCKS[7]}\n\nAfter`, 1)].map(({ text }) => text.trim())).toEqual([
    BLOCKS[7],
    "After",
  ]);
});

test("a long list is cut between its bullets", () => {
  const lengths = [...slicesOf("* An entry of an index\n".repeat(5000), 1000)].map(({ text }) => text.length);
  expect(Math.max(...lengths)).toBeLessThan(1100);
});
