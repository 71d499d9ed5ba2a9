import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { addEntry, setField } from "../../core/okf/fields.ts";
import { exchange, newMember, newVault, pageAt, read, write } from "../../core/testing/replicas.ts";
import { concept, flagsOf, idsOf, move, folderFor, sharedFolder, unstamped } from "../testing/folders.ts";

const TEXT = "One.\n\nTwo.\n\nThree.\n";

it("makes the least ops, and none for a file that was only touched", async () => {
  const { folder, replica } = await sharedFolder({ "a.md": concept(TEXT, "owner: ops\ntitle: A\n") });
  folder.write({ "a.md": folder.read("a.md") });
  expect(await folder.ingest()).toEqual([]);
  folder.edit("a.md", "ops", "dev");
  await folder.ingest();
  const events = await replica.pages.history((await pageAt(replica, "a.md")).id);
  expect(events.map(({ kind, key }) => key ?? kind)).toEqual(["owner", "create"]);
});

it("reverts no field when an unedited stale file comes back", async () => {
  const { folder, other } = await sharedFolder({ "a.md": concept(TEXT, "owner: ops\n") });
  const stale = folder.read("a.md");
  await write(other, "a.md", concept(TEXT, "owner: dev\ntags: [x]\n"));
  await folder.sync(other);
  folder.write({ "a.md": stale });
  expect((await folder.sync(other)).ingested.changes).toEqual([]);
  expect(folder.read("a.md")).toContain("owner: dev\ntags: [x]\n");
});

it("takes a plain note's exact return to an older text for an edit, and flags it", async () => {
  const { folder, other, replica } = await sharedFolder({ "a.md": TEXT });
  await write(other, "a.md", "Newer.\n");
  await folder.sync(other);
  folder.write({ "a.md": TEXT });
  await folder.sync();
  expect([await read(replica, "a.md"), (await replica.pages.audit())[0]?.flag]).toEqual([TEXT, "clobber"]);
});

it("finds the base of an edited file that another folder wrote long ago", async () => {
  const { folder, other } = await sharedFolder({ "a.md": concept(TEXT, "owner: ops\nsize: 1\n") });
  await write(other, "a.md", concept(TEXT.replace("One", "First"), "owner: dev\nsize: 1\n"));
  await folderFor(other, {
    "a.md": folder.read("a.md").replace("size: 1", "size: 2").replace("Three", "Third"),
  }).sync();
  expect(await read(other, "a.md")).toBe(concept("First.\n\nTwo.\n\nThird.\n", "owner: dev\nsize: 2\n"));
});

it("loses no body to an unknown _rev, or to a stamp that was taken out", async () => {
  const { folder, replica } = await sharedFolder({ "a.md": concept(TEXT), "b.md": concept(TEXT) });
  const before = await idsOf(replica);
  folder.write({
    "a.md": folder
      .read("a.md")
      .replace(/_rev: .*/, "_rev: 0123456789ab-01234567")
      .replace("One", "A"),
    "b.md": concept("B.\n"),
  });
  await folder.sync();
  expect([await read(replica, "a.md"), await read(replica, "b.md")]).toEqual([
    concept(TEXT),
    concept("B.\n"),
  ]);
  expect([await idsOf(replica), await flagsOf(replica)]).toEqual([before, ["conflict"]]);
  expect(folder.read(folder.names()[0])).toBe(concept(TEXT.replace("One", "A")));
});

it("takes a save to a concept's former path for an edit of it", async () => {
  const { folder, other } = await sharedFolder({ "a.md": concept(TEXT) });
  const buffer = folder.read("a.md");
  await move(other, "a.md", "b.md");
  await folder.sync(other);
  folder.write({ "a.md": buffer.replace("Two", "Second") });
  await folder.sync(other);
  expect([folder.names(), folder.read("b.md")]).toEqual([["b.md"], expect.stringContaining("Second")]);
});

it("swaps two concepts whose files are swapped", async () => {
  const { folder, replica } = await sharedFolder({ "a.md": concept("A\n"), "b.md": concept("B\n") });
  const before = await idsOf(replica);
  for (const [from, to] of ["at", "ba", "tb"]) folder.move(`${from}.md`, `${to}.md`);
  await folder.sync();
  expect(await idsOf(replica)).toEqual({ "a.md": before["b.md"], "b.md": before["a.md"] });
});

