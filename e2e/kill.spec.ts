/** Each test kills the browser once, at a moment that its repeat's number chooses. */
import * as app from "./testing/app.ts";
import { concept, generateBundle } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";
import { startHub } from "./testing/hub.ts";

/** Repeats spread evenly below `limit`. Every moment must pass, so none of this depends on timing. */
const moment = (limit: number) => (((test.info().repeatEachIndex + 0.3) * 0.618034) % 1) * limit;

test("killed during typing, it has every edit that it showed as saved", async ({ hub, profile }) => {
  let page = await profile.launch();
  await app.join(page, await hub.invite());
  await app.offlineReady(page);
  // Nothing may come back from the hub.
  await hub.stop();
  const kill = await profile.killer();
  await app.edit(page, hub.url("guides/start"));
  await app.typeAfter(page, "The first paragraph.", " Shown as saved.");
  await app.saved(page);
  await page.keyboard.type(" Still typing.");
  await page.waitForTimeout(moment(600));
  const savedAgain = await page.getByText("Saved", { exact: true }).isVisible();
  await kill();

  page = await profile.launch();
  await page.goto(hub.url("guides/start"));
  await expect(app.article(page)).toContainText(`Shown as saved.${savedAgain ? " Still typing." : ""}`);
  await hub.start();
  await app.synced(page);
  await expect.poll(() => hub.read("guides/start.md")?.match(/Shown as saved/g)).toHaveLength(1);
});

test("killed during an import, it opens, and the same import again makes each page once", async ({
  hub,
  profile,
}) => {
  const files = Object.fromEntries(
    Array.from({ length: 100 }, (_, index) => [
      `${index}.md`,
      concept(`Import ${index}`, "A line.\n".repeat(6000)),
    ]),
  );
  const { pages: before } = await hub.json("status");
  let page = await profile.launch();
  await app.join(page, await hub.invite());
  const kill = await profile.killer();
  await app.beginImport(page, files);
  await page.waitForTimeout(moment(700));
  await kill();

  page = await profile.launch();
  await app.join(page, hub.url("guides/start"));
  await app.beginImport(page, files);
  await expect(page.getByText(/^Imported/)).toBeVisible();
  await app.synced(page);
  expect(await hub.json("status")).toMatchObject({ pages: before + 100, conflicts: 0 });
});

test("killed during a clone, it finishes the clone without another invite", async ({ defer, profile }) => {
  const hub = await startHub(defer, generateBundle(300, 5000));
  let page = await profile.launch();
  const kill = await profile.killer();
  await page.goto(await hub.invite());
  await expect(app.status(page)).toHaveText(/^Sync/);
  await page.waitForTimeout(moment(1000));
  await kill();

  page = await profile.launch();
  await app.join(page, hub.url("notes/note-0"));
  await expect(app.article(page)).toContainText("Next is note 1.");
  await page.goto(hub.url("notes/note-299"));
  await expect(app.article(page)).toContainText("Next is note 0.");
});
