import { expect, test } from "vitest";
import { offsetOf } from "./place.ts";

const LINE = "* [One two](a/b.md) - **three** four\n";
const TEXT = `${LINE}${"filler\n".repeat(20)}${LINE}end\n`;

test("a reader's place is the line with those words, the nearest where they repeat", () => {
  const words = ["One", "two", "three", "four"];
  expect(offsetOf(TEXT, { words, depth: 0.2 })).toBe(0);
  expect(offsetOf(TEXT, { words, depth: 0.7 })).toBe(TEXT.lastIndexOf(LINE));
});

test("without a match it is the line at that depth", () => {
  expect(TEXT.slice(offsetOf(TEXT, { words: ["absent"], depth: 0.5 }))).toMatch(/^filler\n/);
});
