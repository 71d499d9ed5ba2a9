import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { findProgram } from "../../scripts/programs.js";
import { CLI, readFiles } from "../testing/sandbox.ts";
import { fingerprint, pushed, withFakeSsh } from "./testing/places.ts";

const codeOf = async (running) => JSON.parse((await running).stdout).error?.code;

test("P25 a remote that came with a folder is not contacted until it is trusted from that folder", async () => {
  const box = withFakeSsh();
  await pushed(box, "host:hub");
  cpSync(box.path("a"), box.path("planted"), { recursive: true });
  symlinkSync("hub", box.path("link"));
  const plant = (...remotes) => box.write({ "planted/.okfhub/remotes.json": JSON.stringify(remotes) });
  const sync = (...args) => codeOf(box.run("--json", "-C", "planted", "sync", ...args));
  const ssh = { name: "origin", url: "ssh://host/~/hub", default: true };
  plant(ssh, { name: "disk", url: `file://${box.path("link")}` });
  const before = [fingerprint(box.path("hub")), fingerprint(box.path("planted")), box.sshRuns()];
  expect(await Promise.all([sync(), sync("disk")])).toEqual(["untrusted-remote", "untrusted-remote"]);
  expect([fingerprint(box.path("hub")), fingerprint(box.path("planted")), box.sshRuns()]).toEqual(before);

  expect(await sync("--yes")).toBeUndefined();
  await box.json("-C", "planted", "remote", "trust", "disk");
  plant(
    ssh,
    { name: "disk", url: box.path("hub") },
    { ...ssh, name: "exec", exec: "other" },
    { ...ssh, name: "url", url: "me@host:hub" },
  );
  const { remotes } = await box.json("-C", "planted", "remote", "list");
  expect(remotes.map(({ trusted }) => trusted)).toEqual([true, true, false, false]);
});

test("P25 watch skips an untrusted remote with one event, and takes it up once it is trusted", async () => {
  const box = withFakeSsh();
  await Promise.all([box.json("init", "a"), box.json("init", "--bare", "hub")]);
  box.write({
    "a/.okfhub/remotes.json": JSON.stringify([{ name: "origin", url: "host:hub", default: true }]),
  });
  const watch = box.start("--json", "-C", "a", "watch");
  expect(await watch.event("started")).toMatchObject({ remotes: 1 });
  await watch.event("untrusted-remote");
  expect(box.sshRuns()).toEqual([]);
  await box.json("-C", "a", "remote", "trust", "origin");
  await watch.event("synced");
  const { code, stdout } = await watch.stop();
  expect([code, stdout.match(/"event":"(untrusted-remote|error)"/g)]).toEqual([
    0,
    ['"event":"untrusted-remote"'],
  ]);
});

const script = process.platform === "linux" && findProgram("script");

test("P25 on a terminal, first contact is a question whose default is no", async ({ skip }) => {
  skip(!script && !process.env.CI, "needs util-linux's script, to make a terminal");
  const box = withFakeSsh();
  await Promise.all([box.json("init", "a"), box.json("init", "--bare", "hub")]);
  box.write({
    "a/.okfhub/remotes.json": JSON.stringify([{ name: "origin", url: "host:hub", default: true }]),
  });
  async function answer(text: string) {
    const child = spawn(script, ["-qec", `'${process.execPath}' '${CLI}' sync`, "/dev/null"], {
      cwd: box.path("a"),
      env: box.env,
    });
    child.stdout.on("data", (bytes) => String(bytes).includes("[y/N]") && child.stdin.write(text));
    return (await once(child, "close"))[0];
  }
  expect([await answer("\r"), box.sshRuns()]).toEqual([1, []]);
  expect([await answer("y\r"), box.sshRuns()]).toEqual([0, ["--|host|okfhub serve --stdio '~/hub'"]]);
});

test("a hub's invite is kept outside the folder", async () => {
  const box = withFakeSsh();
  const { vault } = await box.json("init", "a");
  const secret = "s".repeat(22);
  await box.json("-C", "a", "remote", "add", `https://wiki.example.org/v/${vault}#invite=${secret}`);
  expect(JSON.stringify(readFiles(box.path("a/.okfhub"), "latin1"))).not.toContain(secret);
  expect(JSON.stringify(readFiles(box.path(".config")))).toContain(secret);
});
