import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { exchange, read, write } from "../../core/testing/replicas.ts";
import { bundleOf, move, concept, sharedFolder } from "../testing/folders.ts";
import { readFiles } from "../testing/computer.ts";

// Each call goes through to the real file system, unless a test has something happen at that very moment.
vi.mock("node:fs", { spy: true });
const real = await vi.importActual<typeof fs>("node:fs");
afterEach(() => void vi.resetAllMocks());

const systemError = (code: string, errno: number) =>
  Object.assign(new Error(code), { code, errno, syscall: "test" });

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
