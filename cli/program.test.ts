import { cpSync, existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { expect, it } from "vitest";
import { comparable, ODD, ORDINARY } from "../core/testing/awkward-files.ts";

import { printable } from "./output.ts";
import { readFiles, sandbox } from "./testing/sandbox.ts";

const bytesIn = (dir: string) =>
  comparable(
    Object.fromEntries(
      Object.entries(readFiles(dir, "latin1")).map(([path, text]) => [path, Buffer.from(text, "latin1")]),
    ),
  );

it("explains itself, suggests a command, and tells wrong usage from failure", async () => {
  const { run } = sandbox();
  expect(await run("help", "import")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Copy a folder[^]*-C <dir>[^]*Examples:/),
  });
  expect(await run("stauts")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean status?"),
  });
  const [usage, failure] = [await run("import", "--json"), await run("status", "--json")];
  expect([usage, failure].map(({ code, stdout }) => [code, JSON.parse(stdout).error.code])).toEqual([
    [2, "usage"],
    [1, "not-a-repository"],
  ]);
});

it("ends quietly when its reader has gone", async () => {
  const { child, ended } = sandbox().start("--help");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

it("lets no text drive a terminal", () => {
  expect(printable("a\x1b[2J\x9b\r\u202e\tb\r\n")).toBe("a\\u001b[2J\\u009b\\u000d\\u202e\tb\n");
});

it("takes awkward files in, through a bare replica to another, and out as they came", async () => {
  const { json, write, path } = sandbox();
  const files = { ...ORDINARY, ...ODD };
  write(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`source/${name}`, bytes])));
  await json("init", "a");
  expect((await json("-C", "a", "import", "../source")).warnings).toHaveLength(Object.keys(ODD).length);
  await json("init", "--bare", "hub");
  await json("-C", "a", "remote", "add", "origin", path("hub"));
  await json("-C", "a", "sync");
  await json("join", path("hub"), "b");
  await json("-C", "b", "export", "../out");
  expect(bytesIn(path("source"))).toEqual(comparable(files));
  expect(bytesIn(path("out"))).toMatchObject(comparable(files));
  expect(readFiles(path("b"), "latin1")).toEqual(readFiles(path("out"), "latin1"));
  await expect(json("-C", "b", "export", "../out")).rejects.toThrow("has files in it");
});

it("tells of pending files and missing ones, and deletes only on --yes", async () => {
  const { json, run, write, path, read } = sandbox();
  write({ "a.md": "A\n", "b.md": "B\n" });
  await json("init");
  write({ "a.md": "Edited\n" });
  expect([(await run("materialize")).code, read("a.md")]).toEqual([1, "Edited\n"]);
  renameSync(path("b.md"), path(".b"));
  expect((await json("status")).folder).toEqual({ changed: ["a.md"], missing: ["b.md"] });
  expect(await json("ingest")).toMatchObject({ changes: [{ kind: "edited" }], waiting: ["b.md"] });
  expect((await json("ingest", "--yes")).changes).toEqual([{ kind: "deleted", path: "b.md" }]);
});

it("keeps no secret in a working folder, and gives a copy its own key but not a folder that moved", async () => {
  const { json, path, read } = sandbox();
  await json("init", "a", "--encrypted");
  const keys = path(".config/keys", readdirSync(path(".config/keys"))[0]);
  const { seed, vaultKey } = JSON.parse(read(keys));
  const state = Object.values(readFiles(path("a/.okfhub"), "hex")).join();
  const spellings = [seed, vaultKey].flatMap((secret) => [secret, Buffer.from(secret).toString("hex")]);
  expect([spellings.filter((secret) => state.includes(secret)), statSync(keys).mode & 0o777]).toEqual([
    [],
    0o600,
  ]);
  expect(read("a/.okfhub/.gitignore")).toBe("*\n");

  const { writer } = await json("-C", "a", "status");
  renameSync(path("a"), path("moved"));
  expect((await json("-C", "moved", "status")).writer).toBe(writer);
  cpSync(path("moved"), path("copy"), { recursive: true });
  expect((await json("-C", "copy", "status")).writer).not.toBe(writer);
  expect((await json("-C", "moved", "status")).writer).toBe(writer);
});

it("refuses a replica of a newer format, untouched", async () => {
  const { json, write, path } = sandbox();
  write({ ".okfhub/replica.json": '{"format":99}' });
  await expect(json("status")).rejects.toThrow("upgrade-required");
  expect([readdirSync(path(".okfhub")), existsSync(path(".config"))]).toEqual([["replica.json"], false]);
});
