import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { OURS } from "../stage.js";
import { against, repeated } from "./row.js";

const cloning = (link) => async (stage, side) => {
  const server = await stage.server(side, { link });
  return () => stage.scope(async (run) => (await run.clone(server)).time);
};

/** The megabytes that sites have stored in a profile. */
function stored(profile) {
  const folders = ["IndexedDB", "File System", "WebStorage"].map((name) => join(profile, "Default", name));
  const entries = folders
    .filter(existsSync)
    .flatMap((dir) => readdirSync(dir, { recursive: true, withFileTypes: true }));
  const files = entries.filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0) / 1e6;
}

async function disk(stage, side) {
  const server = await stage.server(side);
  /** Each is opened once more, which is when the browser compacts its journal. */
  const sizeAfter = async (profile, method) => {
    await stage.scope(async (run) => {
      const browser = await run.visit(server, profile);
      await browser.call("read", stage.sample.path);
      if (method) await browser.call(method);
      await browser.idle();
    });
    return stored(profile);
  };
  return () =>
    stage.scope(async (run) => {
      const { browser } = await run.clone(server);
      // okfhub deflates its log once it has been at rest for five seconds.
      await sleep(6000);
      await browser.idle();
      await browser.close();
      const size = await sizeAfter(browser.profile);
      if (side === OURS) stage.beside = { cachesMB: (await sizeAfter(browser.profile, "index")) - size };
      return size;
    });
}

async function reconnecting(stage, side) {
  const server = await stage.server(side, { link: {} });
  const { link } = server;
  const { browser } = await stage.clone(server);
  await browser.idle();
  const reconnect = async () => {
    link.open = false;
    link.cut();
    await browser.call("disconnected");
    link.open = true;
    return (await browser.call("reconnect")) ?? reconnect();
  };
  return () => repeated(8, reconnect);
}

export const CLONING = {
  clone: against("yjs", { target: 0.5, prepare: cloning() }),
  "clone-wan": against("yjs", { target: 1, prepare: cloning({ megabits: 50, roundTrip: 40 }) }),
  reconnect: against("pouchdb", { target: 0.5, prepare: reconnecting }),
  disk: against("yjs", { target: 1, unit: "MB", runs: 1, prepare: disk }),
};
