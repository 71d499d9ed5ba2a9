/** One peer's page, and its server if it is given a corpus: node peer-server.js <settings as JSON> */
import { once } from "node:events";
import { join } from "node:path";
import compression from "compression";
import express from "express";
import { WebSocketServer } from "ws";
import { readCorpus } from "./corpus.js";
import { batchesOf, pageOf, pouchDocOf } from "./pages/model.js";

const { peer, site, data, corpus, compress } = JSON.parse(process.argv[2]);
const app = express();
if (compress) app.use(compression());
app.use(express.static(site));
app.get("/offline.js", (_, response) => response.sendFile(join(import.meta.dirname, "pages/offline.js")));
app.get("/blank", (_, response) => response.send("<!doctype html><title>Blank</title>"));
const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;

const SERVERS = {
  /** In memory alone, and loaded before anybody connects. It compresses at the level that the hub does. */
  async yjs(pages) {
    const { getYDoc, setupWSConnection } = await import("@y/websocket-server/utils");
    (await import("./pages/yjs-model.js")).addPages(getYDoc("wiki"), pages);
    const perMessageDeflate = compress && { zlibDeflateOptions: { level: 4 } };
    new WebSocketServer({ server, perMessageDeflate, maxPayload: 0 }).on("connection", setupWSConnection);
  },

  async pouchdb(pages) {
    const PouchDB = (await import("pouchdb-node")).default.defaults({ prefix: `${data}/` });
    app.use("/db", (await import("express-pouchdb")).default(PouchDB, { mode: "minimumForPouchDB" }));
    await fetch(`${url}/db/wiki`, { method: "PUT" });
    const wiki = new PouchDB("wiki");
    for (const batch of batchesOf(pages, 1000)) await wiki.bulkDocs(batch.map(pouchDocOf));
  },
};

if (corpus) await SERVERS[peer](readCorpus(corpus).map(pageOf));
console.log(JSON.stringify({ event: "ready", url }));
