import { expect, test } from "vitest";
import { keyLabel, matchesKeys } from "./keys.ts";

const press = (key, held = {}) => ({
  key,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

test.each([
  ["Mod-k", press("k", { ctrlKey: true }), true],
  ["Mod-k", press("K", { metaKey: true }), true],
  ["Mod-k", press("k"), false],
  ["Mod-k", press("K", { ctrlKey: true, shiftKey: true }), false],
  ["n", press("n", { ctrlKey: true }), false],
  ["?", press("?", { shiftKey: true }), true],
])("%s against %j", (keys, event, expected) => expect(matchesKeys(keys, event)).toBe(expected));

test("labels follow the platform", () => {
  expect([keyLabel("Mod-Shift-k", true), keyLabel("Mod-k", false)]).toEqual(["⌘⇧K", "Ctrl K"]);
});
