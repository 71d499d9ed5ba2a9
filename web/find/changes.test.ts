import { expect, test } from "vitest";
import { byDay } from "./changes.ts";

const event = (day, writer, page, kind, more = {}) => ({
  page,
  kind,
  by: { writer, at: +new Date(2026, 0, day, 12) },
  ...more,
});

test("a writer's day on a page is one line, named for more than its edits", () => {
  const days = byDay([
    event(2, "ann", "a", "body"),
    event(2, "bot", "a", "body", { verdict: "review" }),
    event(2, "ann", "b", "path", { idle: true }),
    event(2, "ann", "a", "create"),
    event(1, "ann", "c", "field"),
  ]);
  expect(
    days.map(({ day, changes }) => [
      day,
      changes.map(({ event, deed }) => `${event.by.writer} ${deed} ${event.page}`),
    ]),
  ).toEqual([
    ["2 Jan 2026", ["ann created a", "bot proposed a change to a"]],
    ["1 Jan 2026", ["ann edited c"]],
  ]);
});