describe("a folder that is moved", () => {
  const FILES = {
    "x/a.md": concept(),
    "x/y/b.md": "B\n",
    "x/y/same.md": "",
    "x/same.md": "",
    "x/c.png": "png",
    "keep.md": "K\n",
  };
  const renamed = (ids, to) =>
    Object.fromEntries(Object.entries(ids).map(([path, id]) => [path.replace(/^x/, to), id]));

  it.each(["z", "deep/er", "X"])("F4: to %s moves every page in it, and deletes none", async (to) => {
    const { folder, replica } = await sharedFolder(FILES);
    const before = await idsOf(replica);
    folder.move("x", to);
    await folder.ingest({ names: ["x", to], deletions: "all" });
    await folder.working.materialize();
    expect([await idsOf(replica), await replica.pages.trash()]).toEqual([renamed(before, to), []]);
    expect(folder.read("index.md")).toContain(`(${to.split("/")[0]}/)`);
  });

  it("by copying and deleting is still a move", async () => {
    const { folder, replica } = await sharedFolder({ ...FILES, "x/same.md": "S\n" });
    const before = await idsOf(replica);
    cpSync(folder.path("x"), folder.path("z"), { recursive: true });
    folder.remove("x");
    await folder.ingest({ deletions: "all" });
    expect(await idsOf(replica)).toEqual(renamed(before, "z"));
  });

  it("out, deleted, and moved back in elsewhere, keeps its pages", async () => {
    const { folder, replica } = await sharedFolder({
      "x/a.md": concept(),
      "x/b.md": "B\n",
      "x/c.png": "png",
    });
    const before = await idsOf(replica);
    folder.move("x", "../away");
    await folder.ingest({ deletions: "all" });
    folder.move("../away", "z");
    await folder.sync();
    expect(await idsOf(replica)).toEqual(renamed(before, "z"));
  });
});

it("F1: deletes nothing by itself from a folder that is suddenly empty, or gone", async () => {
  const { folder, replica } = await sharedFolder({ "a.md": "A\n", "b.md": "B\n" });
  folder.remove(...Object.keys(folder.files()));
  expect(await folder.working.ingest({ deletions: 20 })).toMatchObject({
    changes: [],
    waiting: ["a.md", "b.md"],
  });
  folder.remove(".okfhub");
  await expect(folder.working.ingest({ deletions: "all" })).rejects.toThrow("unmounted");
  expect(await replica.pages.trash()).toEqual([]);
});

it("deletes nothing that is merely ignored, or hidden behind a symbolic link", async () => {
  const { folder, replica } = await sharedFolder({ "x/a.md": "A\n", "y/b.md": "B\n" });
  folder.write({ ".okfignore": "x/\n" });
  folder.remove("x");
  folder.move("y", "../y");
  symlinkSync(folder.path("../y"), folder.path("y"));
  expect([await folder.ingest({ deletions: "all" }), await replica.pages.trash()]).toEqual([[], []]);
});

it("F6: makes one page of a name that is decomposed here, and leaves that name alone", async () => {
  const { folder, other } = await sharedFolder({ "Cafe\u0301/Cre\u0300me.md": concept("A\n") });
  await write(other, "Café/Crème.md", concept("B\n"));
  await write(other, "Café/Thé.md", "T\n");
  await folder.sync(other);
  expect(folder.names()).toEqual(["Cafe\u0301/Cre\u0300me.md", "Cafe\u0301/Thé.md"]);
  expect(Object.keys(await idsOf(other))).toEqual(["Café/Crème.md", "Café/Thé.md"]);
});

it.each([
  ["F7: does not parse", "title: a: b\n"],
  ["has a key twice", "type: Again\n"],
])("keeps a page pending, naming the line, while its frontmatter %s", async (_, line) => {
  const { folder, other } = await sharedFolder({ "a.md": concept() });
  folder.edit("a.md", "type: Note\n", `type: Note\n${line}`);
  const broken = folder.read("a.md");
  await write(other, "a.md", concept("Theirs.\n"));
  expect((await folder.sync(other)).ingested.pending).toMatchObject([{ path: "a.md", line: 5 }]);
  expect(folder.read("a.md")).toBe(broken);
  folder.edit("a.md", line, "title: Mended\n");
  await folder.sync(other);
  expect(unstamped(folder.read("a.md"))).toBe(concept("Theirs.\n", "title: Mended\n"));
});

it.each([
  ["P7: two conflict suffixes", "a.conflict-0123abcd.conflict-89abcdef.md", concept()],
  ["P4: an empty type", "a.md", '---\ntype: ""\n---\nText.\n'],
])("%s leaves nothing pending", async (_, name, text) => {
  const { folder, other } = await sharedFolder({ [name]: text });
  folder.edit(name, "Text", "Edited");
  await folder.sync(other);
  expect(await folder.working.differences()).toEqual({ changed: [], missing: [] });
  expect(await read(other, name)).toBe(text.replace("Text", "Edited"));
});

it("S7: keeps both texts where a file was made at the path of an unseen page", async () => {
  const { folder, other, replica } = await sharedFolder({});
  await write(other, "today.md", "Theirs.\n");
  await exchange(replica, other);
  folder.write({ "today.md": "Mine.\n" });
  await folder.sync(other);
  expect([folder.names().map(folder.read), await flagsOf(other)]).toEqual([
    ["Mine.\n", "Theirs.\n"],
    ["collision"],
  ]);
});

