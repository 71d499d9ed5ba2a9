import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { toUtf8 } from "../../core/bytes.ts";
import { conformanceFaults } from "../../core/testing/okf-checker.ts";
import { exchange, newMember, newVault, read, write } from "../../core/testing/replicas.ts";
import { bundleOf, concept, folderFor, sharedFolder } from "../testing/folders.ts";
import { readFiles } from "../testing/computer.ts";
import { WorkingFolder } from "./working-folder.ts";

// Each call goes through to the real file system, unless a test has something happen at that very moment.
vi.mock("node:fs", { spy: true });
const real = await vi.importActual<typeof fs>("node:fs");
afterEach(() => void vi.resetAllMocks());

const systemError = (code: string, errno: number) =>
  Object.assign(new Error(code), { code, errno, syscall: "test" });
const move = (replica, from, to) =>
  replica.change(async (draft) => draft.move((await draft.at(from)).id, to));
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

it("opens no file when there is nothing to do", async () => {
  const { folder } = await sharedFolder({});
  await write(folder.replica, "a.md", concept());
  await folder.sync();
  vi.clearAllMocks();
  await folder.sync();
  await folder.working.differences();
  const calls = [fs.readFileSync, fs.openSync, fs.createReadStream].flatMap(
    (spy) => vi.mocked(spy).mock.calls,
  );
  expect([calls, vi.mocked(fs.readdirSync).mock.calls.length]).toEqual([[], 2]);
});

it("leaves a stamp alone while watching, and refreshes it afterwards", async () => {
  const folder = folderFor(await newVault(), { "a.md": concept() });
  await folder.ingest();
  await folder.working.materialize({ keepStamps: true });
  expect(folder.read("a.md")).toBe(concept());
  expect((await folder.working.materialize()).written).toEqual(["a.md"]);
  expect(folder.read("a.md")).toMatch(/^---\n_id: \S+\n_rev: \S+\ntype: Note\n/);
});

it("keeps a file's mode", async () => {
  const { folder, other } = await sharedFolder({ "a.md": "A\n" });
  fs.chmodSync(folder.path("a.md"), 0o600);
  await write(other, "a.md", "B\n");
  await folder.sync(other);
  expect([folder.read("a.md"), fs.statSync(folder.path("a.md")).mode & 0o777]).toEqual(["B\n", 0o600]);
});

describe("bytes that were not ingested", () => {
  const TEXT = "One.\n\nTwo.\n";
  const MINE = "One.\n\nMine.\n";
  const CHANGES = {
    replaced: (other) => write(other, "a.md", "Theirs.\n\nTwo.\n"),
    moved: (other) => move(other, "a.md", "b.md"),
    deleted: (other) => other.change(async (draft) => draft.delete(await draft.at("a.md"))),
  };
  const MOMENTS = ["before", "futimesSync", "chmodSync", "linkSync", "renameSync"];

  it.each(
    Object.keys(CHANGES).flatMap((change) =>
      MOMENTS.filter((at) => change === "replaced" || /before|rename/.test(at)).map((at) => [change, at]),
    ),
  )("survive in a file that is being %s, when they are saved at %s", async (change, moment) => {
    const { folder, other } = await sharedFolder({ "a.md": TEXT });
    await CHANGES[change](other);
    await exchange(folder.replica, other);
    const save = () => real.writeFileSync(folder.path("a.md"), MINE);
    if (moment === "before") save();
    else vi.mocked(fs[moment]).mockImplementationOnce((...args) => (save(), real[moment](...args)));
    expect((await folder.working.materialize()).pending).toEqual(["a.md"]);
    expect(folder.read("a.md")).toBe(MINE);
    await folder.sync(other);
    expect(await read(other, folder.names()[0])).toBe(change === "replaced" ? "Theirs.\n\nMine.\n" : MINE);
  });

  it("survive in a file that is made while its name is being taken", async () => {
    const { folder } = await sharedFolder({});
    await write(folder.replica, "a.md", TEXT);
    vi.mocked(fs.linkSync).mockImplementationOnce(
      (from, to) => (real.writeFileSync(to, MINE), real.linkSync(from, to)),
    );
    expect([(await folder.working.materialize()).pending, folder.read("a.md")]).toEqual([["a.md"], MINE]);
  });

  it("are moved aside, not lost, to force a mirror", async () => {
    const { folder } = await sharedFolder({ "a.md": TEXT, "b.md": TEXT });
    folder.write({ "a.md": MINE, "extra.md": MINE });
    folder.remove("b.md", "index.md");
    const shelter = await folder.working.displace();
    await folder.working.materialize({ restore: true });
    expect([folder.files(), readFiles(shelter)]).toEqual([
      await bundleOf(folder.replica),
      { "a.md": MINE, "extra.md": MINE },
    ]);
  });
});

