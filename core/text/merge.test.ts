import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { merge } from "./merge.ts";
import { cpuTime, revisions } from "./testing/texts.ts";

// prettier-ignore
const MERGES = [
  ["different paragraphs", "a\n\nb\n", "A\n\nb\n", "a\n\nB\n", "A\n\nB\n"],
  ["adjacent lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["adjacent words", "a b c\n", "A b c\n", "a B c\n", "A B c\n"],
  ["a word removed beside a word changed", "a b c\n", "a c\n", "a b C\n", "a C\n"],
  ["adjacent words removed", "a b c d\n", "a c d\n", "a b d\n", "a d\n"],
  ["both ends of a line", "a\n", "x a\n", "a y\n", "x a y\n"],
  ["Chinese characters", "我喜欢猫。\n", "他喜欢猫。\n", "我喜欢狗。\n", "他喜欢狗。\n"],
  ["B8: neighbouring emoji", "😀😀\n", "😁😀\n", "😀😂\n", "😁😂\n"],
  ["appends to a list", "- a\n", "- a\n- b\n", "- a\n- c\n", "- a\n- b\n- c\n"],
  ["appends with no final line end", "- a", "- a\n- b", "- a\n- c", "- a\n- b\n- c"],
  ["appends that disagree on it", "- a", "- a\n- b", "- a\n- c\n", "- a\n- b\n- c\n"],
  ["appends to an empty page", "", "a", "b", "a\nb"],
  ["an append after a revised line", "- a\n", "- a\n- b\n", "- a x\n- c\n", "- a x\n- b\n- c\n"],
  ["one line added by both", "a\n", "a\nx\nboth\n", "a\nboth\ny\n", "a\nx\nboth\ny\n"],
  ["the same lines in another order", "a\n", "a\nx\ny\n", "a\ny\nx\n", "a\nx\ny\n"],
  ["one line added by both, one also revising", "a b\n", "a B\nx\n", "a b\nx\n", "a B\nx\n"],
  ["paragraphs added at one place", "a\n\nz\n", "a\n\nx\n\nz\n", "a\n\ny\n\nz\n", "a\n\nx\n\ny\n\nz\n"],
  ["paragraphs under one new heading", "a\n", "a\n# H\n\nx\n", "a\n# H\n\ny\n", "a\n# H\n\nx\n\ny\n"],
  ["items under one new heading", "a\n", "a\n# H\n\n- x\n", "a\n# H\n\n- y\n", "a\n# H\n\n- x\n- y\n"],
  ["code blocks", "a\n", "a\n```js\nx\n```\n", "a\n```js\ny\n```\n", "a\n```js\nx\n```\n```js\ny\n```\n"],
  ["one empty bullet filled by both", "- a\n- \n", "- a\n- b\n", "- a\n- c\n", "- a\n- b\n- c\n"],
  ["a line added beside one removed", "a\nb\n", "a\n", "a\nb\nc\n", "a\nc\n"],
  ["overlapping removals", "a\nb\nc\nd\n", "a\nd\n", "a\nb\n", "a\n"],
  ["a rewrapped paragraph", "a b c\nd e f\n", "a b\nc d\ne f\n", "a b c\nd e F\n", "a b\nc d\ne F\n"],
  ["a split paragraph", "a b. c d.\n", "a b.\n\nc d.\n", "a b. c D.\n", "a b.\n\nc D.\n"],
  ["a moved line that the other revised", "a 1\nb\nc\n", "b\nc\na 1\n", "a 2\nb\nc\n", "b\nc\na 2\n"],
  ["a line that both moved", "a\nb\nc\nd\n", "b\nc\na\nd\n", "b\nc\nd\na\n", "b\nc\na\nd\n"],
];

// prettier-ignore
const OVERLAPS = [
  ["one word", "a b c\n", "a x c\n", "a y c\n"],
  ["different letters of one word", "cat\n", "bat\n", "cap\n"],
  ["different parts of one date", "On 2024-01-05\n", "On 2025-01-05\n", "On 2024-01-06\n"],
  ["different parts of one emoji", "👩‍💻\n", "👨‍💻\n", "👩‍🔬\n"],
  ["different words added at one place", "a b\n", "a x b\n", "a y b\n"],
  ["a line removed and revised", "a\nb\nc\n", "a\nc\n", "a\nx b\nc\n"],
  ["a line added among lines removed", "a\nb\nc\nd\n", "a\nd\n", "a\nb\nx\nc\nd\n"],
  ["a word added in a phrase rewritten", "a b c\n", "a y z\n", "a b x c\n"],
  ["words that would run together", "a, b\n", "a b\n", "a,b\n"],
  ["a word that both moved", "a b c d\n", "b c a d\n", "b c d a\n"],
  ["a line that both moved and revised", "a 1\nb\nc\nd\n", "b\nc\na 2\nd\n", "b\nc\nd\na 3\n"],
];

describe.each([
  ["LF", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
])("with %s", (_, spell) => {
  test.each(MERGES.filter(([, ...texts]) => texts.slice(0, 3).join().includes("\n") || spell("\n") === "\n"))(
    "merges %s",
    (_, ...texts) => {
      const [base, first, second, merged] = texts.map(spell);
      expect(merge(base, first, second)).toBe(merged);
      expect(merge(base, second, first)).toHaveLength(merged.length);
    },
  );

  test.each(OVERLAPS)("reports %s", (_, ...texts) => {
    const [base, first, second] = texts.map(spell);
    expect([merge(base, first, second), merge(base, second, first)]).toEqual([undefined, undefined]);
  });
});

test("B8: no merge holds half a surrogate pair", () => {
  fc.assert(
    fc.property(revisions, (texts) => merge(...texts)?.isWellFormed() ?? true),
    { numRuns: 3000 },
  );
});

test("changes to different words, and lines added anywhere, always merge to what both meant", () => {
  const author = fc.constantFrom(undefined, undefined, 0, 1);
  const line = fc.record({
    words: fc.array(author, { minLength: 1, maxLength: 5 }),
    adds: fc.subarray([0, 1]),
  });
  const page = fc.tuple(fc.array(line, { minLength: 1 }), fc.constantFrom("\n", "\r\n"), fc.boolean());
  fc.assert(
    fc.property(page, ([lines, lineEnd, closed]) => {
      const text = (...authors) =>
        lines
          .flatMap(({ words, adds }, row) => [
            `${row}. ${words.map((by, column) => `${authors.includes(by) ? "new" : "old"}${row}x${column}`).join(" ")}`,
            ...adds.filter((by) => authors.includes(by)).map((by) => `- added${row}by${by}`),
          ])
          .join(lineEnd) + (closed ? lineEnd : "");
      expect(merge(text(), text(0), text(1))).toBe(text(0, 1));
    }),
    { numRuns: 2000 },
  );
});

describe("effort", () => {
  const words = (count, word) => Array.from({ length: count }, (_, index) => word(index));
  const noise = (salt) => (index) =>
    String(((Math.imul(index + salt, index * salt + 1) * 2654435761) >>> 13) % 7);

  test.each([
    [
      "a 1.5 MB page",
      words(30_000, (index) => `Line ${index} of a long page, with some more words on it.`).join("\n"),
    ],
    ["a 1 MB line", words(170_000, (index) => `w${index % 5000}`).join(" ")],
    [
      "a 1 MB line of Chinese",
      words(340_000, (index) => String.fromCharCode(0x4e00 + (index % 3000))).join(""),
    ],
  ])("edits far apart in %s merge", (_, text) => {
    const [head, tail] = [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
    const page = (a, b, c, d) => `${a} ${head} ${b} and ${c} ${tail} ${d}`;
    let merged;
    const spent = cpuTime(() => (merged = merge(page(..."abcd"), page(..."AbCd"), page(..."aBcD"))));
    expect(merged === page(..."ABCD")).toBe(true);
    expect(spent).toBeLessThan(5000);
  });

  test.each(["\n", " "])("texts with nothing to pin them together are an overlap, joined by %j", (glue) => {
    const [base, first, second] = [3, 5, 7].map((salt) => words(100_000, noise(salt)).join(glue));
    expect(cpuTime(() => expect(merge(base, first, second) === undefined).toBe(true))).toBeLessThan(10_000);
  });
});
