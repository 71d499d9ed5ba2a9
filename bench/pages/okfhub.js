/** The app's own worker, through the calls that the app makes, without the interface. */
import { device, vaultOf } from "../../worker/client.ts";
import { drive, middleOf, noteArrival, pathOf, pickedFiles, timed, wallClock } from "./driver.js";

let vault, status, editing;
let onStatus = () => undefined;

async function use(id) {
  vault = vaultOf(id);
  await vault.watchStatus((next) => ((status = next), onStatus()));
}

const until = (state) =>
  new Promise((resolve, reject) => {
    onStatus = () => {
      if (status?.state === state) resolve();
      if (status?.state === "problem") reject(new Error(status.message));
    };
    onStatus();
  });

const resume = async () => use((await device.list())[0].id);

drive({
  /** Starts the worker, as a peer's scripts have run by the time that its page has loaded. */
  prepare: async () => void (await device.list()),

  async import() {
    await use(await device.create({ name: "Benchmark", founder: "Benchmark" }));
    const upload = pickedFiles().map((file) => ({ path: pathOf(file), file }));
    return timed(() => vault.transfer.importUpload(upload, "", () => undefined));
  },

  clone: (invite) =>
    timed(async () => {
      await use(await device.join(invite, "Benchmark"));
      await until("synced");
    }),

  count: async () => (await vault.pages.count()).pages,

  async read(path) {
    if (!vault) await resume();
    return (await vault.pages.at(path)).body;
  },

  async type(path, text) {
    editing ??= await vault.pages.at(path);
    const { id, tips, body } = editing;
    const at = middleOf(body);
    const start = wallClock();
    const saved = await vault.edit.patchBody({ id, tips }, [[at, 0, text]]);
    const stored = wallClock();
    editing = { id, tips: saved, body: body.slice(0, at) + text + body.slice(at) };
    return { start, stored };
  },

  async follow(path) {
    const { id } = await vault.pages.at(path);
    await vault.subscribe(async () => noteArrival((await vault.pages.get(id)).body));
  },

  disconnected: () => until("offline"),
  /** Undefined if the link's own timer got there first. */
  reconnect: () =>
    status.state === "offline" ? timed(() => Promise.all([vault.syncNow(), until("synced")])) : undefined,

  index: () => timed(() => vault.catalog.update()),

  async search(word) {
    let found;
    const time = await timed(async () => (found = (await vault.catalog.search(word)).total));
    return { time, found };
  },
});
