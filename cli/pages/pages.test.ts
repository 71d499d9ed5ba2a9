import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { conformanceFaults } from "../../core/testing/okf-checker.ts";
import { readFiles, sandbox } from "../testing/sandbox.ts";

const ORDERS =
  "---\ntype: Table\ntitle: Customer Orders\ntags: [sales]\n---\n# Schema\n\nOne row an order.\n\n# Joins\n\n[[Returns]]\n";
const FILES = {
  "v/tables/orders.md": ORDERS,
  "v/plan.md":
    "---\ntype: Note\nstale_after: 2020-01-01\n---\nSee [orders](tables/orders.md) at the café. [[Returns]]\n",
  "v/tables/pic.png": Uint8Array.of(0x89, 0xff, 0),
};

async function vault(files = FILES) {
  const box = sandbox();
  box.write(files);
  await box.json("init", "v");
  return {
    ...box,
    edit: (path, from, to) => box.write({ [path]: box.read(path).replace(from, to) }),
    run: (...args) => box.run("-C", "v", ...args),
    json: (...args) => box.json("-C", "v", ...args),
    at: (dir, ...args) => box.json("-C", dir, ...args),
    outside: box.json,
  };
}

const paths = (items) => items.map(({ path }) => path);

test("ls, cat, search and wanted read the folder as it is", async () => {
  const { run, json, at, write } = await vault();
  write({ "v/new.md": "A cafe\u001b[2J of our own\n" });
  expect((await run("ls")).stdout).toBe("new.md\nplan.md\ntables/orders.md\ntables/pic.png\n");
  expect((await run("ls", "-l", "--stale")).stdout).toBe("plan.md  Note  stale  plan\n");
  expect((await run("cat", "customer orders")).stdout).toBe(ORDERS);
  expect(await at("v/tables", "cat", "../tables/orders", "--section", "joins")).toMatchObject({
    fields: { tags: ["sales"] },
    text: "# Joins\n\n[[Returns]]\n",
  });
  expect(await run("cat", "odrers")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "tables/orders.md"'),
  });
  expect((await run("search", "cafe", "-n", "1")).stdout).toBe(
    "new.md  new\n  A cafe\\u001b[2J of our own\n",
  );
  expect(paths((await json("search", "order", "--tag", "sales")).hits)).toEqual(["tables/orders.md"]);
  expect((await json("wanted")).wanted).toMatchObject([
    { path: "Returns.md", referrers: ["plan.md", "tables/orders.md"] },
  ]);
});

test("mv, rm and undelete reach the files", async () => {
  const { run, json, read, path } = await vault();
  expect((await run("mv", "tables", "data")).stdout).toBe(
    "Moved 2 files from tables/ to data/.\nRewrote 1 link in 1 page.\n",
  );
  await json("mv", "plan", "data");
  expect(read("v/data/plan.md")).toContain("[orders](orders.md)");
  expect(await run("mv", "data/plan", "data/orders")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already exists"),
  });

  expect((await run("rm", "data")).code).toBe(2);
  await json("rm", "-r", "data");
  expect([existsSync(path("v/data/plan.md")), (await json("ls", "--deleted")).pages.length]).toEqual([
    false,
    3,
  ]);
  await json("undelete", "plan");
  expect(paths((await json("undelete", "data")).undeleted).sort()).toEqual([
    "data/orders.md",
    "data/pic.png",
  ]);
  expect(conformanceFaults(readFiles(path("v")))).toEqual([]);
});

test("log, diff, cat and restore agree on versions and checkpoints", async () => {
  const { run, json, edit, read } = await vault();
  await json("checkpoint", "start");
  edit("v/tables/orders.md", "One row", "Two rows");
  await json("rm", "plan");
  const { changes } = await json("log", "orders");
  expect(changes.map(({ did }) => did)).toEqual(["edited the text", "created the page"]);
  expect(paths((await json("log", "-n", "2")).changes)).toEqual(["plan.md", "tables/orders.md"]);
  expect((await run("diff", "orders")).stdout).toContain("-One row an order.\n+Two rows an order.\n");
  expect((await json("diff", "orders", changes[0].version, changes[1].version)).diffs[0].diff).toContain(
    "+One row",
  );
  expect(paths((await json("diff", "--at", "start")).diffs)).toEqual(["tables/orders.md", "plan.md"]);
  expect(paths((await json("ls", "--at", "start")).pages)).toContain("plan.md");
  expect((await run("cat", "orders", "--at", "start")).stdout).toBe(ORDERS);
  expect((await run("cat", "orders", "999@")).code).toBe(1);
  await json("restore", "orders", changes[1].version);
  expect(read("v/tables/orders.md")).toContain("One row");
});

