import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { device, reaches } from "../cli/hub/testing/devices.ts";
import { eventually } from "../cli/hub/testing/hub.ts";
import { createVault } from "../cli/replica/create.ts";
import { CLI, temporaryDir, writeFiles } from "../cli/testing/sandbox.ts";
import { toUtf8 } from "../core/bytes.ts";
import { collect } from "../core/log/blobs.ts";
import { createInvite } from "../core/people/invites.ts";
import { socketUrl } from "../core/sync/login.ts";
import { syncOnce } from "../core/sync/once.ts";
import { read, write } from "../core/testing/replicas.ts";
import { startBridge } from "./bridge.ts";

const SCRIPT = "export const answer = 42;\n".repeat(100);

/** A bridge in this process, with real vault processes behind it. */
async function bridged(options = {}) {
  const dir = temporaryDir();
  writeFiles(dir, {
    "web/index.html": "<!doctype html>",
    "web/assets/app-1a2b.js": SCRIPT,
    "secret.txt": "secret",
  });
  const [dirs, events] = [new Map(), []];
  const bridge = await startBridge({
    ...{ host: "127.0.0.1", port: 0, appDir: `${dir}/web`, metricsToken: "token" },
    log: (event) => events.push(event),
    locate: (vault) => ({
      command: [process.execPath, CLI, "serve", "--stdio", "--bridge", vault, dirs.get(vault)],
      sponsored: false,
    }),
    ...options,
  });
  onTestFinished(() => bridge.close());

  async function http(path: string, headers = {}) {
    const [response] = await once(get({ host: "127.0.0.1", port: bridge.port, path, headers }), "response");
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  }
  async function newVault() {
    const { home, replica, vault } = await createVault(`${dir}/${dirs.size}`, { bare: true });
    onTestFinished(() => replica.close());
    dirs.set(vault, home.dir);
    const guest = async () => device((await createInvite(replica, { hub: bridge.url })).link);
    return {
      replica,
      guest,
      started: () => events.filter((each) => each.event === "vault-started" && each.vault === vault),
    };
  }
  /** Resolves to the socket once it has its nonce, or to the status of a refusal. */
  function dial(options = {}): Promise<WebSocket | number> {
    const socket = new WebSocket(socketUrl(`http://127.0.0.1:${bridge.port}`, "a".repeat(64)), options);
    onTestFinished(() => socket.terminate());
    socket.on("error", () => undefined);
    return new Promise((resolve) => {
      socket.once("message", () => resolve(socket));
      socket.once("unexpected-response", (_, { statusCode }) => resolve(statusCode));
    });
  }
  const metric = async (name: string) =>
    Number(
      new RegExp(`^okfhub_${name} (.*)$`, "m").exec(
        `${(await http("/metrics", { authorization: "Bearer token" })).body}`,
      )[1],
    );
  return { bridge, dir, events, http, newVault, dial, metric };
}

test("the app's routes get its shell, under a policy that allows no inline script", async () => {
  const { http } = await bridged();
  for (const path of ["/", "/?source=pwa", "/v/abc/notes/a.png", "/v/abc/.inbox"]) {
    const { status, headers, body } = await http(path);
    expect([status, `${body}`, headers["cache-control"]]).toEqual([200, "<!doctype html>", "no-cache"]);
    expect(headers["content-security-policy"]).toContain("script-src 'self' 'wasm-unsafe-eval';");
  }
  for (const path of [
    "/assets/gone.js",
    "/assets",
    "/../secret.txt",
    "/assets/../../secret.txt",
    "/%2e%2e/secret.txt",
    "/..\\secret.txt",
  ]) {
    expect((await http(path)).status, path).toBe(404);
  }
});

test("assets are immutable, the shell is revalidated, and a rebuild is served at once", async () => {
  const { http, dir } = await bridged();
  expect((await http("/assets/app-1a2b.js")).headers).toMatchObject({
    "cache-control": expect.stringContaining("immutable"),
    "content-type": "text/javascript; charset=utf-8",
  });
  const known = { "if-none-match": (await http("/")).headers.etag };
  expect((await http("/", known)).status).toBe(304);
  writeFiles(dir, { "web/index.html": "<!doctype html><p>" });
  expect(`${(await http("/", known)).body}`).toBe("<!doctype html><p>");
});

test("files and sockets are compressed, except on this machine", async () => {
  const { http, dial } = await bridged();
  const [accepts, proxied] = [{ "accept-encoding": "gzip, br" }, { "x-forwarded-for": "192.0.2.1" }];
  expect(`${(await http("/assets/app-1a2b.js", accepts)).body}`).toBe(SCRIPT);
  expect(
    `${brotliDecompressSync((await http("/assets/app-1a2b.js", { ...accepts, ...proxied })).body)}`,
  ).toBe(SCRIPT);
  expect([(await dial()).extensions, (await dial({ headers: proxied })).extensions]).toEqual([
    "",
    "permessage-deflate",
  ]);
});

