import type { Page } from "@playwright/test";
import { connectClient, revIn } from "../cli/mcp/testing/client.ts";
import { expectAccessible, PHONE } from "./testing/access.ts";
import {
  edit,
  editor,
  finishEditing,
  offlineReady,
  saved,
  submit,
  synced,
  typeAfter,
} from "./testing/app.ts";
import { concept, LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

test.use({ files: LANDMARKS, serviceWorkers: "block" });

const button = (within, name: string | RegExp) => within.getByRole("button", { name, exact: true });

/** Every choice in these tests is made from the keyboard. */
async function manage(page: Page, name: string, item: string) {
  await button(page, `Manage ${name}`).press("Enter");
  await page.getByRole("menuitem", { name: item }).press("Enter");
}

test("history shows words that changed and restores; a checkpoint lists changes; the trash gives back", async ({
  joined: page,
  hub,
}) => {
  await page.goto(hub.url(".checkpoints"));
  await button(page, "New checkpoint").press("Enter");
  await submit(page, { Name: "before" });
  await synced(page);
  hub.write({ "glossary.md": hub.read("glossary.md").replace("holds", "keeps") });
  await hub.json("rm", "guides/old.md");
  await button(page, /^before/).press("Enter");
  await expect(page.getByText("2 pages changed since.")).toBeVisible();
  const download = page.waitForEvent("download");
  await button(page, "Download the vault as it was").press("Enter");
  expect((await download).suggestedFilename()).toBe("before.zip");
  await expectAccessible(page);

  await page.getByRole("link", { name: "glossary.md" }).press("Enter");
  await expect(page.getByRole("deletion")).toHaveText("holds");
  await expect(page.getByRole("insertion")).toHaveText("keeps");
  await button(page, /created the page before/).press("Enter");
  await expectAccessible(page);
  await button(page, "Restore this version").press("Enter");
  await expect.poll(() => hub.read("glossary.md")).toContain("holds");

  await page.goto(hub.url(".trash"));
  await expect(page.getByRole("link", { name: "Old news" })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Restore guides/old.md").press("Enter");
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await expect.poll(() => hub.read("guides/old.md")).toContain("Nobody needs");
});

test.describe("offline", () => {
  test.use({ serviceWorkers: "allow" });

  test("what two did apart waits in the inbox, and each case is settled in one step", async ({
    joined: page,
    hub,
  }) => {
    await edit(page, hub.url("guides/old"));
    await offlineReady(page);
    await hub.stop();
    await typeAfter(page, "Nobody needs this page.", " I do.");
    await saved(page);
    await finishEditing(page);
    await page.keyboard.press("t");
    await expect(page).toHaveURL(/journal/);
    await editor(page).pressSequentially("Mine today.");
    await saved(page);
    const today = `journal/${page.url().split("/").at(-1)}.md`;
    await edit(page, hub.url("guides/start"));
    await button(page, "Properties").last().press("Enter");
    await page.getByLabel("title", { exact: true }).fill("My title");
    await typeAfter(page, "The first paragraph.", " Mine.");
    await saved(page);

    const theirs = hub.read("guides/start.md").replace("first paragraph.", "first paragraph. Theirs.");
    hub.write({
      "guides/start.md": theirs.replace("Start here", "Their title"),
      [today]: concept("Today", "Theirs today."),
    });
    await hub.json("rm", "guides/old.md");
    await hub.start();
    await page.evaluate(() => dispatchEvent(new Event("online")));
    await expect(page.getByRole("alert")).toContainText("Somebody changed the same words");
    await expect(editor(page)).toContainText("The first paragraph. Mine.");

    await page.getByRole("link", { name: "choose in the inbox" }).press("Enter");
    const card = (name: string) => page.getByRole("region", { name });
    await expect(page.getByText("4 things to decide.")).toBeVisible();
    await expectAccessible(page);
    await page.setViewportSize(PHONE.viewport);
    await expectAccessible(page);
    const side = (name: string, text: string) => card(name).getByRole("group").filter({ hasText: text });
    await button(side("Conflict", "Mine."), "Keep this").press("Enter");
    await button(side("Replaced value", "Their title"), "Keep this").press("Enter");
    await button(card("Same name"), "Combine them").press("Enter");
    await button(card("Edited after deletion"), "Restore the page").press("Enter");
    await expect(page.getByText("Nothing to decide")).toBeVisible();
    await expect.poll(() => hub.read("guides/old.md")).toContain("I do.");
    expect(hub.read("guides/start.md")).toMatch(/Their title[^]*first paragraph\. Mine\.\n/);
    expect(hub.read(today)).toMatch(/^(?=[^]*Mine today)(?=[^]*Theirs today)/);
  });
});

test("an agent is invited, reviewed, trusted, undone and removed", async ({ joined: page, hub, defer }) => {
  const dialog = page.getByRole("dialog");
  await page.goto(hub.url(".people"));
  await button(page, "Invite").press("Enter");
  await button(dialog, "Create the invite").press("Enter");
  await expect(dialog.getByLabel("Invite link", { exact: true })).toHaveValue(/#invite=/);
  await expect(dialog.getByRole("img")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await button(page, "Withdraw").press("Enter");

  await button(page, "Invite").press("Enter");
  await dialog.getByLabel("An agent").press("Space");
  await dialog.getByLabel("Under review").press("Space");
  await dialog.getByLabel("Name").fill("scout");
  await expectAccessible(page);
  await dialog.getByLabel("Name").press("Enter");
  const [, link] = /--invite '(.*)'/.exec(await dialog.getByLabel("Command").inputValue());
  await page.keyboard.press("Escape");
  await synced(page);
  const { client, call } = await connectClient(await hub.cli.json("mcp", "--setup", "--invite", link));
  defer(() => client.close());
  const append = (name: string, text: string) => call("edit", { page: name, action: "append", text });

  await append("glossary", "Accepted.");
  await call("delete", { page: "guides/old", rev: revIn(await call("read", { page: "guides/old" })) });
  await page.goto(hub.url(".inbox"));
  await button(page.getByRole("region", { name: "Proposal: guides/old.md" }), "Decline").press("Enter");
  await button(page.getByRole("region", { name: "Proposal: glossary.md" }), "Accept").press("Enter");
  await expect.poll(() => hub.read("glossary.md")).toContain("Accepted.");
  expect(hub.read("guides/old.md")).toBeDefined();

  await page.setViewportSize(PHONE.viewport);
  await page.goto(hub.url(".people"));
  await manage(page, "scout", "Role and limits");
  await dialog.getByLabel("Under review").press("Space");
  await submit(page, { "Only in these folders": "guides" });
  await expect.poll(() => call("status")).toContain("(writer, only in guides)");
  await expect(append("glossary", "Refused.")).rejects.toThrow("outside the folders");
  await append("guides/tour", "Regretted.");
  await expect.poll(() => hub.read("guides/tour.md")).toContain("Regretted.");
  await expectAccessible(page);

  await manage(page, "scout", "Undo their changes");
  await expect(dialog).toContainText("They changed 1 page");
  await button(dialog, "Undo them").press("Enter");
  await expect.poll(() => hub.read("guides/tour.md")).not.toContain("Regretted.");
  await manage(page, "scout", "Remove scout");
  await button(dialog, "Remove").press("Enter");
  await expect(page.getByRole("listitem").filter({ hasText: "scout" })).toContainText("removed");
});
