import { describe, expect, test } from "vitest";
import { deleteAt, restorePages } from "../intents/trash.ts";
import { parseFile } from "../okf/file.ts";
import { readHref, readWikilink } from "../okf/references.ts";
import { newVault } from "../testing/replicas.ts";
import { follow } from "./links.ts";
import { graph, recent, wanted } from "./overview.ts";
import * as table from "./table.ts";
import * as tree from "./tree.ts";

async function vaultOf(files) {
  const replica = await newVault();
  await replica.changeMany(Object.entries(files), (draft, [path, text]) =>
    draft.create({ path, content: parseFile(text).content }),
  );
  return replica;
}

describe("the tree", () => {
  const names = async (replica, open = [], from = 0, count = 99) =>
    (await tree.rows(replica, { open, from, count })).rows.map(({ level, name }) => `${level} ${name}`);

  test("puts folders first, sorts as people do, and shows only open folders", async () => {
    const replica = await vaultOf({ "n10.md": "", "N2.md": "", "z/b/c.md": "", "z/a.md": "" });
    expect(await names(replica)).toEqual(["1 z", "1 N2", "1 n10"]);
    expect(await names(replica, ["z/b"])).toEqual(["1 z", "1 N2", "1 n10"]);
    expect(await names(replica, ["z", "z/b"], 1, 3)).toEqual(["2 b", "3 c", "2 a"]);
    expect(await tree.rowOf(replica, ["z"], ["N2.md"])).toBe(3);
  });

  test("follows moves, and the deletion and return of a folder", async () => {
    const replica = await vaultOf({ "a.md": "", "f/b.md": "", "f2/c.md": "" });
    expect(await names(replica)).toEqual(["1 f", "1 f2", "1 a"]);
    await replica.change(async (draft) => draft.move((await draft.at("a.md")).id, "f/a.md"));
    const deleted = await deleteAt(replica, "f");
    expect(await names(replica)).toEqual(["1 f2"]);
    await restorePages(replica, deleted);
    expect(await names(replica, ["f"])).toEqual(["1 f", "2 a", "2 b", "1 f2"]);
  });
});

test("a table sorts numbers as numbers with empty cells last, and follows edits", async () => {
  const page = (rows) => `---\ntype: Table\n${rows ? `rows: ${rows}\n` : ""}---\n`;
  const replica = await vaultOf({
    "a.md": page("10"),
    "b.md": page(),
    "c.md": page("-9.5"),
    "d.md": page("many"),
    "e.md": "",
  });
  const titles = async (descending) => {
    const { rows, fields } = await table.rows(
      replica,
      { filters: { type: "Table" }, sort: ".rows", descending },
      0,
      9,
    );
    expect(fields).toEqual(["rows"]);
    return rows.map(({ title }) => title).join("");
  };
  expect([await titles(true), await titles(false)]).toEqual(["dacb", "cadb"]);
  await deleteAt(replica, "a.md");
  expect(await titles(false)).toBe("cdb");
});

test("links lead by path, by name, to folders, to missing pages, or nowhere", async () => {
  const replica = await vaultOf({ "a/b.md": "", "c/Deep.md": "" });
  const references = [
    readWikilink("deep"),
    readHref("B.md"),
    readHref("/c/"),
    readHref("gone.md"),
    readHref("../../x.md"),
  ];
  expect(await follow(replica, "a/b.md", references)).toEqual([
    { path: "c/Deep.md" },
    { path: "a/b.md" },
    { path: "c/" },
    { path: "a/gone.md", missing: true },
    undefined,
  ]);
});

describe("overviews", () => {
  const files = {
    "a.md": "[[b]] [[x]]",
    "b.md": "[[c]] [[x]]",
    "c.md": "[[d]]",
    "d.md": "",
    "index.md": "[[a]] [[d]]",
  };

  test("a graph reaches as far as asked, not through an index, and keeps the nearest", async () => {
    const replica = await vaultOf(files);
    const paths = async (query) => (await graph(replica, query)).nodes.map(({ path }) => path);
    expect(await paths({ around: "a.md", depth: 1, limit: 9 })).toEqual(["a.md", "b.md"]);
    expect(await paths({ around: "d.md", depth: 2, limit: 9 })).toEqual(["d.md", "c.md", "b.md"]);
    expect(await graph(replica, { depth: 1, limit: 2 })).toMatchObject({ total: 5, edges: { length: 2 } });
  });

  test("wanted pages count their links", async () => {
    expect(await wanted(await vaultOf(files), 9)).toMatchObject({
      total: 1,
      pages: [{ path: "x.md", links: 2 }],
    });
  });

  test("a long run of typing does not crowd other pages out of recent changes", async () => {
    const replica = await vaultOf({ "a.md": "", "b.md": "" });
    for (let save = 0; save < 10; save++)
      await replica.change(async (draft) => draft.setBody(await draft.at("a.md"), `${save}`));
    const { events, names } = await recent(replica, undefined, 2);
    expect(events.filter(({ kind }) => kind === "body")).toHaveLength(1);
    expect([...names.values()].map(({ title }) => title).sort()).toEqual(["a", "b"]);
  });
});
