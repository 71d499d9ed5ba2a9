import assert from "node:assert/strict";
import { OURS } from "../stage.js";
import { against } from "./row.js";

async function search(stage, browser) {
  const { time, found } = await browser.call("search", stage.sample.word);
  assert(found > 0, "The search found nothing.");
  return time;
}

/** Returns a server, and how to get a browser that holds the corpus and has indexed none of it. */
async function unindexed(stage, side) {
  const server = await stage.server(side, { filled: side === OURS });
  const folder = side !== OURS && stage.corpus();
  return [server, async (run) => (await (folder ? run.import(server, folder) : run.clone(server))).browser];
}

async function indexing(stage, side) {
  const [, fill] = await unindexed(stage, side);
  return () =>
    stage.scope(async (run) => {
      const browser = await fill(run);
      return (await browser.call("index")) + (await search(stage, browser));
    });
}

async function firstSearch(stage, side) {
  const [server, fill] = await unindexed(stage, side);
  const indexed = await fill(stage);
  await indexed.call("index");
  await indexed.idle();
  await indexed.close();
  return () =>
    stage.scope(async (run) => {
      const browser = await run.visit(server, indexed.profile);
      await browser.call("read", stage.sample.path);
      return search(stage, browser);
    });
}

export const SEARCHING = {
  "search-index": against("minisearch", { target: 0.5, runs: 3, prepare: indexing }),
  "search-cold": against("minisearch", { target: 0.2, prepare: firstSearch }),
};
