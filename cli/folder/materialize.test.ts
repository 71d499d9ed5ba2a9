import { expect, it, vi } from "vitest";
import { toUtf8 } from "../../core/bytes.ts";
import { conformanceFaults } from "../../core/testing/okf-checker.ts";
import { newMember, newVault, read, write } from "../../core/testing/replicas.ts";
import { bundleOf, move, concept, folderFor, sharedFolder } from "../testing/folders.ts";
import { readFiles } from "../testing/computer.ts";
import { WorkingFolder } from "./working-folder.ts";

const attach = async (replica, path, text) => {
  const attachment = await replica.attach([toUtf8(text)]);
  return replica.change((draft) => draft.create({ path, attachment }));
};

/** Two folders whose vault has an open conflict, a collision, a move and a deletion. */
async function eventful() {
  const { folder, other } = await sharedFolder({
    "a.md": concept("A\n", "title: The A\ndescription: First.\n"),
    "x/b.md": concept("B\n"),
    "x/y/c.md": concept(),
    "d.png": "png",
  });
  const second = folderFor(other);
  await second.sync();
  for (const [side, word] of [
    [folder, "Mine"],
    [second, "Theirs"],
  ] as const) {
    side.edit("a.md", "\nA\n", `\n${word}\n`);
    side.write({ "today.md": concept(word) });
  }
  folder.move("x/b.md", "z/b.md");
  second.remove("x/y");
  await second.ingest({ deletions: "all" });
  await folder.sync(other);
  await second.sync();
  return [folder, second];
}

it("I9: replicas that hold the same records write the same bytes, which are a conformant bundle", async () => {
  const [first, second] = await eventful();
  const late = folderFor(await newMember(first.replica));
  await late.sync();
  expect(first.names().filter((name) => name.includes(".conflict-"))).toHaveLength(2);
  for (const files of [second.files(), late.files(), await bundleOf(first.replica)])
    expect(files).toEqual(first.files());
  expect(conformanceFaults(readFiles(first.home.dir))).toEqual([]);
  expect(first.read("index.md")).toContain("* [The A](a.md) - First.\n");
  expect(first.read("log.md")).toMatch(/Moved x\/b.md to \[b\]\(\/z\/b.md\)/);
  expect(first.has("x")).toBe(false);
});

it("I11: a fresh vault that ingests the files has every concept's id, path, fields and text", async () => {
  const [folder] = await eventful();
  const fresh = folderFor(await newVault(), readFiles(folder.home.dir));
  await fresh.sync();
  const concepts = (await folder.replica.pages.list())
    .filter(({ attachment }) => !attachment)
    .map(({ id }) => id);
  const kept = async ({ pages }) =>
    (await pages.getMany(concepts)).map(({ id, path, claim, frame, fields, body }) => ({
      id,
      path,
      claim,
      frame,
      fields,
      body,
    }));
  expect(await kept(fresh.replica)).toEqual(await kept(folder.replica));
  expect([concepts.length, fresh.names()]).toEqual([4, folder.names()]);
});

it("rewrites only the files that an edit changes", async () => {
  const { folder, other } = await sharedFolder({
    "x/a.md": concept("A\n"),
    "x/b.md": concept(),
    "y/c.md": concept(),
  });
  await write(other, "x/a.md", concept("Edited\n"));
  expect((await folder.sync(other)).materialized.written).toEqual(["x/a.md"]);
  await write(other, "x/a.md", concept("Edited\n", "title: Titled\n"));
  expect((await folder.sync(other)).materialized.written).toEqual(["x/a.md", "x/index.md"]);
});

it("leaves a stamp alone while watching, and refreshes it afterwards", async () => {
  const folder = folderFor(await newVault(), { "a.md": concept() });
  await folder.ingest();
  await folder.working.materialize({ keepStamps: true });
  expect(folder.read("a.md")).toBe(concept());
  expect((await folder.working.materialize()).written).toEqual(["a.md"]);
  expect(folder.read("a.md")).toMatch(/^---\n_id: \S+\n_rev: \S+\ntype: Note\n/);
});

it("lets two users of one folder take turns", async () => {
  const { folder } = await sharedFolder({});
  const second = new WorkingFolder(folder.replica, folder.home);
  folder.write({ "a.md": "A\n" });
  const reports = await Promise.all([folder.working.ingest(), second.ingest()]);
  await second.close();
  expect(reports.map(({ changes }) => changes.length)).toEqual([1, 0]);
});

it("waits for an attachment's bytes, and lists it meanwhile", async () => {
  const { folder, other } = await sharedFolder({});
  await attach(other, "a.png", "png");
  const lacking = vi.spyOn(folder.replica.ports.blobs, "size").mockResolvedValue(undefined);
  expect((await folder.sync(other)).materialized.awaited).toEqual(["a.png"]);
  expect([folder.names(), folder.read("index.md")]).toEqual([[], expect.stringContaining("(a.png)")]);
  lacking.mockRestore();
  await folder.sync();
  expect(folder.read("a.png")).toBe("png");
});

it("has a file make way for a folder of its name, and come back", async () => {
  const { folder, other } = await sharedFolder({ notes: "a file" });
  await write(other, "Notes/a.md", "A\n");
  await folder.sync(other);
  expect(folder.names()).toEqual(["Notes/a.md", expect.stringMatching(/^notes\.conflict-/)]);
  await move(other, "Notes/a.md", "a.md");
  await folder.sync(other);
  expect(folder.names()).toEqual(["a.md", "notes"]);
});

it("shortens a name that is too long here, and never in the vault", async () => {
  const { folder, other } = await sharedFolder({});
  const path = `${"土".repeat(100)}/${"n".repeat(300)}.md`;
  await write(other, path, "A\n");
  await folder.sync(other);
  folder.edit(folder.names()[0], "A", "B");
  await folder.sync(other);
  expect([(await other.pages.list()).map((page) => page.path), await read(other, path)]).toEqual([
    [path],
    "B\n",
  ]);
});

it("F8: makes a page of an index that somebody edits, whose keys then survive", async () => {
  const { folder, other } = await sharedFolder({ "a.md": "A\n" });
  folder.edit("index.md", "okf_version", "title: Mine\nokf_version");
  const edited = folder.read("index.md");
  await write(other, "b.md", "B\n");
  await folder.sync(other);
  expect([folder.read("index.md"), await read(other, "index.md")]).toEqual([edited, edited]);
  await other.change(async (draft) => draft.delete(await draft.at("index.md")));
  await folder.sync(other);
  expect(folder.read("index.md")).toMatch(/okf_version: "0.2"[^]*\(b\.md\)/);
});

it("makes no page of a generated file that git or an editor gave other line ends", async () => {
  const { folder } = await sharedFolder({ "a.md": "A\n" });
  folder.write({ "index.md": `\uFEFF${folder.read("index.md").replaceAll("\n", "\r\n").trim()}` });
  folder.remove("log.md");
  expect((await folder.sync()).ingested).toMatchObject({ changes: [], waiting: [] });
  expect(folder.files()).toEqual(await bundleOf(folder.replica));
});
