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
  await page.goto(hub.url("guides/start"), { waitUntil: "commit" });
  await expect(article(page), `after ${spent} bytes`).toContainText("The third paragraph.");
  // The whole app is larger, so this shows that the limit was applied.
  await expect.poll(() => refused).not.toEqual([]);
});
