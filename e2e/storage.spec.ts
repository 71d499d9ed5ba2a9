import * as app from "./testing/app.ts";
import { LANDMARKS } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

test("B3: a connection to IndexedDB that closes is opened again", async ({ joined: page, hub }) => {
  await app.edit(page, hub.url("guides/start"));
  await page.workers()[0].evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      if (args[1] === "readwrite" && !this.name.endsWith("cache")) {
        IDBDatabase.prototype.transaction = transaction;
        self.closedOnce = true;
        this.close();
      }
      return transaction.apply(this, args);
    };
  });
  await app.typeAfter(page, "The first paragraph.", " Saved all the same.");
  await expect
    .poll(() => hub.read("guides/start.md"))
    .toContain("The first paragraph. Saved all the same.\n");
  expect(await page.workers()[0].evaluate(() => self.closedOnce)).toBe(true);
});

test("B3: with no quota left it says so, offers the text, and saves once there is room", async ({
  hub,
  profile,
}) => {
  let page = await profile.launch();
  await app.join(page, await hub.invite());
  await app.offlineReady(page);
  // Chromium goes on believing in the room that it last found, until it is started again.
  await profile.quit();
  page = await profile.launch();
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: hub.origin, quotaSize: 1 });
  await app.edit(page, hub.url("guides/start"));
  await app.typeAfter(page, "The first paragraph.", " No room for this.");
  await expect(page.getByRole("alert")).toContainText("Not saved. This browser's storage is full.");
  await expect(app.editor(page)).toContainText("No room for this.");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download your text" }).click();
  expect((await (await (await download).createReadStream()).toArray()).join("")).toContain(
    "No room for this.",
  );

  await session.send("Storage.overrideQuotaForOrigin", { origin: hub.origin });
  await expect.poll(() => hub.read("guides/start.md")).toContain("No room for this.");
});

test("B4: without OPFS files are kept all the same, and storage that may not last is pointed out", async ({
  joined: page,
  hub,
}) => {
  await app.offlineReady(page);
  await hub.stop();
  await page.workers()[0].evaluate(() => {
    navigator.storage.getDirectory = () => Promise.reject(new DOMException("Refused", "SecurityError"));
  });
  await app.beginImport(page, { "again.png": Buffer.concat([LANDMARKS["images/logo.png"], Buffer.of(0)]) });
  await expect(page.getByText(/^Imported/)).toBeVisible();
  await page.goto(hub.url("again.png"));
  await expect
    .poll(() =>
      page
        .getByRole("main")
        .getByRole("img")
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(192);
  await app.status(page).getByRole("button").click();
  await expect(page.getByRole("dialog")).toContainText("has not promised to keep its storage");
});

test("persistent storage is asked for; once evicted, the app says so and rejoins", async ({ page, hub }) => {
  await page.addInitScript(() => {
    const persist = navigator.storage.persist.bind(navigator.storage);
    navigator.storage.persist = () => ((window.asked = true), persist());
  });
  await app.join(page, await hub.invite());
  expect(await page.evaluate(() => window.asked)).toBe(true);

  await page.goto("about:blank");
  const session = await page.context().newCDPSession(page);
  const storageTypes = "indexeddb,file_systems,cache_storage,service_workers,local_storage";
  await session.send("Storage.clearDataForOrigin", { origin: hub.origin, storageTypes });
  await page.goto(hub.url("guides/start"));
  await expect(page.getByText("This browser cleared its storage.")).toBeVisible();
  await app.join(page, await hub.invite());
  await page.goto(hub.url("guides/start"));
  await expect(app.article(page)).toContainText("The first paragraph.");
});

test("a link cannot send a vault to another hub, and removing it leaves nothing and tells other tabs", async ({
  joined,
  context,
  hub,
}) => {
  const tab = await context.newPage();
  await tab.goto(`${hub.origin}/?start`);
  await tab.getByRole("button", { name: "Join with an invite" }).click();
  const dialog = tab.getByRole("dialog");
  await dialog.getByLabel("Invite").fill(hub.url().replace("http:", "https:"));
  await dialog.getByRole("button", { name: "Join" }).click();
  await expect(dialog).toContainText(`This browser syncs that vault with ${hub.origin}.`);

  await app.join(tab, hub.url(".settings"));
  await tab.getByRole("button", { name: /^Remove/ }).click();
  await dialog.getByRole("button", { name: /^Remove/ }).click();
  await expect(joined.getByText("This browser does not hold that vault.")).toBeVisible();
  const left = () =>
    joined.evaluate(async () => [
      ...(await indexedDB.databases()).map(({ name }) => name),
      ...(await Array.fromAsync((await navigator.storage.getDirectory()).keys())),
    ]);
  await expect.poll(left).toEqual(["okfhub"]);
});