it("works on a file system without hard links", async () => {
  vi.mocked(fs.linkSync).mockImplementation(() => {
    throw systemError("EPERM", -1);
  });
  const { folder } = await sharedFolder({ "a.md": concept() });
  expect(folder.files()).toEqual(await bundleOf(folder.replica));
});

it("writes nothing through a symbolic link, or where the folder ignores", async () => {
  const { folder, other } = await sharedFolder({ ".okfignore": "private/\n" });
  const outside = folder.path("../outside");
  fs.mkdirSync(outside);
  fs.symlinkSync(outside, folder.path("x"));
  fs.symlinkSync(join(outside, "a.md"), folder.path("a.md"));
  for (const path of ["x/deep/a.md", "a.md", "private/a.md", "node_modules/a.md", "b.md"])
    await write(other, path, "Text\n");
  const { materialized } = await folder.sync(other);
  expect(materialized.failed.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["a.md", "x/deep/a.md"]),
  );
  expect([fs.readdirSync(outside), folder.names()]).toEqual([[], ["b.md"]]);
  folder.remove("x", "a.md", ".okfignore");
  await folder.sync();
  expect(folder.names()).toEqual(["a.md", "b.md", "private/a.md", "x/deep/a.md"]);
});

it("names a file that a full disk refuses, goes on, and writes it later", async () => {
  const { folder, other } = await sharedFolder({ "a.md": "Old\n" });
  await write(other, "a.md", "Too much\n");
  await write(other, "b.md", "B\n");
  vi.mocked(fs.writeFileSync).mockImplementation((file, bytes) => {
    if (String(bytes) === "Too much\n") throw systemError("ENOSPC", -28);
    real.writeFileSync(file, bytes);
  });
  expect((await folder.sync(other)).materialized.failed).toEqual([
    { path: "a.md", message: "It cannot be written: no space left on device." },
  ]);
  expect(folder.names().map(folder.read)).toEqual(["Old\n", "B\n"]);
  vi.resetAllMocks();
  await folder.sync();
  expect(folder.read("a.md")).toBe("Too much\n");
});

it("names a file and a folder that cannot be read, deletes nothing for them, and goes on", async () => {
  const { folder } = await sharedFolder({ "x/a.md": "A\n" });
  folder.write({ "secret.md": "S\n", "b.md": "B\n" });
  for (const [call, name] of [
    ["readFileSync", "secret.md"],
    ["readdirSync", "x"],
  ]) {
    vi.mocked(fs[call]).mockImplementation((path, ...rest) => {
      if (path === folder.path(name)) throw systemError("EACCES", -13);
      return real[call](path, ...rest);
    });
  }
  const { changes, pending } = await folder.working.ingest({ deletions: "all" });
  expect(changes).toEqual([{ kind: "created", path: "b.md" }]);
  expect(pending).toEqual(
    ["x", "secret.md"].map((path) => ({ path, message: expect.stringContaining("permission denied") })),
  );
});

it("makes no op out of a pass that was cut short", async () => {
  const { folder, other } = await sharedFolder({ "edited.md": "A\n", "moved.md": "B\n", "c.md": concept() });
  await write(other, "edited.md", "Edited\n");
  await write(other, "c.md", concept("Edited\n"));
  await write(other, "made.md", "Made\n");
  await move(other, "moved.md", "x/moved.md");
  await exchange(folder.replica, other);
  vi.mocked(fs.fsyncSync).mockImplementationOnce(() => {
    throw new Error("power cut");
  });
  await expect(folder.working.materialize()).rejects.toThrow("power cut");
  const before = await other.pages.viewHash();
  await folder.working.ingest({ deletions: "all" });
  await folder.sync(other);
  expect([await other.pages.viewHash(), folder.files()]).toEqual([before, await bundleOf(other)]);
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
