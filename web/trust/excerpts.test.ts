import { expect, test } from "vitest";
import { excerptsOf } from "./excerpts.ts";

const MARKS = { same: ["", ""], added: ["[+", "]"], removed: ["[-", "]"] };
const spell = ({ excerpts }) =>
  excerpts.map((spans) => spans.map(({ kind, text }) => MARKS[kind].join(text)).join(""));
const LINES = Array.from({ length: 100 }, (_, at) => `line ${at}\n`).join("");

test("changes that are far apart are shown apart, with two lines around each", () => {
  expect(
    spell(excerptsOf(LINES, LINES.replace("line 10", "row 10").replace("line 50", "row 50"), 1000)),
  ).toEqual([
    "line 8\nline 9\n[-line][+row] 10\nline 11\nline 12",
    "line 48\nline 49\n[-line][+row] 50\nline 51\nline 52",
  ]);
});

test("equal texts have none, and a huge change is cut and says so", () => {
  expect(excerptsOf(LINES, LINES, 1000)).toEqual({ excerpts: [], cut: false });
  expect(excerptsOf("", LINES, 6)).toEqual({ excerpts: [[{ kind: "added", text: "line 0" }]], cut: true });
});
