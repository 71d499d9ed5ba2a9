import { expect, test } from "vitest";
import { syncWords } from "./sync-words.ts";

const unsent = { changes: 2, attachments: 1 };

test("says what is unsent, and why", () => {
  expect(syncWords({ state: "offline", unsent }).label).toBe("Offline, 2 changes and 1 attachment unsent");
  expect(
    syncWords({ state: "problem", code: "io", message: "The hub's disk is full.", unsent }),
  ).toMatchObject({
    label: "The hub's disk is full.",
    detail: expect.stringContaining("does not have 2 changes and 1 attachment"),
  });
});

test("a vault on no hub is never called synced", () => {
  expect(syncWords({ state: "local" }).label).toBe("Not on a hub");
});