it("revises attachments, and keeps both of two that conflict", async () => {
  const { folder, other } = await sharedFolder({ "a.png": "first" });
  const second = folderFor(other);
  await second.sync();
  folder.write({ "a.png": "mine" });
  second.write({ "a.png": "theirs" });
  await second.sync();
  await folder.sync(other);
  expect(folder.names().map(folder.read).sort()).toEqual(["mine", "theirs"]);
});

it("makes a page of a file once it is saved as UTF-8, and keeps one that stops being so pending", async () => {
  const latin1 = Buffer.from("Café\n", "latin1");
  const { folder, replica } = await sharedFolder({ "a.md": latin1 });
  folder.write({ "a.md": "Café\n" });
  await folder.sync();
  expect([await read(replica, "a.md"), folder.names()]).toEqual(["Café\n", ["a.md"]]);
  folder.write({ "a.md": latin1 });
  expect((await folder.sync()).ingested.pending).toMatchObject([
    { message: expect.stringContaining("UTF-8") },
  ]);
});

it("keeps a reader's edits in their files, and says why", async () => {
  const { replica } = await sharedFolder({ "a.md": "A\n" });
  const folder = folderFor(await newMember(replica, "reader"));
  await folder.sync();
  folder.write({ "a.md": "Edited\n", "b.md": "B\n" });
  const { ingested } = await folder.sync(replica);
  expect(ingested.pending.map(({ path }) => path)).toEqual(["a.md", "b.md"]);
  expect([folder.read("a.md"), await read(replica, "a.md")]).toEqual(["Edited\n", "A\n"]);
});

it("says what it skipped, and follows no link", async () => {
  const folder = folderFor(await newVault(), {
    ".gitignore": "\uFEFFbuild/\r\n*.log\r\n",
    ".okfignore": "!keep.log\n",
    "sub/.gitignore": "/draft.md\n",
    ...Object.fromEntries(
      [
        "build/a.md",
        "a.log",
        "keep.log",
        "draft.md",
        "sub/draft.md",
        "node_modules/a.md",
        ".obsidian/a.json",
        "inner/.okfhub/x",
        "inner/a.md",
      ].map((name) => [name, name]),
    ),
  });
  symlinkSync("loop", folder.path("loop"));
  symlinkSync("..", folder.path("up"));
  const { changes, skipped } = await folder.working.ingest();
  expect(changes.map(({ path }) => path)).toEqual(["draft.md", "keep.log"]);
  expect(skipped.map(({ path }) => path).sort()).toEqual([
    ...[".gitignore", ".obsidian/", ".okfignore", "a.log", "build/", "inner/", "loop", "node_modules/"],
    ...["sub/.gitignore", "sub/draft.md", "up"],
  ]);
});

it("names an alias bomb, deep YAML and a deep folder, and goes on", async () => {
  const aliases = Array.from(
    { length: 30 },
    (_, level) => `k${level + 1}: &k${level + 1} [*k${level}, *k${level}, *k${level}]\n`,
  );
  const files = {
    "bomb.md": concept("", `k0: &k0 x\n${aliases.join("")}`),
    "deep.md": concept("", `deep: ${"[".repeat(10_000)}${"]".repeat(10_000)}\n`),
    "quotes.md": `${">".repeat(10_000)} text\n`,
  };
  const folder = folderFor(await newVault(), files);
  mkdirSync(folder.path("d/".repeat(200)), { recursive: true });
  const { ingested } = await folder.sync();
  expect(ingested.warnings.map(({ path }) => path)).toEqual(["bomb.md", "deep.md"]);
  expect(ingested.pending).toMatchObject([{ path: "d/".repeat(64) }]);
  for (const [path, text] of Object.entries(files)) expect(await read(folder.replica, path)).toBe(text);
});

it("F9: changes only the lines of the field that was set elsewhere", async () => {
  const front = "# Ask first.\nday: 2027-01-04   # soon\nquoted: '2027-01-04'\nowner: ops\ntags:\n- b\n- a\n";
  const { folder, other } = await sharedFolder({ "a.md": concept(TEXT, front) });
  await other.change(async (draft) => {
    const page = await draft.at("a.md");
    await draft.save(page, addEntry(setField(page, "owner", "dev"), "tags", "c"));
  });
  await folder.sync(other);
  expect(unstamped(folder.read("a.md"))).toBe(concept(TEXT, `${front.replace("ops", "dev")}- c\n`));
});

it("sends one word that is changed in a long page in under a kilobyte", async () => {
  const rows = Array.from({ length: 12_000 }, (_, row) => `| row ${row} | of a long table |\n`);
  const { folder, replica } = await sharedFolder({ "a.md": concept(rows.join("")) });
  folder.edit("a.md", "row 6000 ", "line 6000 ");
  expect(await folder.ingest()).toEqual(["edited a.md"]);
  expect((await replica.log.get(replica.log.frontier[0])).bytes.length).toBeLessThan(1000);
});
