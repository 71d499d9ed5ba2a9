import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { MIB } from "../../core/sync/frames.ts";
import { blobAt, digest, noise } from "../../core/sync/testing/vaults.ts";
import { findProgram } from "../../scripts/programs.js";
import { CLI, sandbox } from "../testing/sandbox.ts";
import { inBare, pathsIn } from "./testing/places.ts";
import { faultProxy } from "./testing/proxy.ts";

const sshd = findProgram("sshd");

/** A real sshd on loopback, whose one key may only serve what is under `srv`. Each connection gets its own. */
async function startSshd(box: ReturnType<typeof sandbox>) {
  for (const key of ["host-key", "user-key"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", box.path(key)]);
  const forced = `'${process.execPath}' '${CLI}' serve --stdio --root '${box.path("srv")}' --from-ssh-original-command`;
  box.write({
    authorized: `restrict,command="${forced}" ${box.read("user-key.pub")}`,
    known: `test ${box.read("host-key.pub")}`,
  });
  if (userInfo().uid === 0) mkdirSync("/run/sshd", { recursive: true });
  const options = [
    `AuthorizedKeysFile=${box.path("authorized")}`,
    "StrictModes=no",
    "PidFile=none",
    "LogLevel=ERROR",
  ];
  const listener = createServer({ pauseOnConnect: true }, (socket) => {
    const args = [
      "-i",
      "-f",
      "/dev/null",
      "-h",
      box.path("host-key"),
      ...options.flatMap((each) => ["-o", each]),
    ];
    const child = spawn(sshd, args, { stdio: [socket, socket, "ignore"] });
    child.once("spawn", () => socket.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  box.env.OKFHUB_SSH = `ssh -F /dev/null -i "${box.path("user-key")}" -o IdentitiesOnly=yes -o HostKeyAlias=test -o "UserKnownHostsFile=${box.path("known")}"`;
  return listener.address().port;
}

test("through a real sshd with a forced command, a push that drops inside a blob goes on from there", async ({
  skip,
}) => {
  skip(!sshd && !process.env.CI, "needs sshd: install openssh-server");
  const box = sandbox();
  const proxy = await faultProxy();
  proxy.target = await startSshd(box);
  const url = (path: string) => `ssh://${userInfo().username}@127.0.0.1:${proxy.port}${box.path(path)}`;
  const central = box.path("srv/proj");
  box.write({ "desk/s1.md": "One\n" });
  await Promise.all([box.json("init", "desk"), box.json("init", "--bare", central)]);
  await box.json("-C", "desk", "remote", "add", central);
  await box.json("-C", "desk", "sync");
  await box.json("join", url("srv/proj"), "laptop");

  box.write({
    "desk/s2.md": "Two\n",
    "desk/s3.md": "Three\n",
    "laptop/a.png": noise(5 * MIB),
    "laptop/l2.md": "Mine\n",
  });
  await Promise.all([
    box.json("-C", "desk", "checkpoint", "v1"),
    box.json("-C", "laptop", "checkpoint", "wip"),
  ]);
  await box.json("-C", "desk", "publish", "v1");
  await box.json("-C", "desk", "sync");

  proxy.allowance = () => 3.25 * MIB - 50_000;
  const dropped = await box.run("--json", "-C", "laptop", "sync");
  expect([dropped.code, JSON.parse(dropped.stdout).error.code]).toEqual([1, "io"]);
  const incoming = `${central}/.okfhub/blobs/incoming`;
  const [id] = await vi.waitUntil(
    () => readdirSync(incoming).every((name) => !name.includes(".")) && readdirSync(incoming),
    20_000,
  );
  const kept = statSync(`${incoming}/${id}`).size;
  expect(kept).toSatisfy((size) => size > 0 && size <= 3 * MIB);

  [proxy.allowance, proxy.bytes] = [() => Infinity, 0];
  const [rerun, outside] = await Promise.all([
    box.json("-C", "laptop", "sync"),
    box.run("--json", "-C", "laptop", "sync", "--log-only", url("desk")),
  ]);
  expect(rerun).toMatchObject({ received: { records: 0 }, sent: { blobs: 1 } });
  expect(proxy.bytes - (5 * MIB - kept)).toBeLessThan(64 * 1024);
  expect(JSON.parse(outside.stdout).error).toMatchObject({ code: "forbidden", remote: true });

  expect(await inBare(central, (replica) => blobAt(replica, id))).toBe(digest(noise(5 * MIB)));
  expect(await pathsIn(central)).toEqual(["a.png", "l2.md", "s1.md", "s2.md", "s3.md"]);
  expect(box.read("laptop/s3.md")).toBe("Three\n");
  const names = async (dir: string) =>
    (await box.json("-C", dir, "checkpoint")).checkpoints.map(({ name }) => name).sort();
  expect(await Promise.all([names(central), names("laptop")])).toEqual([["v1"], ["v1", "wip"]]);
});
