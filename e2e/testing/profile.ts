import type { BrowserContext, BrowserType } from "@playwright/test";
import { type Defer, temporaryDir } from "../../cli/testing/computer.ts";

export type Profile = ReturnType<typeof profileOf>;

/** One user's browser, whose storage is on disk and outlives its process. */
export function profileOf(browser: BrowserType, options: object, defer: Defer) {
  const dir = temporaryDir(defer);
  let context: BrowserContext | undefined;
  const quit = async () => context?.close();
  defer(quit);
  return {
    quit,
    /** Starts the browser, and gives its first tab. */
    async launch() {
      context = await browser.launchPersistentContext(dir, options);
      return context.pages()[0] ?? context.newPage();
    },
    /** Learns the processes of a running Chromium, and gives a function that ends them all without warning. */
    async killer() {
      const session = await context.browser().newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      const { id } = processInfo.find(({ type }) => type === "browser");
      return async () => {
        const closed = context.waitForEvent("close");
        // Playwright makes the browser the leader of a process group.
        process.kill(process.platform === "win32" ? id : -id, "SIGKILL");
        await closed;
      };
    },
  };
}
