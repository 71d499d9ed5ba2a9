import { setTimeout as sleep } from "node:timers/promises";
import { OURS } from "../stage.js";
import { against } from "./row.js";

/** The real app, which has cloned the corpus, shown the sample page and finished whatever it does at rest. */
export async function installApp(stage, browser) {
  const hub = await stage.hub();
  const invite = await hub.invite();
  await browser.goto(invite);
  const isReady = () =>
    document.querySelector("[role=status]")?.textContent.trim().startsWith("Synced") &&
    navigator.serviceWorker.controller?.state === "activated";
  while (!(await browser.evaluate(isReady))) await sleep(200);
  const { origin, pathname } = new URL(invite);
  return `${origin}${pathname}/${encodeURI(stage.sample.path.replace(/\.md$/, ""))}`;
}

async function installPeer(stage, browser, peer) {
  const { origin } = await stage.server(peer, { filled: false });
  await browser.goto(origin);
  await browser.call("prepare");
  await browser.pick(stage.corpus());
  await browser.call("import");
  await browser.evaluate(async () => {
    await navigator.serviceWorker.register("/offline.js");
    await navigator.serviceWorker.ready;
  });
  return `${origin}/?show=${encodeURIComponent(stage.sample.path)}`;
}

/** Fills a profile and stops its server. Returns how to open the sample page from it, in a new browser process. */
async function installed(stage, side) {
  const [profile, { word }] = [stage.folder(), stage.sample];
  const url = await stage.scope(async (online) => {
    const browser = await online.browser(profile);
    const address = await (side === OURS ? installApp : installPeer)(online, browser, side);
    await browser.timeUntilShown(address, word);
    await sleep(2000);
    await browser.idle();
    await browser.close();
    return address;
  });
  return (measure) =>
    stage.scope(async (offline) => {
      const browser = await offline.browser(profile);
      return measure(await browser.timeUntilShown(url, word), browser);
    });
}

async function opening(stage, side) {
  const open = await installed(stage, side);
  return () => open((time) => time);
}

async function memory(stage, side) {
  const blank = await stage.scope(async (scope) => {
    const [{ origin }, browser] = [await scope.server("yjs", { filled: false }), await scope.browser()];
    await browser.goto(`${origin}/blank`);
    return browser.memory();
  });
  const open = await installed(stage, side);
  return () => open(async (_, browser) => (await browser.memory()) - blank);
}

export const OPENING = {
  open: against("pouchdb", { target: 0.5, prepare: opening }),
  "open-10x": against("pouchdb", { target: 0.2, tenfold: true, prepare: opening }),
  memory: against("yjs", { target: 0.3, unit: "MB", runs: 3, prepare: memory }),
  "memory-10x": against("yjs", { target: 0.2, unit: "MB", runs: 3, tenfold: true, prepare: memory }),
};
