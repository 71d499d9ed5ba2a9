import { utimesSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { systemClock } from "../../core/ports.ts";
import { exchange, pageAt, read, write } from "../../core/testing/replicas.ts";
import { concept, sharedFolder } from "../testing/folders.ts";
import { QUIET_MS, Rhythm } from "./rhythm.ts";

/** A watched folder whose events the test sends, and whose time it steps. */
async function watched(files) {
  const shared = await sharedFolder(files);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  const timers = new Set<{ at: number; callback: () => void }>();
  const after = (delay, callback) => {
    const timer = { at: Date.now() + delay, callback };
    timers.add(timer);
    return () => void timers.delete(timer);
  };
  const [changes, warnings] = [[], []];
  const rhythm = new Rhythm(shared.folder.working, { ...systemClock, after }, (report) => {
    changes.push(...report.changes.map(({ kind, path }) => `${kind} ${path}`));
    warnings.push(...report.warnings);
  });
  onTestFinished(() => rhythm.stop().then(() => void vi.useRealTimers()));
  await rhythm.start();
  async function pass(milliseconds: number) {
    const end = Date.now() + milliseconds;
    for (let due; (due = [...timers].find(({ at }) => at <= end)); await rhythm.idle()) {
      vi.setSystemTime(due.at);
      timers.delete(due);
      due.callback();
    }
    vi.setSystemTime(end);
  }
  /** Dates the files by the stepped clock, and sends their events. */
  const saved = (files, cameOrWent = false) => {
    shared.folder.write(files);
    for (const name of Object.keys(files)) {
      utimesSync(shared.folder.path(name), new Date(), new Date());
      rhythm.touched(name, cameOrWent);
    }
  };
  const removed = (...names) => {
    shared.folder.remove(...names);
    for (const name of names) rhythm.touched(name, true);
  };
  return { ...shared, rhythm, timers, pass, saved, removed, changes, warnings };
}

const notes = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.md`, `Note ${index}\n`]));
const MOMENT = 100;
const WHILE = 3 * QUIET_MS;

it("takes in a save at once, rewrites nothing for it, and then sets no timer", async () => {
  const { folder, saved, pass, changes, timers } = await watched({ "a.md": concept("A\n") });
  const text = folder.read("a.md").replace("A\n", "Edited\n");
  saved({ "a.md": text });
  await pass(MOMENT);
  expect([changes, folder.read("a.md"), timers.size]).toEqual([["edited a.md"], text, 0]);
});

it("F3: makes one edit of a file that is emptied and then written", async () => {
  const { replica, saved, pass, changes } = await watched({ "a.md": "A\n" });
  saved({ "a.md": "" });
  await pass(MOMENT);
  saved({ "a.md": "B\n" });
  await pass(WHILE);
  expect([changes, await read(replica, "a.md")]).toEqual([["edited a.md"], "B\n"]);
  saved({ "a.md": "" });
  await pass(WHILE);
  expect(await read(replica, "a.md")).toBe("");
});

it("F3: makes one edit of a save through a temporary file and a backup", async () => {
  const { folder, replica, saved, removed, pass, changes } = await watched({ "a.md": "A\n", "b.md": "B\n" });
  const { id } = await pageAt(replica, "a.md");
  saved({ "a.md.tmp": "Edited\n", "a.md~": "A\n" }, true);
  await pass(MOMENT);
  removed("a.md");
  await pass(MOMENT);
  saved({ "a.md": folder.read("a.md.tmp") }, true);
  removed("a.md.tmp", "a.md~");
  await pass(WHILE);
  expect([changes, (await pageAt(replica, "a.md")).id]).toEqual([["edited a.md"], id]);
});

it("takes a file that goes, and turns up a moment later, for moved", async () => {
  const { saved, removed, pass, changes } = await watched({ ...notes(3), "x/a.md": "A\n", "x/b.png": "png" });
  removed("x");
  await pass(MOMENT);
  saved({ "y/a.md": "A\n", "y/b.png": "png" }, true);
  await pass(WHILE);
  expect(changes).toEqual(["moved y/a.md", "moved y/b.png"]);
});

it("sends a few deleted files to the trash by themselves", async () => {
  const { removed, pass, changes } = await watched(notes(5));
  removed("0.md", "1.md");
  await pass(WHILE);
  expect(changes.sort()).toEqual(["deleted 0.md", "deleted 1.md"]);
});

it("F1: lets a mass deletion wait, says so once, and neither restores it nor keeps busy", async () => {
  const { folder, removed, saved, pass, changes, warnings, timers } = await watched(notes(60));
  removed(...Object.keys(notes(25)));
  await pass(WHILE);
  saved({ "59.md": "Edited\n" });
  await pass(WHILE);
  expect([changes, warnings]).toEqual([
    ["edited 59.md"],
    [expect.stringMatching(/^25 files are missing.*ingest --yes/)],
  ]);
  expect([folder.names().length, timers.size]).toEqual([35, 0]);
});

it("F1: stops a mass deletion that trickles", async () => {
  const { removed, pass, changes } = await watched(notes(60));
  for (const names of [0, 8, 16, 24].map((start) => Object.keys(notes(start + 8)).slice(start))) {
    removed(...names);
    await pass(WHILE);
  }
  expect(changes).toHaveLength(16);
});

it("writes out what arrives", async () => {
  const { folder, other, replica, rhythm, pass } = await watched({});
  await write(other, "a.md", "A\n");
  await exchange(replica, other);
  rhythm.vaultChanged();
  await pass(0);
  expect(folder.read("a.md")).toBe("A\n");
});

it("takes in a last save as it stops", async () => {
  const { saved, rhythm, changes } = await watched({});
  saved({ "a.md": "A\n" }, true);
  await rhythm.stop();
  expect(changes).toEqual(["created a.md"]);
});
