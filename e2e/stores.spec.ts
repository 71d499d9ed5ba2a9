import { expect, test } from "@playwright/test";
import { createServer, type ViteDevServer } from "vite";

let sources: ViteDevServer;

test.beforeAll(async () => {
  sources = await createServer({
    configFile: false,
    optimizeDeps: { noDiscovery: true },
    server: { host: "127.0.0.1", port: 0, watch: null, ws: false },
  });
  await sources.listen();
});
test.afterAll(() => sources.close());

for (const [suite, title] of Object.entries({
  store: "IndexedDB keeps the contract of a store",
  packing: "packed runs read as a plain store does, in every tab",
  blobs: "the origin's file system keeps the contract of a blob store",
  fallback: "B4: IndexedDB keeps that contract where the file system is refused",
})) {
  test(title, { tag: "@firefox" }, async ({ page }) => {
    await page.goto(`${sources.resolvedUrls.local[0]}icon.svg`);
    const outcomes = await page.evaluate(
      (suite) =>
        new Promise((resolve, reject) => {
          const worker = new Worker("/e2e/probes/stores.ts", { type: "module" });
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
          worker.postMessage(suite);
        }),
      suite,
    );
    expect(new Set(outcomes)).toEqual(new Set(["passed"]));
  });
}
