import { IndexeddbPersistence } from "y-indexeddb";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { drive, middleOf, readPicked, timed, wallClock } from "./driver.js";
import { pageOf } from "./model.js";
import { addPages } from "./yjs-model.js";

// y-indexeddb neither says when a write is done nor takes a durability, so its transactions are watched.
let durability = "default";
let lastWrite;
const { transaction } = IDBDatabase.prototype;
IDBDatabase.prototype.transaction = function (stores, mode) {
  const tx = transaction.call(this, stores, mode, { durability });
  lastWrite = new Promise((resolve) => tx.addEventListener("complete", resolve));
  return tx;
};

const doc = new Y.Doc();
const bodies = doc.getMap("bodies");
const opened = new IndexeddbPersistence("wiki", doc).whenSynced;

drive({
  prepare: async () => void (await opened),

  /** In parts, where one update would be more than IndexedDB takes in a value. */
  import: () =>
    timed(async () => {
      const pages = (await readPicked()).map(pageOf);
      while (pages.length > 0) addPages(doc, pages.splice(0, 10_000));
      await lastWrite;
    }),

  clone: () =>
    timed(async () => {
      const provider = new WebsocketProvider(`ws://${location.host}`, "wiki", doc, { disableBc: true });
      await new Promise((resolve) => provider.once("sync", resolve));
      await lastWrite;
    }),

  count: () => bodies.size,
  read: async (path) => (await opened, bodies.get(path).toString()),

  async type(path, text) {
    durability = "strict";
    const body = bodies.get(path);
    const at = middleOf(body.toString());
    const start = wallClock();
    body.insert(at, text);
    await lastWrite;
    return { start, stored: wallClock() };
  },
});
