import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { article } from "./testing/app.ts";
import { expect, test } from "./testing/fixtures.ts";

test.use({ serviceWorkers: "block" });

test("the first page needs at most 100 KB of gzipped script, the worker's included", async ({
  joined,
  hub,
  context,
}) => {
  await joined.close();
  const page = await context.newPage();
  let spent = 0;
  const refused: string[] = [];
  await context.route("**/assets/*.js", (route) => {
    const { pathname } = new URL(route.request().url());
    const size = gzipSync(readFileSync(`dist/web${pathname}`)).length;
    if (spent + size > 100_000) return void refused.push(pathname);
    spent += size;
    return route.continue();
  });
  // On a slow machine the app would tire of waiting for the first page, and load in its place.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(hub.url("guides/start"), { waitUntil: "commit" });
  await expect(() =>
    expect(article(page), `refused after ${spent} bytes: ${refused}`).toContainText("The third paragraph.", {
      timeout: 1000,
    }),
  ).toPass({ timeout: 30_000 });
  // The whole app is larger, so this shows that the limit was applied.
  await expect.poll(() => refused).not.toEqual([]);
});