test("another host name and a page of another origin are refused", async () => {
  const { http, dial, bridge } = await bridged({
    publicUrl: "https://wiki.example",
    allowedOrigins: ["https://app.example"],
  });
  const rebound = { host: `rebound.example:${bridge.port}` };
  expect([(await http("/", rebound)).status, await dial({ headers: rebound })]).toEqual([421, 421]);
  expect((await http("/", { host: "wiki.example" })).status).toBe(200);
  for (const origin of ["https://other.example", "null", "http://wiki.example", "http://127.0.0.1:1"]) {
    expect(await dial({ origin }), origin).toBe(403);
  }
  for (const origin of ["https://wiki.example", "https://app.example", `http://127.0.0.1:${bridge.port}`]) {
    expect(await dial({ origin }), origin).toBeInstanceOf(WebSocket);
  }
});

test("anybody may ask for health, and only the token's holder for metrics", async () => {
  const { http, metric } = await bridged();
  expect((await http("/healthz", { host: "monitor.internal" })).status).toBe(200);
  expect([
    (await http("/metrics")).status,
    (await http("/metrics", { authorization: "Bearer toke" })).status,
  ]).toEqual([401, 401]);
  expect(await metric("resident_memory_bytes")).toBeGreaterThan(0);
});

test("a socket that proves no key costs a bounded time, size and place, and no process", async () => {
  const { dial, events } = await bridged({ limits: { strangers: 2, loginMs: 600_000 } });
  const [oldest, talker] = [await dial(), await dial()];
  const evicted = once(oldest, "close");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const silent = await dial().finally(() => onTestFinished(() => void vi.useRealTimers()));
  await evicted;
  // A message that never ends is never handed over, and would only be buffered.
  talker.send(new Uint8Array(300 * 1024), { fin: false });
  await once(talker, "close");
  expect(silent.readyState).toBe(WebSocket.OPEN);
  vi.advanceTimersByTime(600_000);
  await once(silent, "close");
  vi.useRealTimers();

  const babbler = await dial();
  babbler.send("GET / HTTP/1.1\n");
  expect(JSON.parse((await once(babbler, "message"))[0]).refused.code).toBe("protocol");
  expect(events.filter(({ event }) => event !== "refused")).toEqual([]);
});

test("devices share one process, which a malformed frame does not harm, and which ends when they have left", async () => {
  const { newVault, metric } = await bridged({
    limits: { idleMs: 0, connections: 3, connectionsPerDevice: 2 },
  });
  const { guest, started } = await newVault();
  const [first, second] = [await guest(), await guest()];
  const links = [first.live(onTestFinished), second.live(onTestFinished)];
  await Promise.all(links.map((link) => reaches(link, "synced")));

  const rogue = await first.connect();
  await eventually(() => metric("connections")).toBe(3);
  await expect(second.sync()).rejects.toMatchObject({ code: "limit" });
  await rogue.send(toUtf8("BHUBWIRE\0\0\0\x01\x7f"));
  expect(`${Buffer.from(await collect(rogue.incoming))}`).toContain("protocol");

  await write(first.replica, "page.md", "Text.\n");
  await eventually(() => second.replica.pages.at("page.md")).toBeDefined();
  expect(started()).toHaveLength(1);
  await Promise.all(links.map((link) => link.close()));
  await eventually(() => metric("vault_processes")).toBe(0);
  expect(await metric("vault_failures_total")).toBe(0);
});

test("a vault's process that is killed is started again, and the other vaults never notice", async () => {
  const { newVault, metric } = await bridged();
  const [victim, bystander] = [await newVault(), await newVault()];
  const writer = await victim.guest();
  const [struck, spared] = [writer.live(onTestFinished), (await bystander.guest()).live(onTestFinished)];
  await Promise.all([reaches(struck, "synced"), reaches(spared, "synced")]);
  const told = [];
  spared.subscribe((status) => told.push(status));

  process.kill(victim.started()[0].pid, "SIGKILL");
  await reaches(struck, "offline");
  await write(writer.replica, "page.md", "Text.\n");
  await reaches(struck, "synced");
  expect(await read(victim.replica, "page.md")).toBe("Text.\n");
  expect([told, bystander.started().length, await metric("vault_failures_total")]).toEqual([[], 1, 1]);
});

test("a device that stops reading holds up nobody, and the hub queues little for it", async () => {
  const { newVault, metric } = await bridged();
  const { replica, guest } = await newVault();
  const size = 48 * 2 ** 20;
  const attachment = await replica.attach([randomBytes(size)]);
  await replica.change((draft) => draft.create({ path: "film.bin", attachment }));

  const [slow, quick] = [await guest(), await guest()];
  const stream = await slow.connect();
  let [resume, stalled] = [];
  const [resumed, isStalled] = [
    new Promise((done) => (resume = done)),
    new Promise((done) => (stalled = done)),
  ];
  async function* stalling(taken = 0) {
    for await (const bytes of stream.incoming) {
      yield bytes;
      if ((taken += bytes.length) > 2 ** 20) await (stalled(), resumed);
    }
  }
  const slowly = syncOnce(slow.replica, { ...stream, incoming: stalling() });
  await isStalled;
  expect((await quick.sync()).received.blobs).toBe(1);
  // All that has left the hub for the slow one lies in the system's socket buffers.
  expect((await metric("sent_bytes_total")) - size).toBeLessThan(size / 3);
  resume();
  expect((await slowly).received.blobs).toBe(1);
});
