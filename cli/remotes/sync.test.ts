import { cpSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { noise } from "../../core/sync/testing/vaults.ts";
import { readFiles, sandbox } from "../testing/sandbox.ts";
import { fingerprint, inBare, pathsIn, pushed, withFakeSsh } from "./testing/places.ts";

const errorOf = async (running) => JSON.parse((await running).stdout).error;

test("the first push hands the keeper's role over, a second folder is admitted, and files follow both ways", async () => {
  const box = sandbox();
  const { peer } = await pushed(box);
  expect(await inBare(box.path("hub"), ({ governance }) => governance.keeper)).toBe(peer);
  await box.json("join", "hub", "b");
  box.write({ "b/second.md": "Second\n", "b/image.png": noise(1000) });
  expect(await box.json("-C", "b", "sync")).toMatchObject({
    sent: { blobs: 1 },
    rejected: [],
    rejected_reported: true,
  });
  await box.json("-C", "a", "sync", "--log-only");
  expect(readFiles(box.path("a"))).not.toHaveProperty(["second.md"]);
  expect((await box.json("-C", "a", "sync")).received).toEqual({ records: 0, blobs: 0 });
  expect(readFiles(box.path("a"), "latin1")).toMatchObject({
    "second.md": "Second\n",
    "image.png": Buffer.from(noise(1000)).toString("latin1"),
  });
});

test("somebody else's folder is served without touching its key or its files", async () => {
  const [mine, theirs] = [sandbox(), sandbox()];
  theirs.write({ "a/first.md": "First\n" });
  await theirs.json("init", "a");
  const before = [theirs.read("a/.okfhub/replica.json"), readFiles(theirs.path("a"))];
  await mine.json("join", theirs.path("a"), "b");
  expect(mine.read("b/first.md")).toBe("First\n");
  expect([theirs.read("a/.okfhub/replica.json"), readFiles(theirs.path("a"))]).toEqual(before);
});

test.for(["file", "ssh"])(
  "P27 P10 a cloned disk is stopped over %s, and reid --rescue keeps its changes",
  async (kind) => {
    const box = withFakeSsh();
    await pushed(box, kind === "ssh" ? "host:hub" : undefined);
    cpSync(box.path("a"), box.path("image"), { recursive: true, preserveTimestamps: true });
    box.write({ "a/original.md": "Original\n" });
    await box.json("-C", "a", "sync");
    rmSync(box.path("a"), { recursive: true });
    cpSync(box.path("image"), box.path("a"), { recursive: true, preserveTimestamps: true });
    box.write({ "a/copy.md": "Copy\n" });

    await box.json("-C", "a", "checkpoint", "lost");
    expect(await errorOf(box.run("--json", "-C", "a", "sync"))).toMatchObject({ code: "duplicate-replica" });
    const { warnings } = await box.json("-C", "a", "warnings");
    expect(warnings.map(({ kind }) => kind).sort()).toEqual(["duplicate-replica", "equivocation"]);
    expect(await pathsIn(box.path("hub"))).toEqual(["first.md", "original.md"]);

    // Over SSH the copy takes another key, and over a file it keeps the one it has.
    const { writer, previous } = await box.json(
      "-C",
      "a",
      "reid",
      "--rescue",
      ...(kind === "ssh" ? [] : ["--keep-key"]),
    );
    expect(writer === previous).toBe(kind === "file");
    await box.json("-C", "a", "sync");
    expect(await pathsIn(box.path("hub"))).toEqual(["copy.md", "first.md", "original.md"]);
    expect(readFiles(box.path("a"))).toMatchObject({ "copy.md": "Copy\n", "original.md": "Original\n" });
    expect((await errorOf(box.run("--json", "-C", "a", "ls", "--at", "lost"))).message).toContain(
      "has replaced",
    );
  },
);

test("P10 a copy of a bare replica syncs with it after reid, which guards the keeper's key", async () => {
  const box = sandbox();
  await pushed(box);
  cpSync(box.path("hub"), box.path("copy"), { recursive: true });
  expect((await errorOf(box.run("--json", "-C", "copy", "sync", "../hub"))).code).toBe("duplicate-replica");
  expect((await errorOf(box.run("--json", "-C", "copy", "reid"))).code).toBe("forbidden");
  await box.json("-C", "copy", "reid", "--yes");
  await box.json("-C", "copy", "sync", "../hub");
});

test("P26 a rejection exits 3 once for each remote, stays listed, and can be asked for again", async () => {
  const box = sandbox();
  await pushed(box);
  await box.json("join", "hub", "b");
  box.write({ "b/long.md": "x".repeat(300_000) });
  await box.json("-C", "b", "ingest");
  // The record's payload is a blob, and without it the record cannot be taken.
  rmSync(box.path("b/.okfhub/blobs"), { recursive: true });
  const sync = () => box.run("--json", "-C", "b", "sync", "--log-only");
  const [first, second] = [await sync(), await sync()];
  expect([first.code, second.code, second.stderr]).toEqual([3, 0, ""]);
  expect(first.stderr).toContain("was not taken");
  expect(JSON.parse(first.stdout).rejected).toMatchObject([
    { reason: "incomplete", already_reported: false },
  ]);
  expect(JSON.parse(second.stdout).rejected).toMatchObject([
    { reason: "incomplete", already_reported: true },
  ]);
  expect((await box.json("-C", "b", "warnings")).reported_rejections).toHaveLength(1);
  await box.json("-C", "b", "warnings", "--clear-reported", "origin");
  expect((await sync()).code).toBe(3);
});

test("P22 S3 a read-only remote is left as it was, and one with a size limit names the file", async () => {
  const box = withFakeSsh();
  await pushed(box, "host:hub");
  const serving = (option: string) =>
    box.write({ "bin/okfhub": box.read("bin/okfhub").replace(/"\$@".*/, `"$@" ${option}`) });
  box.write({ "a/second.md": "Second\n", "a/film.mp4": noise(20_000) });
  serving("--read-only");
  const before = fingerprint(box.path("hub"));
  expect(await box.json("-C", "a", "sync")).toMatchObject({ read_only: true, sent: { records: 0 } });
  expect(fingerprint(box.path("hub"))).toEqual(before);

  serving("--max-blob-size 0.01");
  const { code, stderr } = await box.run("-C", "a", "sync");
  expect([code, stderr]).toEqual([3, expect.stringContaining("film.mp4 is not synced")]);
  expect(await pathsIn(box.path("hub"))).toContain("second.md");
});

test("P9 P13 P19 a checkpoint reaches nobody until it is published, and its words are only words", async () => {
  const box = withFakeSsh();
  await pushed(box, "host:hub");
  box.write({ "bin/ssh": box.read("bin/ssh").replace("exec sh", 'tee -a "$HOME/wire" | sh') });
  await box.json("-C", "a", "checkpoint", "private-name", "-m", "private-note");
  await box.json("-C", "a", "checkpoint", "../v1", "-m", "../../escape");
  await box.json("-C", "a", "publish", "../v1");
  box.write({ "a/first.md": "Changed\n" });
  await box.json("-C", "a", "sync");
  expect(box.read("wire")).toContain("../../escape");
  expect(box.read("wire")).not.toContain("private-");
  const [listed, old, long] = await Promise.all([
    box.json("-C", "hub", "checkpoint"),
    box.run("-C", "hub", "cat", "first.md", "--at", "../v1"),
    box.run("-C", "hub", "checkpoint", "n".repeat(4097)),
  ]);
  expect(listed.checkpoints).toMatchObject([{ name: "../v1", published: true }]);
  expect([old.stdout, long.code]).toEqual(["First\n", 2]);
});

test("what goes wrong at the far end is told in its own words", async () => {
  const box = withFakeSsh();
  await box.json("init", ".");
  const proxy = createServer((_, response) => response.writeHead(302, { location: "/login" }).end());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const errors = await Promise.all(
    [
      ["host:nothing"],
      ["host:x", "--exec", "missing"],
      ["host:x", "--exec", "echo"],
      ["./nothing"],
      [],
      [`http://127.0.0.1:${proxy.address().port}`],
    ].map((args) => errorOf(box.run("--json", "sync", "--log-only", ...args))),
  );
  expect(errors).toMatchObject([
    { code: "not-a-repository", remote: true },
    { code: "io", message: expect.stringContaining("--exec") },
    { code: "protocol" },
    { code: "not-a-repository" },
    { code: "not-found", message: expect.stringContaining("remote add") },
    { code: "forbidden", message: expect.stringContaining("login page") },
  ]);
});
