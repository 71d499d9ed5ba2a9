import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseLink } from "../../core/people/links.ts";
import { read, write } from "../../core/testing/replicas.ts";
import { findProgram } from "../../scripts/programs.js";
import { readFiles, sandbox } from "../testing/sandbox.ts";
import { device, reaches } from "./testing/devices.ts";
import { eventually, runningHub } from "./testing/hub.ts";

const errorOf = async (running) => JSON.parse((await running).stdout).error;

test("up serves a folder: devices join by invites, edits flow both ways, and it stops in good order", async () => {
  const hub = await runningHub({ "plans/launch.md": "A confidential date.\n" }, "--log", "info");
  expect(hub.process.output.stdout).toMatch(/^\{"event":"ready"/);
  const browser = await device(hub.ready.invite);
  const link = browser.live(onTestFinished);
  await reaches(link, "synced");
  await write(browser.replica, "from-browser.md", "Typed.\n");
  hub.cli.write({ "wiki/from-disk.md": "Saved.\n" });
  await eventually(() => hub.files()["from-browser.md"]).toBe("Typed.\n");
  await eventually(() => browser.replica.pages.at("from-disk.md")).toBeDefined();

  const laptop = sandbox();
  expect(await errorOf(laptop.run("--json", "join", hub.ready.invite, "copy"))).toMatchObject({
    code: "bad-invite",
  });
  expect(await errorOf(laptop.run("--json", "join", hub.ready.invite.slice(0, -3), "copy"))).toMatchObject({
    code: "bad-invite",
  });
  expect(existsSync(laptop.path("copy"))).toBe(false);
  laptop.write({ "copy/mine.md": "Here before.\n" });
  const invite = await hub.invite();
  expect(await laptop.json("join", invite, "copy", "--name", "colleague")).toMatchObject({
    role: "writer",
    pages: 4,
  });
  await eventually(hub.files).toEqual(readFiles(laptop.path("copy")));

  const { code, stdout } = await hub.process.stop("SIGTERM");
  expect(code).toBe(0);
  await reaches(link, "offline");
  const log = stdout.split("\n").filter((line) => line.includes('"level"'));
  expect(log.map((line) => JSON.parse(line).event)).toEqual(
    expect.arrayContaining(["connected", "refused", "vault-stopped"]),
  );
  for (const secret of [
    "confidential",
    "launch",
    "colleague",
    parseLink(invite).invite,
    parseLink(hub.ready.invite).invite,
  ]) {
    expect(log.join()).not.toContain(secret);
  }

  await write(browser.replica, "offline.md", "While it was down.\n");
  await hub.restart();
  await eventually(() => hub.files()["offline.md"]).toBe("While it was down.\n");
});

test("a port in use, a missing folder and a folder inside a vault get clear errors, and nothing is written", async () => {
  const hub = await runningHub({ "inner/a.md": "A.\n" });
  const up = (...args) => errorOf(hub.cli.run("--json", "up", ...args));
  mkdirSync(hub.cli.path("other"));
  expect((await up("other", "--port", String(hub.ready.port))).message).toMatch(/in use.*--port/);
  expect(await up("missing", "--port", "0")).toMatchObject({ code: "not-found" });
  expect(await up("wiki/inner", "--port", "0")).toMatchObject({ code: "exists" });
  expect([readdirSync(hub.cli.path("other")), existsSync(hub.cli.path("missing"))]).toEqual([[], false]);
});

test("the default hub has a welcome vault, whose only broken link is the one that it invites you to write", async () => {
  const cli = sandbox();
  const { vaults } = await cli.start("--json", "up", "--port", "0").event("ready");
  const { findings } = await cli.json("-C", vaults[0].dir, "check");
  expect(vaults[0].pages).toBe(5);
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("my-first-page")]);
});

