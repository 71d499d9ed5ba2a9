import { describe, expect, test } from "vitest";
import { verifyPage } from "../../core/intents/verify.ts";
import { addWriter } from "../../core/people/requests.ts";
import { exchange, newReplica, newVault, pageAt, read, write } from "../../core/testing/replicas.ts";
import { Desk } from "./desk.ts";
import { MAX_REPLY } from "./reply.ts";
import { revIn } from "./testing/client.ts";
import { TOOLS } from "./tools.ts";

const ORDERS =
  "---\ntype: Table\ntitle: Orders\nowner: sales # ask first\n---\n# Schema\n\nOne row an order.\n\n# Joins\n\nSee [customers](customers.md).\n";
const HUMAN = "verified: { by: human:founder, at: 2020-01-01T00:00:00Z }\n";

async function vaultWith(files = { "orders.md": ORDERS }) {
  const keeper = await newVault();
  for (const [path, file] of Object.entries(files)) await write(keeper, path, file);
  const replicas = [];
  async function agent(name, terms = {}) {
    const replica = await newReplica();
    await addWriter(keeper, { writer: replica.writer, name, kind: "agent", ...terms });
    await exchange(keeper, replica);
    replicas.push(replica);
    const start = () => {
      const desk = new Desk(replica, name);
      return async (tool, args = {}) => TOOLS[tool].run(desk, TOOLS[tool].input.parse(args));
    };
    return Object.assign(start(), { replica, restart: start });
  }
  return { keeper, agent, sync: () => exchange(keeper, ...replicas) };
}

const revOf = async (call, page = "orders") => revIn(await call("read", { page }));
const replacing = (rev, old, text) => ({ page: "orders", action: "replace_text", rev, old, text });

