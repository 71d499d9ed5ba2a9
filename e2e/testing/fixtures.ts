import { test as base, type Page } from "@playwright/test";
import type { Defer } from "../../cli/testing/computer.ts";
import { join } from "./app.ts";
import { type Files, generateBundle } from "./bundle.ts";
import { type Hub, startHub } from "./hub.ts";
import { type Profile, profileOf } from "./profile.ts";

export { expect } from "@playwright/test";

interface Fixtures {
  /** What the hub's folder starts with. Change it with `test.use({ files })`. */
  files: Files;
  defer: Defer;
  hub: Hub;
  /** The test's `page`, once it has joined the hub's vault as an admin and cloned it. */
  joined: Page;
  /** Another browser, with storage of its own, once it has joined. */
  joinDevice: (role?: string) => Promise<Page>;
  /** A browser that can be quit, killed and started again. */
  profile: Profile;
}

export const test = base.extend<Fixtures>({
  files: [generateBundle(), { option: true }],

  async defer({}, use) {
    const cleanUps = [];
    await use((cleanUp) => void cleanUps.unshift(cleanUp));
    for (const cleanUp of cleanUps) await cleanUp();
  },

  hub: async ({ defer, files }, use) => use(await startHub(defer, files)),

  async joined({ hub, page }, use) {
    await join(page, await hub.invite());
    await use(page);
  },

  profile: ({ playwright, browserName, channel, launchOptions, defer }, use) =>
    use(profileOf(playwright[browserName], { ...launchOptions, channel }, defer)),

  joinDevice: ({ browser, defer, hub }, use) =>
    use(async (role = "writer") => {
      const context = await browser.newContext();
      defer(() => context.close());
      const page = await context.newPage();
      await join(page, await hub.invite(role));
      return page;
    }),
});
