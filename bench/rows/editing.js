import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { against, repeated } from "./row.js";

let edits = 0;
/** Twenty characters that no page has yet. */
const nextEdit = () => `edit number ${String(++edits).padStart(7, "0")} `;

async function saving(stage, side) {
  const { browser } = await stage.import(await stage.server(side, { filled: false }), stage.corpus());
  await browser.idle();
  const { path } = stage.sample;
  const save = async () => {
    await sleep(20);
    const text = nextEdit();
    const { start, stored } = await browser.call("type", path, text);
    assert((await browser.call("read", path)).includes(text), "The edit is not in the page.");
    return stored - start;
  };
  return () => repeated(40, save);
}

/** Two browsers that follow one page. `relay` makes an edit in one, once all is quiet, and times its way to the other. */
async function twoBrowsers(stage, side, link) {
  const [server, { path }] = [await stage.server(side, { link }), stage.sample];
  const [writer, reader] = [(await stage.clone(server)).browser, (await stage.clone(server)).browser];
  for (const browser of [writer, reader]) await browser.call("follow", path);
  const relay = async () => {
    const text = nextEdit();
    await reader.call("expect", text);
    const { start } = await writer.call("type", path, text);
    const time = (await reader.call("arrived")) - start;
    await sleep(250);
    return time;
  };
  await relay();
  for (const browser of [writer, reader]) await browser.idle();
  return { relay, link: server.link };
}

async function relaying(stage, side) {
  const { relay } = await twoBrowsers(stage, side);
  return () => repeated(10, relay);
}

async function editBytes(stage, side) {
  const { relay, link } = await twoBrowsers(stage, side, {});
  const bytes = async () => {
    const before = link.bytes;
    await relay();
    return link.bytes - before;
  };
  return () => repeated(3, bytes);
}

export const EDITING = {
  save: against("yjs", { target: 0.5, prepare: saving }),
  relay: against("pouchdb", { target: 0.15, prepare: relaying }),
  "edit-bytes": against("pouchdb", { target: 0.03, unit: "bytes", prepare: editBytes }),
};