/** Passes bytes on to a port of this machine, and keeps a copy. */
async function wiretap(port: number) {
  const seen: Buffer[] = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from
        .on("data", (bytes) => seen.push(bytes))
        .on("error", () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

test("no title, path or text of an encrypted vault is on the hub's disk or the wire, and nobody is locked out", async () => {
  const hub = await runningHub({}, "--log", "info");
  const tap = await wiretap(hub.ready.port);
  const [founder, guest] = [sandbox({ OKFHUB_NAME: "the-founder" }), sandbox()];
  const files = {
    "zebra-folder/zebra-page.md": "---\ntype: Zebra\ntitle: Zebra title\n---\nZebra text.\n",
    "zebra-folder/zebra-large.md": "Zebra lines that spill into a blob.\n".repeat(8000),
    "zebra-image.png": Buffer.from("\xffzebra bytes", "latin1"),
  };
  founder.write(Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`vault/${path}`, bytes])));
  const { recoveryKey } = await founder.json("init", "vault", "--encrypted", "--name", "Zebra vault");
  const inVault = (...args) => founder.json("-C", "vault", ...args);
  const { link } = await hub.cli.json("hub", "allow", "--url", tap.url);
  await inVault("remote", "add", "origin", link);
  await inVault("checkpoint", "zebra-checkpoint");
  await inVault("publish", "zebra-checkpoint");
  await inVault("sync");
  const { invite } = await inVault("invite", "--namespace", "zebra-folder");
  await guest.json("join", invite, "copy");
  expect(readFiles(guest.path("copy"), "latin1")).toEqual(readFiles(founder.path("vault"), "latin1"));

  // The link was for one vault.
  await guest.json("init", "second");
  expect(await errorOf(guest.run("--json", "-C", "second", "sync", link))).toMatchObject({
    code: "bad-invite",
  });

  // With every device lost: the operator's invite, and the recovery key.
  const { vaults } = await hub.cli.json("hub", "vaults");
  expect(vaults).toMatchObject([{ name: "Encrypted vault", encrypted: true }]);
  const rescue = (await hub.cli.json("-C", vaults[0].dir, "invite", "--role", "admin", "--url", tap.url))
    .invite;
  expect(await errorOf(guest.run("--json", "join", rescue, "rescued"))).toMatchObject({ code: "no-key" });
  expect(await guest.json("join", rescue, "rescued", "--recovery-key", recoveryKey)).toMatchObject({
    role: "admin",
    pages: 2,
    attachments: 1,
  });

  const { stdout } = await hub.process.stop();
  const onDisk = readdirSync(hub.cli.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  // What the hub sends is not masked, and it sends back all that it was sent.
  for (const bytes of [Buffer.concat(onDisk), Buffer.concat(tap.seen)]) {
    expect(bytes.includes("the-founder")).toBe(true);
    expect(/zebra/i.test(bytes.toString("latin1") + stdout)).toBe(false);
    expect(bytes.includes(invite.split("key=")[1])).toBe(false);
  }
});

test("a vault at its size limit takes no more, says so, and takes it once the limit is raised", async () => {
  const hub = await runningHub({}, "--max-vault-size", "2M");
  const { replica, live } = await device(hub.ready.invite);
  const link = live(onTestFinished);
  await reaches(link, "synced");
  for (const path of ["a.bin", "b.bin"]) {
    const attachment = await replica.attach([randomBytes(2 ** 20)]);
    await replica.change((draft) => draft.create({ path, attachment }));
  }
  expect((await reaches(link, "problem")).problem).toMatchObject({
    code: "limit",
    message: expect.stringContaining("--max-vault-size"),
  });
  await hub.process.stop();
  await hub.cli.start("--json", "up", "wiki", "--port", String(hub.ready.port)).event("ready");
  await reaches(link, "synced");
  await eventually(() => Object.keys(hub.files())).toEqual(expect.arrayContaining(["a.bin", "b.bin"]));
});

const prlimit = findProgram("prlimit");

test.skipIf(!prlimit)(
  "S1: a hub that cannot write never says synced, shows the cause, and takes the edit later",
  async () => {
    const hub = await runningHub({}, "--log", "info");
    const { replica, live } = await device(hub.ready.invite);
    const link = live(onTestFinished);
    const { pid } = await hub.process.event("vault-started");
    await reaches(link, "synced");
    execFileSync(prlimit, [`--pid=${pid}`, "--fsize=0:"]);
    const states = new Set();
    link.subscribe(({ state }) => states.add(state));
    await write(replica, "page.md", "Text.\n");
    expect((await reaches(link, "problem")).problem.message).toMatch(/Cannot write.*disk has room/);
    expect(await hub.process.event("vault-error")).toMatchObject({ level: "error" });
    expect(states).not.toContain("synced");
    execFileSync(prlimit, [`--pid=${pid}`, "--fsize=unlimited:"]);
    await reaches(link, "synced");
    await eventually(() => hub.files()["page.md"]).toBe(await read(replica, "page.md"));
  },
);
