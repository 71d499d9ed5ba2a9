import type { Page } from "@playwright/test";
import * as app from "./testing/app.ts";
import { concept, generateBundle } from "./testing/bundle.ts";
import { expect, test } from "./testing/fixtures.ts";

const PARAGRAPHS = ["Alpha.", "Bravo.", "Charlie.", "Delta.", "Echo."];

test.use({ files: { ...generateBundle(0), "shared.md": concept("Shared", PARAGRAPHS.join("\n\n")) } });

test("five tabs edit one page at once, and every edit is there once", async ({ joined, context, hub }) => {
  const tabs = [joined, ...(await Promise.all(PARAGRAPHS.slice(1).map(() => context.newPage())))];
  for (const [index, tab] of tabs.entries()) {
    await app.edit(tab, hub.url("shared"));
    await app.typeAfter(tab, PARAGRAPHS[index], "");
  }
  await Promise.all(
    tabs.map(async (tab, index) => {
      for (const word of ["one", "two", "three"]) {
        await tab.keyboard.type(` ${word}${index}`);
        await app.saved(tab);
      }
    }),
  );
  const lines = PARAGRAPHS.map((start, index) => `${start} one${index} two${index} three${index}`);
  await expect.poll(() => hub.read("shared.md")).toContain(`\n${lines.join("\n\n")}\n`);
  for (const tab of tabs) {
    await expect(app.editor(tab)).toHaveText(lines.join(""));
    await app.synced(tab);
  }
  expect(await hub.json("status")).toMatchObject({ conflicts: 0 });
});

const FAULTS = {
  // A worker that never yields is as frozen as can be, and keeps its lock and its socket.
  "is frozen": (tab: Page) =>
    tab.workers()[0].evaluate(
      () =>
        void setTimeout(() => {
          for (;;);
        }),
    ),
  "is closed": (tab: Page) => tab.close(),
  async crashes(tab: Page) {
    const crashed = tab.waitForEvent("crash");
    (await tab.context().newCDPSession(tab)).send("Page.crash").catch(() => undefined);
    await crashed;
  },
};

const leaderSeenFrom = (tab: Page) =>
  tab.evaluate(
    async () => (await navigator.locks.query()).held.find(({ name }) => name.endsWith("-leader"))?.clientId,
  );

for (const [fault, strike] of Object.entries(FAULTS)) {
  test(`B5: another tab takes over when the leader ${fault}, and an edit arrives once`, async ({
    joined,
    context,
    hub,
  }) => {
    const leader = await leaderSeenFrom(joined);
    const tab = await context.newPage();
    await app.edit(tab, hub.url("shared"));
    await app.synced(tab);
    await strike(joined);
    const struck = Date.now();
    await expect
      .poll(async () => [leader, undefined].includes(await leaderSeenFrom(tab)), { intervals: [20] })
      .toBe(false);
    test.info().annotations.push({ type: "takeover", description: `${Date.now() - struck} ms` });
    await app.typeAfter(tab, "Alpha.", " Typed without the first leader.");
    await app.saved(tab);
    await app.synced(tab);
    await expect.poll(() => hub.read("shared.md")).toContain("Alpha. Typed without the first leader.\n");
  });
}

test("the service worker sends what a closed tab left unsent", async ({ joined, context, hub }) => {
  await app.offlineReady(joined);
  await hub.stop();
  await app.edit(joined, hub.url("shared"));
  await app.typeAfter(joined, "Alpha.", " Left behind.");
  await app.saved(joined);
  const [worker] = context.serviceWorkers();
  await expect.poll(() => worker.evaluate(() => self.registration.sync.getTags())).toEqual([hub.vault]);

  const bystander = await context.newPage();
  await joined.close();
  await hub.start();
  // The browser's own next attempt is five minutes away.
  const session = await context.newCDPSession(bystander);
  const updated = new Promise((resolve) =>
    session.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first),
    ),
  );
  await session.send("ServiceWorker.enable");
  const { registrationId } = await updated;
  await session.send("ServiceWorker.dispatchSyncEvent", {
    origin: hub.origin,
    registrationId,
    tag: hub.vault,
    lastChance: false,
  });
  await expect.poll(() => hub.read("shared.md")).toContain("Alpha. Left behind.");
});