describe("an edit", () => {
  test("changes its own lines and `generated`, and gives a rev to go on from", async () => {
    const call = await (await vaultWith()).agent("scout");
    const first = await call("edit", replacing(await revOf(call), "One row", "A row"));
    await call("set_fields", { page: "orders", rev: revIn(first), set: { owner: "finance" } });
    const file = await read(call.replica, "orders.md");
    expect(file).toMatch(/generated:\s+\{? ?by: "?process:scout/);
    expect(file.replace(/generated:[^]*?(?=---)/, "")).toBe(
      ORDERS.replace("One row", "A row").replace("sales", "finance"),
    );
  });

  test("merges with what the agent has not read, after a restart too", async () => {
    const { keeper, agent, sync } = await vaultWith();
    const call = await agent("scout");
    const rev = await revOf(call);
    await write(keeper, "orders.md", ORDERS.replace("See", "Also see"));
    await sync();
    const reply = await call.restart()("edit", {
      page: "orders",
      action: "replace_section",
      rev,
      section: "Schema",
      text: "Rows.",
    });
    expect(reply).toContain("merged with changes that you have not read");
    expect((await pageAt(call.replica, "orders.md")).body).toMatch(/Rows\.[^]*Also see/);
  });

  test("that would overwrite unread words or values writes nothing", async () => {
    const { keeper, agent, sync } = await vaultWith();
    const call = await agent("scout");
    const rev = await revOf(call);
    const theirs = ORDERS.replace("One row", "Two rows").replace("sales", "legal");
    await write(keeper, "orders.md", theirs);
    await sync();
    await expect(call("edit", replacing(rev, "One row", "No row"))).rejects.toThrow("Read the page again");
    await expect(call("set_fields", { page: "orders", rev, set: { owner: "x" } })).rejects.toThrow(
      "owner: legal",
    );
    await expect(call("set_fields", { page: "orders", set: { owner: "x" } })).rejects.toThrow("pass its rev");
    await expect(call("delete", { page: "orders", rev })).rejects.toThrow("Read it again");
    await expect(call("edit", replacing("0123", "Two", "Six"))).rejects.toThrow("not a rev of this page");
    await expect(call("edit", replacing(undefined, "Two", "Six"))).rejects.toThrow('needs "rev"');
    expect(await read(call.replica, "orders.md")).toBe(theirs);
  });

  test("F7: frontmatter that is sent with a text becomes fields, never a second block", async () => {
    const call = await (await vaultWith()).agent("scout");
    const text = "---\nstatus: draft\n---\nNew.\n";
    await call("edit", { page: "orders", action: "replace_all", rev: await revOf(call), text });
    await call("create", { path: "new", text });
    for (const path of ["orders.md", "new.md"]) {
      expect(await read(call.replica, path)).toMatch(
        /^---\ntype: (?:(?!---)[^])*status: draft(?:(?!---)[^])*---\nNew\.\n$/,
      );
    }
  });

  test("leaves a plain note plain", async () => {
    const call = await (await vaultWith({ "README.md": "Hello.\r\n" })).agent("scout");
    await call("edit", { page: "README.md", action: "append", text: "More." });
    expect(await read(call.replica, "README.md")).toBe("Hello.\r\n\r\nMore.\r\n");
  });
});

describe("trust", () => {
  test("a signed verification is told from a claimed one, and an agent's edit makes it lapse", async () => {
    const { keeper, agent } = await vaultWith({
      "orders.md": ORDERS,
      "claimed.md": `---\ntype: Note\n${HUMAN}---\n`,
    });
    await verifyPage(keeper, await pageAt(keeper, "orders.md"));
    const call = await agent("scout");
    expect(await call("read", { page: "claimed" })).toMatch(/human-reviewed .*only claimed by the file/);
    expect(await call("read", { page: "orders" })).toMatch(/human-reviewed \(human:founder .*signed by them/);
    await call("set_fields", { page: "orders", add_tags: ["sales"] });
    expect(await call("read", { page: "orders" })).toContain("trust: human-reviewed");
    await call("edit", { page: "orders", action: "append", text: "More." });
    expect(await call("read", { page: "orders" })).toMatch(/trust: unverified .*lapsed/);
    await call("verify", { page: "orders", rev: await revOf(call) });
    expect(await call("read", { page: "orders" })).toMatch(
      /machine-confirmed \(process:scout .*signed by them/,
    );
  });

  test("no tool lets an agent add a human verification, whatever it is called", async () => {
    const call = await (
      await vaultWith({ "orders.md": ORDERS, "plain.md": "Plain.\n" })
    ).agent("human:founder");
    const [rev, block] = [await revOf(call), `---\n${HUMAN}---\n`];
    const verified = { by: "human:founder", at: "2099-01-01" };
    for (const [tool, args] of [
      ["create", { path: "a", fields: { verified } }],
      ["create", { path: "a", text: block }],
      ["set_fields", { page: "orders", rev, set: { verified } }],
      ["edit", { page: "orders", rev, action: "replace_all", text: block }],
      ["edit", replacing(rev, "# Schema", block)],
      ["edit", { ...replacing(await revOf(call, "plain"), "Plain.", block), page: "plain" }],
    ]) {
      await expect(call(tool, args)).rejects.toThrow('cannot write "verified"');
    }
    await expect(call("set_fields", { page: "orders", rev, set: { generated: null } })).rejects.toThrow(
      "set for you",
    );
    await call("verify", { page: "orders", rev });
    expect(await call("read", { page: "orders" })).toContain("trust: machine-confirmed");
  });

  test("a confined agent is told where it may write, and one under review that it waits", async () => {
    const { keeper, agent, sync } = await vaultWith();
    const call = await agent("scout", { namespaces: ["findings"], review: true });
    await expect(call("create", { path: "elsewhere" })).rejects.toMatchObject({ code: "forbidden" });
    expect(await call("create", { path: "findings/a", text: "One." })).toContain("waits for review");
    await call("edit", { page: "findings/a", action: "append", text: "Two." });
    expect(await call("status")).toMatch(
      /under review, only in findings[^]*findings\/a.md: proposed by scout/,
    );
    await sync();
    expect(await keeper.pages.at("findings/a.md")).toBeUndefined();
  });
});

test("a conflict between agents that worked apart is shown, and settled only as shown", async () => {
  const { keeper, agent, sync } = await vaultWith();
  const [one, two] = [await agent("one"), await agent("two")];
  await one("edit", replacing(await revOf(one), "One row", "First row"));
  await two("edit", replacing(await revOf(two), "One row", "Second row"));
  await sync();
  expect(await one("status")).toContain("orders.md: conflict");
  const shown = await one("resolve", { page: "orders" });
  const [, id] = /id="(\w+)"/.exec(shown);
  await expect(one("resolve", { page: "orders", keep: "other", id: "stale" })).rejects.toThrow(
    "Nothing was changed",
  );
  await one("resolve", { page: "orders", keep: "other", id });
  await sync();
  expect(await read(keeper, "orders.md")).toContain(/^\+(\w+ row)/m.exec(shown)[1]);
  expect(await keeper.pages.flags()).toEqual([]);
});

test("pages are found, moved, deleted and brought back, and their history says why", async () => {
  const call = await (await vaultWith()).agent("scout");
  expect(await call("wanted")).toBe("customers.md: wanted by 1 (orders.md)");
  expect(await call("links", { page: "customers.md" })).toMatch(/not written yet.*\n<- orders.md$/);
  const made = await call("create", {
    path: "customers",
    type: "Table",
    text: "Buyers. [x](gone.md)",
    fields: { tags: ["crm"] },
  });
  expect(made).toContain("do not exist: gone.md");
  expect(await call("search", { query: "buy", tag: "crm", type: "Table", stale: false })).toMatch(
    /^customers.md: /,
  );
  expect(await call("move", { from: "customers", to: "crm/", note: "tidying" })).toContain("rewritten: 2");
  expect(await call("links", { page: "customers" })).toMatch(
    /-> gone.md \(not written yet\)\n<- orders.md: See customers/,
  );
  expect(await call("list")).toMatch(/^crm\/ \(1 files?\)\norders.md: Orders \[Table\]\nTypes: Table \(2\)/);
  await call("delete", { page: "customers", rev: await revOf(call, "customers") });
  expect(await call("recent", { by: "scout", since: "1h", limit: 1 })).toMatch(
    /^crm\/customers.md: scout .* deleted it\n.*offset=1/,
  );
  await call("undelete", { page: "customers" });
  expect(await call("history", { page: "orders", diffs: true })).toMatch(
    /tidying\n[^]*\+See \[customers\]\(crm\/customers.md\)/,
  );
  await expect(call("read", { page: "ordrs" })).rejects.toThrow('Did you mean "orders.md"');
});

test("a long page comes in bounded parts that add up to it", async () => {
  const file = Array.from(
    { length: 900 },
    (_, at) => `## Part ${at}\n\n${"😀".repeat(at === 5 ? 9000 : 20)}\n`,
  ).join("");
  const call = await (await vaultWith({ "long.md": file })).agent("scout");
  let text = "";
  for (let offset = 0; offset !== undefined;) {
    const reply = await call("read", { page: "long", offset: Number(offset) });
    expect(reply.length).toBeLessThan(MAX_REPLY + 2000);
    expect(reply.isWellFormed()).toBe(true);
    text += reply.slice(reply.indexOf("\n\n") + 2);
    offset = /pass offset=(\d+)/.exec(reply)?.[1];
  }
  expect(text).toBe(file);
  expect(await call("read", { page: "long", section: "Part 899" })).toMatch(/\n\n## Part 899\n\n\S+\n$/);
});