test("flags lists each kind of disagreement, and resolve settles it", async () => {
  const { run, json, at, outside, edit, write, read } = await vault();
  await outside("join", "v", "w");
  for (const [dir, word] of [
    ["v", "Red"],
    ["w", "Blue"],
  ]) {
    edit(`${dir}/tables/orders.md`, "One row", `${word} row`);
    edit(`${dir}/tables/orders.md`, "Customer Orders", word);
    write({ [`${dir}/today.md`]: `${word} day\n` });
  }
  edit("w/plan.md", "See", "Study");
  await json("rm", "plan");
  await at("w", "sync");

  const { flags } = await json("flags");
  const idOf = (kind) => flags.find((flag) => flag.kind === kind).id;
  expect(flags.map(({ kind }) => kind).sort()).toEqual([
    "clobber",
    "collision",
    "conflict",
    "edited-after-delete",
  ]);
  expect((await run("resolve", idOf("conflict"))).stdout).toMatch(/^-(Red|Blue) row.*\n\+(Red|Blue) row/m);
  expect((await run("resolve", "tables/orders", "--keep", "other")).code).toBe(2);
  write({ "merged.md": "\uFEFFPurple row.\n", "utf-16.md": Buffer.from("Purple row.\n", "utf16le") });
  expect((await run("resolve", idOf("conflict"), "--with", "../utf-16.md")).stderr).toMatch(
    /Save it as UTF-8/,
  );
  await json("resolve", idOf("conflict"), "--with", "../merged.md");
  await json("resolve", "tables/orders", "--keep", "other");
  await json("resolve", "today", "--keep", "both");
  await json("resolve", "plan", "--keep", "other");
  expect((await json("flags")).flags).toEqual([]);
  expect(read("v/tables/orders.md")).toMatch(/---\nPurple row.\n$/);
  expect(read("v/today.md").split("\n").sort()).toEqual(["", "Blue day", "Red day"]);
  expect(read("v/plan.md")).toContain("Study");
});

test("check fails CI for a bundle that does not conform, with or without a vault, and --fix mends it", async () => {
  const box = sandbox();
  box.write({
    "v/a.md": "# A\n\n[b](b.md) [c](c.md)\n",
    "v/b.md": "---\ntype: Note\ntitle: Soil: a guide\n---\n",
  });
  const { code, stdout } = await box.run("-C", "v", "check");
  expect([code, stdout.match(/^\S+ \w+/gm)]).toEqual([
    1,
    ["a.md:1: error", "a.md:3: warning", "b.md:3: error", "2 files"],
  ]);

  await box.json("init", "v");
  expect(await box.json("-C", "v", "check", "--fix")).toMatchObject({
    fixed: ["a.md", "b.md"],
    errors: 0,
    warnings: 1,
  });
  expect(conformanceFaults(readFiles(box.path("v")))).toEqual([]);
  expect((await box.json("-C", "v", "cat", "b")).title).toBe("Soil: a guide");
  expect((await box.run("-C", "v", "check", "--strict")).code).toBe(1);
});

test("a replica that lacks an encrypted vault's key says so, and does not pass for empty", async () => {
  const box = sandbox();
  box.write(FILES);
  await box.json("init", "v", "--encrypted");
  await box.json("join", "v", "relay", "--bare");
  for (const args of [["ls"], ["export", "../out"]]) {
    const { code, stderr } = await box.run("-C", "relay", ...args);
    expect([code, stderr]).toEqual([1, expect.stringContaining("lacks its key")]);
  }
  expect(existsSync(box.path("out"))).toBe(false);
});
