/** What a working folder and its remotes cost, through the built command line. */
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startLink } from "../link.js";
import { timed } from "../pages/driver.js";
import { repeated } from "../rows/row.js";
import { CLI } from "../sites.js";
import { atBothSizes, filledVault, loadCore, revise, within } from "./cost.js";

/** A vault in a folder, in step with a bare remote. */
export async function syncedFolder(stage, dir = stage.corpus()) {
  const remote = stage.folder();
  await stage.okfhub("init", dir);
  await stage.okfhub("init", "--bare", remote);
  await stage.okfhub("-C", dir, "remote", "add", remote);
  await stage.okfhub("-C", dir, "sync");
  return dir;
}

const idle = (command) => ({
  ...{ against: "node -e 0", unit: "ms", target: 4 },
  async prepare(stage) {
    const dir = await syncedFolder(stage);
    // Files as fresh as the folder's own notes must be read once more.
    await sleep(3000);
    await stage.okfhub("-C", dir, "sync");
    const node =
      (...args) =>
      () =>
        repeated(4, () => timed(() => stage.run(process.execPath, args)));
    return { ours: node(CLI, "-C", dir, command), reference: node("-e", "0") };
  },
});

/** Has every Node process that the stage starts from now on note what it uses. Returns how to take the notes. */
function noteUsage(stage) {
  const file = join(stage.folder(), "usage");
  Object.assign(stage.variables, {
    BENCH_USAGE: file,
    NODE_OPTIONS: `--import=${import.meta.resolve("./usage.js")}`,
  });
  return () => {
    const notes = readFileSync(file, "utf8").trim().split("\n");
    writeFileSync(file, "");
    return notes.map((line) => JSON.parse(line));
  };
}

async function joined(stage, invite) {
  const dir = stage.folder();
  await stage.okfhub("join", invite, dir);
  return dir;
}

/** From a watched folder, through a hub, to the file in another watched folder. */
async function watchRelay(stage) {
  const hub = await stage.hub();
  const dirs = [await joined(stage, await hub.invite()), await joined(stage, await hub.invite())];
  for (const dir of dirs) await stage.start(CLI, "--json", "-C", dir, "watch");
  const [from, to] = dirs.map((dir) => join(dir, stage.sample.path));
  const relay = async () => {
    await sleep(500);
    const [line, start] = [`${randomBytes(8).toString("hex")}\n`, performance.now()];
    appendFileSync(from, line);
    while (!readFileSync(to, "utf8").includes(line)) {
      assert(performance.now() - start < 60_000, "The edit never arrived.");
      await sleep(2);
    }
    return performance.now() - start;
  };
  await relay();
  return () => repeated(4, relay);
}

async function watchIdle(stage) {
  const dir = await syncedFolder(stage);
  const takeNotes = noteUsage(stage);
  const { child } = await stage.start(CLI, "--json", "-C", dir, "watch");
  await sleep(10_000);
  return async () => {
    child.kill("SIGUSR2");
    await sleep(10_000);
    child.kill("SIGUSR2");
    await sleep(200);
    const [before, after] = takeNotes().map(({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime);
    return (100 * (after - before)) / 10e6;
  };
}

const MEGABYTE = 2 ** 20;

/** A synced folder with an attachment that is still to be taken in. */
async function withAttachment(stage, megabytes) {
  const dir = await syncedFolder(stage, stage.folder());
  for (let left = megabytes; left > 0; left--) appendFileSync(join(dir, "film.bin"), randomBytes(MEGABYTE));
  return dir;
}

/** The peak of any process, while a file is taken in, pushed, pulled and written out. */
const peakMemory = (stage, megabytes) => () =>
  stage.scope(async (run) => {
    const dir = await withAttachment(run, megabytes);
    const takeNotes = noteUsage(run);
    const { url } = await run.okfhub("-C", dir, "sync");
    assert.equal(statSync(join(await joined(run, url), "film.bin")).size, megabytes * MEGABYTE);
    return Math.max(...takeNotes().map(({ maxRSS }) => maxRSS)) / 1024;
  });

const blobSpeed = (stage) => ({
  ours: () =>
    stage.scope(async (run) => {
      const [dir, hub] = [await withAttachment(run, 1024), await run.hub(CLI, false)];
      const device = await joined(run, await hub.invite());
      renameSync(join(dir, "film.bin"), join(device, "film.bin"));
      await run.okfhub("-C", device, "ingest");
      return timed(async () =>
        assert.equal((await run.okfhub("-C", device, "sync", "--log-only")).sent.blobs, 1),
      );
    }),
  async reference() {
    const [stream, chunk] = [await (await loadCore()).hashStream("blob"), randomBytes(MEGABYTE)];
    return timed(() => repeated(1024, () => stream.update(chunk)));
  },
});

async function idleBytes(stage) {
  const { exchange, newMember, pipe, serve, syncOnce } = await loadCore();
  const { replica: hub, ids } = await filledVault(stage.files);
  const members = await repeated(9, () => newMember(hub));
  for (const [index, member] of members.entries()) await revise(member, ids[index % ids.length]);
  await exchange(hub, ...members);
  return async () => {
    let bytes = 0;
    const [near, far] = pipe().map((end) => ({
      ...end,
      send: (sent) => ((bytes += sent.length), end.send(sent)),
    }));
    await Promise.all([syncOnce(members[0], near), serve(hub, far)]);
    return bytes;
  };
}

/** What a delay adds to a sync that sends one edit and takes one, in round trips. TCP's and HTTP's are two. */
async function roundTrips(stage) {
  const hub = await stage.hub(CLI, false);
  const through = async (roundTrip) => {
    const link = await startLink(hub.origin, { roundTrip });
    stage.defer(link.close);
    return joined(stage, link.reroute(await hub.invite()));
  };
  const [near, far] = [await through(0), await through(100)];
  const sync = (dir) => {
    writeFileSync(join(dir, `${randomBytes(4).toString("hex")}.md`), "A note.\n");
    return timed(() => stage.okfhub("-C", dir, "sync"));
  };
  return () => repeated(3, async () => (-(await sync(near)) + (await sync(far))) / 100);
}

export const FOLDER = {
  ...atBothSizes("status-idle", idle("status")),
  ...atBothSizes("sync-idle", idle("sync")),
  ...atBothSizes("watch-relay", within(200, "ms", watchRelay)),
  ...atBothSizes("watch-idle", within(1, "% of a core", watchIdle, { runs: 2 })),
  "attachment-memory": {
    ...{ against: "128 MB", unit: "MB", target: 1.25, runs: 1 },
    prepare: (stage) => ({ ours: peakMemory(stage, 1024), reference: peakMemory(stage, 128) }),
  },
  "blob-speed": { against: "hashing it", unit: "ms", target: 2, runs: 2, prepare: blobSpeed },
  "sync-bytes": within(5000, "bytes", idleBytes, { runs: 1 }),
  "sync-round-trips": within(1, "round trips", roundTrips, { against: "one", target: undefined }),
};
