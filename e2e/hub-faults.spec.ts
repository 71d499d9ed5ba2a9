import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as app from "./testing/app.ts";
import { expect, test } from "./testing/fixtures.ts";

/** The kernel then refuses every write to a file by the hub, by its children, and by any that it starts. */
function limitFileSize(pid: number, bytes: number | "unlimited") {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  for (const each of [pid, ...children]) execFileSync("prlimit", [`--pid=${each}`, `--fsize=${bytes}:`]);
}

test("S1: a hub that cannot write is never Synced, the cause shows, and the edit is sent later", async ({
  joined: page,
  hub,
}) => {
  test.skip(process.platform !== "linux", "It takes Linux to limit a running process");
  await app.edit(page, hub.url("guides/start"));
  await app.synced(page);
  limitFileSize(hub.pid(), 0);
  await app.typeAfter(page, "The first paragraph.", " Waits for room.");
  await app.saved(page);
  expect(await app.status(page).textContent()).not.toMatch(/^Synced/);
  await expect(app.status(page)).toHaveText(/disk|stor|writ/i);

  limitFileSize(hub.pid(), "unlimited");
  await app.synced(page);
  await expect.poll(() => hub.read("guides/start.md")).toContain("Waits for room.");
});

test("a used invite and a cut-off one each get a clear message", async ({ page, browser, hub }) => {
  const invite = await hub.invite();
  await app.join(page, invite);
  const late = await browser.newPage();
  await late.goto(invite.slice(0, -5));
  await expect(late.getByText("That is not a whole invite link.")).toBeVisible();
  await late.goto("about:blank");
  await late.goto(invite);
  await expect(app.status(late)).toHaveText(/invite/);
  await app.join(late, await hub.invite());
  await late.close();
});
