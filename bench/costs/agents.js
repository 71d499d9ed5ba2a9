import { summary } from "../figures.js";
import { timed } from "../pages/driver.js";
import { repeated } from "../rows/row.js";
import { atBothSizes, loadCore, within } from "./cost.js";
import { syncedFolder } from "./folder.js";

/** Every tool, through the official client. The row is the slower of search and edit, with each tool beside it. */
async function tools(stage) {
  const { connectClient, revIn } = await loadCore();
  const config = await stage.okfhub("-C", await syncedFolder(stage), "mcp", "benchmark", "--setup");
  const { client, call } = await connectClient(config);
  stage.defer(() => client.close());
  const { path: page, word } = stage.sample;
  const times = {};
  async function use(tool, args) {
    let reply;
    const time = await timed(async () => (reply = await call(tool, args)));
    (times[`${tool}Ms`] ??= []).push(time);
    return { reply, time };
  }
  let count = 0;
  async function round() {
    const [made, moved] = [`benchmark/made-${++count}`, `benchmark/moved-${count}`];
    const rev = async (page) => revIn((await use("read", { page })).reply);
    const search = await use("search", { query: word });
    const edit = await use("edit", { page, rev: await rev(page), action: "append", text: `Note ${count}.` });
    for (const tool of ["list", "wanted", "recent", "status"]) await use(tool);
    for (const tool of ["links", "history"]) await use(tool, { page });
    await use("create", { path: made, type: "Note", text: "A note." });
    await use("set_fields", { page: made, rev: await rev(made), set: { status: "draft" } });
    await use("verify", { page: made, rev: await rev(made) });
    await use("move", { from: made, to: moved });
    await use("delete", { page: moved, rev: await rev(moved) });
    await use("undelete", { page: moved });
    stage.beside = Object.fromEntries(
      Object.entries(times).map(([name, all]) => [name, summary(all).median]),
    );
    return Math.max(search.time, edit.time);
  }
  return () => repeated(4, round);
}

export const AGENTS = atBothSizes("mcp", within(100, "ms", tools));
