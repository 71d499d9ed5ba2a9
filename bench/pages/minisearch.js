import { openDB } from "idb";
import MiniSearch from "minisearch";
import { drive, readPicked, timed } from "./driver.js";
import { pageOf } from "./model.js";

const OPTIONS = { fields: ["title", "description", "body"] };
const opened = openDB("search", 1, { upgrade: (db) => db.createObjectStore("index") });
let documents, index;

drive({
  async import() {
    const pages = (await readPicked()).map(pageOf);
    documents = pages.map(({ path, fields: { title, description }, body }) => ({
      id: path,
      title,
      description,
      body,
    }));
  },

  count: () => documents.length,

  /** Only the indexing is timed: its pages are in memory, and saving the index is free. */
  async index() {
    index = new MiniSearch(OPTIONS);
    const time = await timed(() => index.addAll(documents));
    await (await opened).put("index", JSON.stringify(index), "saved");
    return time;
  },

  /** It has no pages to show, and only opens its database. */
  read: async () => void (await opened),

  async search(word) {
    let found;
    const time = await timed(async () => {
      index ??= MiniSearch.loadJSON(await (await opened).get("index", "saved"), OPTIONS);
      found = index.search(word).length;
    });
    return { time, found };
  },
});
