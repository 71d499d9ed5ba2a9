import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { read, write } from "../../core/testing/replicas.ts";
import { device, reaches } from "../hub/testing/devices.ts";
import { eventually, runningHub } from "../hub/testing/hub.ts";
import { readFiles, sandbox } from "../testing/sandbox.ts";

const IMAGE = Buffer.from("\xffan image", "latin1");
const withoutLog = ({ "log.md": _, ...files }) => files;

test("S4: a backup taken under load restores the keeper, and devices bring back what came after it", async () => {
  const hub = await runningHub({ "a.md": "A.\n", "image.png": IMAGE });
  const busy = await device(hub.ready.invite);
  const link = busy.live(onTestFinished);
  await reaches(link, "synced");
  let [saves, done] = [0, false];
  const backup = hub.json("backup", "../backup").finally(() => (done = true));
  while (!done) {
    await write(busy.replica, "counter.md", `${++saves}\n`);
    await reaches(link, "synced");
  }
  expect(await backup).toMatchObject({ keeper: true, attachments: 1 });
  expect(await hub.cli.json("-C", "backup", "check", "--store")).toMatchObject({ ok: true, blobs: 1 });
  await hub.json("backup", "../backup");
  expect((await hub.cli.run("-C", "wiki", "backup", "..")).stderr).toContain("not empty");

  const late = await device(await hub.invite());
  await late.sync();
  await write(late.replica, "late.md", "After the backup.\n");
  await late.sync();
  await eventually(() => busy.replica.pages.at("late.md")).toBeDefined();
  await hub.process.stop("SIGKILL");
  for (const lost of ["wiki", ".config"]) rmSync(hub.cli.path(lost), { recursive: true, maxRetries: 5 });

  expect(await hub.cli.json("backup", "backup", "--restore", "wiki")).toMatchObject({ keeper: true });
  await hub.restart();
  await eventually(hub.files).toMatchObject({
    "a.md": "A.\n",
    "counter.md": `${saves}\n`,
    "late.md": "After the backup.\n",
  });
  await late.sync();
  const newcomer = await device(await hub.invite());
  expect((await newcomer.sync()).received.blobs).toBe(1);
});

function overwrite(path: string, text: string, other: string) {
  const bytes = readFileSync(path, "latin1");
  expect(bytes.includes(text)).toBe(true);
  writeFileSync(path, bytes.replaceAll(text, other), "latin1");
}

const blobIn = (state: string) => {
  const entries = readdirSync(join(state, "blobs"), { recursive: true, withFileTypes: true });
  const { parentPath, name } = entries.find((entry) => entry.isFile());
  return join(parentPath, name);
};

test.each([
  ["a record", (state) => overwrite(`${state}/store/data.mdb`, "Precious", "Precioux"), "bad-signature"],
  ["a blob", (state) => overwrite(blobIn(state), "image", "imagx"), "is corrupt"],
  ["the store's file", (state) => truncateSync(`${state}/store/data.mdb`, 3 * 4096), "cannot be read"],
])("damage to %s is reported, never served, and refilled from another replica", async (_, damage, fault) => {
  const cli = sandbox();
  cli.write({ "wiki/a.md": "Precious.\n", "wiki/image.png": IMAGE });
  await cli.json("init", "wiki");
  await cli.json("join", "wiki", "copy");
  damage(cli.path("wiki/.okfhub"));
  const { code, stdout } = await cli.run("-C", "wiki", "check", "--store");
  expect([code, stdout]).toEqual([1, expect.stringContaining(fault)]);
  expect((await cli.run("-C", "copy", "sync")).stderr).toContain("damaged");
  expect((await cli.run("up", "wiki", "--port", "0")).stderr).toContain("damaged");

  expect(await cli.json("-C", "wiki", "check", "--store", "--from", "../copy")).toMatchObject({ awaited: 0 });
  expect(await cli.json("-C", "wiki", "check", "--store")).toMatchObject({ ok: true, blobs: 1 });
  await cli.json("join", "wiki", "fresh");
  expect(readFiles(cli.path("fresh"), "latin1")).toEqual(readFiles(cli.path("wiki"), "latin1"));
});

const concept = (...paragraphs: string[]) => `---\ntype: Note\n---\n${paragraphs.join("\n\n")}\n`;
const edit = (cli, path: string, text: string, other: string) =>
  cli.write({ [path]: cli.read(path).replace(text, other) });

test("compact on an admin's computer moves a running hub on, and a device that slept loses nothing", async () => {
  const hub = await runningHub({
    "page.md": concept("One.", "Two.", "Three.", "Four."),
    "note.md": "A.\n\nB.\n",
    "image.png": IMAGE,
  });
  const [admin, sleeper] = [sandbox(), sandbox()];
  await admin.json("join", hub.ready.invite, ".");
  await sleeper.json("join", await hub.invite(), ".");
  const before = readFiles(admin.dir);
  edit(sleeper, "page.md", "One.", "One, asleep.");
  edit(sleeper, "note.md", "A.", "A, asleep.");

  const { vault } = await admin.json("compact");
  const unstamped = (files) => JSON.stringify(withoutLog(files)).replace(/_rev: [^\\]*/g, "");
  expect(unstamped(readFiles(admin.dir))).toBe(unstamped(before));
  await eventually(async () => (await hub.json("status")).vault).toBe(vault);
  edit(hub.cli, "wiki/page.md", "Three.", "Three, at the hub.");
  edit(hub.cli, "wiki/note.md", "B.", "B, at the hub.");
  // An editor that has had the page open all along.
  admin.write({ "page.md": before["page.md"].replace("Four.", "Four, stale.") });
  await admin.json("sync");

  expect(await sleeper.json("sync")).toMatchObject({ vault });
  await eventually(hub.files).toMatchObject({
    "page.md": expect.stringContaining("One, asleep.\n\nTwo.\n\nThree, at the hub.\n\nFour, stale.\n"),
    "note.md": "A, asleep.\n\nB, at the hub.\n",
  });
  expect((await hub.json("compact", "--prune")).freed).toBeGreaterThan(0);
  const newcomer = await device(await hub.invite());
  expect((await newcomer.sync()).received.blobs).toBe(1);
  expect(await read(newcomer.replica, "note.md")).toBe("A, asleep.\n\nB, at the hub.\n");
});

test("a replica follows two compactions through a bare remote", async () => {
  const cli = sandbox();
  cli.write({ "first/page.md": concept("One.", "Two.") });
  await cli.json("init", "first");
  await cli.json("init", "--bare", "central");
  await cli.json("-C", "first", "remote", "add", "origin", cli.path("central"));
  await cli.json("-C", "first", "sync");
  await cli.json("join", "central", "second");
  edit(cli, "second/page.md", "Two.", "Two, late.");
  await cli.json("-C", "first", "compact");
  edit(cli, "first/page.md", "One.", "One, between.");
  const { vault, predecessor } = await cli.json("-C", "first", "compact");
  expect(predecessor.generation).toBe(3);
  expect(await cli.json("-C", "second", "sync")).toMatchObject({ vault });
  expect(await cli.json("join", "central", "third")).toMatchObject({ vault });
  expect(cli.read("third/page.md")).toContain("One, between.\n\nTwo, late.\n");
});
