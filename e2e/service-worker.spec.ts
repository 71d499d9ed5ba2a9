import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { lookup } from "mrmime";
import * as app from "./testing/app.ts";
import { generateBundle } from "./testing/bundle.ts";
import { expect, test as base } from "./testing/fixtures.ts";
import { type Answer, startProxy } from "./testing/proxy.ts";

const SCRIPT = "<script>localStorage.ran = 1; document.documentElement.id = 'ran'</script>";

/** The test's `page` has joined by way of it, and has the app for offline use. */
const test = base.extend({
  async gate({ defer, hub, page }, use) {
    const proxy = await startProxy(defer, hub);
    await app.join(page, proxy.via(await hub.invite()));
    await app.offlineReady(page);
    await use(proxy);
  },
});

test.use({
  files: {
    ...generateBundle(0),
    "files/a b#c.bin": "0123456789",
    "files/active.svg": `<svg xmlns="http://www.w3.org/2000/svg">${SCRIPT}</svg>`,
    "files/active.html": `<!doctype html>${SCRIPT}`,
  },
});

/** The built app as a later build would be: every asset has another name, and the earlier names are gone. */
function laterBuild(): Answer {
  const dist = new URL("../dist/web/", import.meta.url);
  const integrity = (bytes: Buffer) => createHash("sha256").update(bytes).digest("base64");
  const read = (path: string) => readFileSync(new URL(path, dist));
  const moved = (bytes: Buffer) =>
    Buffer.from(bytes.toString("latin1").replaceAll("assets/", "assets/later/"), "latin1");
  const files = new Map<string, Buffer>();
  let worker = moved(read("sw.js"))
    .toString()
    .replace(/"revision":"/g, "$&later");
  for (const path of [
    "index.html",
    ...readdirSync(new URL("assets", dist)).map((name) => `assets/${name}`),
  ]) {
    files.set(`/${path.replace("assets/", "assets/later/")}`, moved(read(path)));
    worker = worker.replace(integrity(read(path)), integrity(moved(read(path))));
  }
  files.set("/sw.js", Buffer.from(worker));
  return ({ url }, response) => {
    const file = files.get(url.split("?")[0]);
    if (!file && !url.startsWith("/assets/")) return false;
    response.writeHead(file ? 200 : 404, { "Content-Type": lookup(url.split("?")[0]) ?? "" }).end(file);
    return true;
  };
}

const update = (page) =>
  page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
const entryOf = (page) => page.locator("script[type=module]").getAttribute("src");

test("B6: an update is offered and keeps unsaved text, and a tab that declines goes on working", async ({
  page,
  context,
  gate,
  hub,
}) => {
  const taker = await context.newPage();
  await app.edit(taker, gate.via(hub.url("guides/start")));
  await page.goto(gate.via(hub.url("glossary")));

  gate.misbehave(laterBuild());
  await update(taker);
  await expect(taker.getByText("An update to okfhub is ready.")).toBeVisible();
  await app.typeAfter(taker, "The first paragraph.", " Typed before the update.");
  const reloaded = taker.waitForEvent("load");
  await taker.getByRole("button", { name: "Reload" }).click();
  await reloaded;
  expect(await entryOf(taker)).toContain("/later/");
  await expect(app.article(taker)).toContainText("Typed before the update.");

  expect(await entryOf(page)).not.toContain("/later/");
  const session = await context.newCDPSession(page);
  await session.send("Network.clearBrowserCache");
  await app.startEditing(page);
  await app.typeAfter(page, "A vault holds pages.", " Typed in the earlier build.");
  await expect.poll(() => hub.read("glossary.md")).toContain("Typed in the earlier build.");

  await page.close();
  await taker.reload();
  const earlierAssets = () =>
    taker.evaluate(async () => {
      const requests = await (await caches.open((await caches.keys())[0])).keys();
      return requests.filter(({ url }) => /assets\/(?!later)/.test(url)).length;
    });
  await expect.poll(earlierAssets).toBe(0);
});

test("S2: a proxy's login page is called that, and is never cached as the app", async ({
  page,
  gate,
  hub,
}) => {
  const answers = [
    [200, { "Content-Type": "text/html" }],
    [302, { Location: "/login" }],
    [401, {}],
  ];
  for (const [status, headers] of answers) {
    gate.misbehave((_, response) => Boolean(response.writeHead(status, headers).end("Please sign in")), {
      upgrades: false,
    });
    await page.goto(gate.via(hub.url("glossary")));
    await expect(app.status(page)).toHaveText(/^A proxy or a login page/);
    await expect(app.article(page)).toContainText("A vault holds pages.");
  }
  gate.misbehave(undefined, { upgrades: false });
  await expect(app.status(page)).toHaveText(/^The hub answers, but no WebSocket/);

  // The session ends while an update is being fetched.
  const later = laterBuild();
  gate.misbehave((request, response) =>
    request.url.startsWith("/index.html")
      ? Boolean(response.end("Please sign in"))
      : later(request, response),
  );
  const outcome = await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    await new Promise((resolve) => (installing.onstatechange = resolve));
    return installing.state;
  });
  expect(outcome).toBe("redundant");
  await page.reload();
  await app.synced(page);
});

test("the app is installable, and serves the bundle's files offline, in ranges and inert", async ({
  joined: page,
  hub,
}) => {
  await app.offlineReady(page);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await hub.stop();

  const url = (path: string) => `${hub.origin}/files/${hub.vault}/${path}`;
  const get = (path: string, headers = {}) =>
    page.evaluate(
      async ([url, headers]) => {
        const response = await fetch(url, { headers });
        return [response.status, await response.text()];
      },
      [url(path), headers],
    );
  expect(await get("files/a%20b%23c.bin", { Range: "bytes=2-4" })).toEqual([206, "234"]);
  expect(await get("glossary.md")).toEqual([
    200,
    expect.stringMatching(/^---\n_id: [^]*A vault holds pages/),
  ]);
  expect(await get("guides/index.md")).toEqual([200, hub.read("guides/index.md")]);
  for (const path of ["nothing.md", "%E0%A4"]) expect((await get(path))[0]).toBe(404);

  for (const path of ["files/active.svg", "files/active.html"]) {
    expect((await page.goto(url(path))).status()).toBe(200);
    expect(await page.evaluate(() => [origin, document.documentElement.id])).toEqual(["null", ""]);
  }
});
