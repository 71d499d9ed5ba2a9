import PouchDB from "pouchdb-browser";
import { drive, middleOf, noteArrival, readPicked, timed, wallClock } from "./driver.js";

const local = new PouchDB("wiki");
const remote = () => new PouchDB(`${location.origin}/db/wiki`, { skip_setup: true });
const BATCH = 1000;
let editing, hub;

drive({
  prepare: async () => void (await local.info()),

  /** YAML is loaded late, so that opening does not pay for it. */
  import: () =>
    timed(async () => {
      const { batchesOf, pageOf, pouchDocOf } = await import("./model.js");
      for (const files of batchesOf(await readPicked(), BATCH))
        await local.bulkDocs(files.map(pageOf).map(pouchDocOf));
    }),

  clone: () =>
    timed(async () => {
      await local.replicate.from((hub = remote()), { batch_size: BATCH });
      await local.sync(hub, { batch_size: BATCH });
    }),

  count: async () => (await local.info()).doc_count,
  read: async (path) => (await local.get(`page/${path}`)).body,

  async type(path, text) {
    editing ??= await local.get(`page/${path}`);
    const at = middleOf(editing.body);
    const start = wallClock();
    editing.body = editing.body.slice(0, at) + text + editing.body.slice(at);
    editing._rev = (await local.put(editing)).rev;
    return { start, stored: wallClock() };
  },

  async follow() {
    local
      .changes({ live: true, since: "now", include_docs: true })
      .on("change", ({ doc }) => noteArrival(doc.body));
    const sync = local.sync(hub, { live: true });
    await new Promise((resolve) => sync.once("paused", resolve));
  },

  disconnected: () => undefined,
  reconnect: () => timed(() => local.sync(hub)),
});
