import { expect, test } from "vitest";
import { withTask } from "./tasks.ts";

const whole = (text) => ({ at: 0, text });

test("ticks the task that is shown, past boxes that only look like tasks", () => {
  const body =
    "```\r\n- [ ] code\r\n```\r\n\r\n- [ ] one `[ ]`\r\n  - [X] two\r\n\r\n> [!note]\r\n> - [ ] three\r\n";
  expect(withTask(body, whole(body), 0, true)).toBe(body.replace("[ ] one", "[x] one"));
  expect(withTask(body, whole(body), 1, false)).toBe(body.replace("[X] two", "[ ] two"));
  expect(withTask(body, whole(body), 2, true)).toBe(body.replace("[ ] three", "[x] three"));
});

test("counts from the slice, and allows for ticks made since it was shown", () => {
  const slice = { at: 8, text: "- [ ] b\n- [ ] c\n" };
  expect(withTask("- [ ] a\n- [x] b\n- [ ] c\n", slice, 1, true)).toBe("- [ ] a\n- [x] b\n- [x] c\n");
});

test("refuses once the text around the task has changed", () => {
  expect(withTask("- [ ] z\n- [ ] a\n", whole("- [ ] a\n"), 0, true)).toBeUndefined();
});
