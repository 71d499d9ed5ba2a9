import { cpSync } from "node:fs";
import type { Browser } from "@playwright/test";
import * as app from "./testing/app.ts";
import { generateBundle, LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";
import { type Hub, startHub } from "./testing/hub.ts";
import type { Profile } from "./testing/profile.ts";

async function mainJob(hub: Hub, profile: Profile, browser: Browser) {
  const start = hub.url("guides/start");
  let page = await profile.launch();
  const other = await browser.newPage();
  const logoWidth = () =>
    app
      .article(page)
      .getByRole("img", { name: "The logo" })
      .evaluate((image) => image.naturalWidth);

  await test.step("an invite leads to the bundle, with its tree, pages and links", async () => {
    await app.join(page, await hub.invite());
    await page.getByRole("treeitem", { name: "guides" }).click();
    await page.getByRole("treeitem", { name: /^start/i }).click();
    await app.article(page).getByRole("link", { name: "the tour" }).click();
    await expect(app.article(page)).toContainText("A picture:");
    await app.join(other, await hub.invite());
    await Promise.all([page, other].map(app.offlineReady));
  });

  await test.step("with the hub stopped, pages are read, made, renamed, deleted and edited", async () => {
    await hub.stop();
    await page.goto(hub.url("guides/tour"));
    await expect(app.status(page)).toHaveText(/^Offline/);
    await expect.poll(logoWidth).toBe(192);

    await page.getByRole("button", { name: "New page" }).first().click();
    await app.submit(page, { Title: "On the train", Folder: "guides" });
    await app.editor(page).pressSequentially("Written offline.");
    await app.finishEditing(page);
    await page.goto(hub.url("guides/draft"));
    await app.choose(page, "Rename or move", { Name: "final" });
    await page.goto(hub.url("guides/old"));
    await app.choose(page, "Delete");

    await app.edit(page, start);
    await app.typeAfter(page, "The first paragraph.", " Typed before a reload.");
    await page.reload();
    await expect(app.article(page)).toContainText("Typed before a reload.");
    await app.edit(other, start);
    await app.typeAfter(other, "The third paragraph.", " Typed elsewhere.");
    await app.finishEditing(other);
  });

  await test.step("it all survives closing the browser", async () => {
    await profile.quit();
    page = await profile.launch();
    await page.goto(start);
    await expect(app.article(page)).toContainText("The first paragraph. Typed before a reload.");
    await expect(page.getByRole("treeitem", { name: /^final/ })).toBeVisible();
    await expect(page.getByRole("treeitem", { name: /^(old|draft)/i })).toHaveCount(0);
  });

  await test.step("when the hub returns, the edits meet on disk and in both browsers", async () => {
    await hub.start();
    const merged = /Typed before a reload\.[^]*Typed elsewhere\./;
    for (const each of [page, other]) await expect(app.article(each)).toContainText(merged);
    await expect.poll(() => hub.read("guides/start.md")).toMatch(merged);
    await expect.poll(() => hub.read("guides/on-the-train.md")).toContain("Written offline.");
    await expect.poll(() => hub.read("guides/final.md")).toContain("This page has the wrong name.");
    await expect
      .poll(() => [hub.read("guides/draft.md"), hub.read("guides/old.md")])
      .toEqual([undefined, undefined]);
    await Promise.all([page, other].map(app.synced));
  });

  await test.step("an edit to a file shows in both browsers", async () => {
    hub.write({
      "guides/start.md": hub.read("guides/start.md").replace("The second", "On disk, the second"),
    });
    for (const each of [page, other]) await expect(app.article(each)).toContainText("On disk, the second");
    expect(await hub.json("status")).toMatchObject({ conflicts: 0 });
  });
  await other.close();
}

test(
  "a bundle is cloned, edited offline and synced",
  { tag: "@firefox" },
  async ({ defer, profile, browser }) => {
    await mainJob(await startHub(defer, generateBundle(200)), profile, browser);
  },
);

const corpus = process.env.OKFHUB_CORPUS;
if (corpus) {
  test("so is the bundle in OKFHUB_CORPUS", async ({ defer, profile, browser }) => {
    test.setTimeout(300_000);
    const fill = (dir: string) => cpSync(corpus, dir, { recursive: true });
    await mainJob(await startHub(defer, LANDMARKS, { fill }), profile, browser);
  });
}
