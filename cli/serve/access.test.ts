import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { collect } from "../../core/log/blobs.ts";
import { handOver } from "../../core/people/keeper.ts";
import type { ByteStream } from "../../core/ports.ts";
import { encodeFrame } from "../../core/sync/encode.ts";
import { PREAMBLE } from "../../core/sync/framing.ts";
import { syncOnce } from "../../core/sync/once.ts";
import { sync, Tap } from "../../core/sync/testing/tap.ts";
import { attach, blobAt, copyOf, recordsOf, stateOf } from "../../core/sync/testing/vaults.ts";
import { readWarnings } from "../../core/sync/warnings.ts";
import { newMember, newVault, write } from "../../core/testing/replicas.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import { fingerprint, inBare } from "../remotes/testing/places.ts";
import { createReplica } from "../replica/create.ts";
import { CLI, sandbox, temporaryDir, writeFiles } from "../testing/sandbox.ts";

const preload = (name: string) => ["--import", new URL(`testing/${name}.js`, import.meta.url).href];

function serving(dir: string, nodeArgs: string[] = [], env = {}) {
  const child = spawn(process.execPath, [...nodeArgs, CLI, "serve", "--stdio", dir], {
    env: { ...process.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "close"), collect(child.stderr)]).then(
    ([[code, signal], stderr]) => ({ code, signal, stderr: Buffer.from(stderr).toString() }),
  );
  return { stream: streamOfPipes(child.stdout, child.stdin), ended };
}

/** Joins the far end of a tap to a stream. */
function tapped(stream: ByteStream) {
  const tap = new Tap();
  const pour = async (from: ByteStream, to: ByteStream) => {
    for await (const bytes of from.incoming) await to.send(bytes).catch(() => undefined);
    to.close();
  };
  void Promise.allSettled([pour(tap.server, stream), pour(stream, tap.server)]);
  return tap;
}

/** A bare replica on disk that keeps `client`'s vault. */
async function central(members = 0) {
  const client = await newVault();
  const others = [];
  while (others.length < members) others.push(await newMember(client));
  const { dir } = createReplica(`${temporaryDir()}/hub`, { bare: true });
  await inBare(
    dir,
    async (replica) => (await handOver(client, replica.writer, "Hub"), sync(client, replica)),
  );
  return { client, others, dir };
}

test("P4 a server killed at any step of persisting has all that it acknowledged, and a rerun completes it", async () => {
  const { client, dir: template } = await central();
  await write(client, "long.md", "x".repeat(300_000));
  const attachment = await attach(client, "a.bin", 600_000);
  const resumed = [];
  const acknowledged = { records: 0, blobs: 0, kills: 0 };
  for (let isKilled = true; isKilled; acknowledged.kills++) {
    const dir = `${temporaryDir()}/hub`;
    cpSync(template, dir, { recursive: true });
    const { stream, ended } = serving(dir, preload("crash"), { CRASH_AT: acknowledged.kills + 1 });
    const tap = tapped(stream);
    await syncOnce(client, tap.client).catch(() => undefined);
    isKilled = (await ended).signal === "SIGKILL";
    await inBare(dir, async (replica) => {
      for (const [writer, { counter }] of tap.of("down", "committed").flatMap(({ marks }) => [...marks])) {
        expect(replica.log.heads.get(writer).counter).toBeGreaterThanOrEqual(counter);
        acknowledged.records += Number(isKilled);
      }
      for (const { id } of tap.of("down", "blob-committed")) {
        expect(await blobAt(replica, id)).toBe(await blobAt(client, id));
        acknowledged.blobs += Number(isKilled);
      }
      const { tap: rerun } = await sync(client, replica);
      resumed.push(...rerun.of("up", "blob-begin").filter(({ offset }) => offset > 0));
      expect(await stateOf(replica)).toEqual(await stateOf(client));
    });
  }
  expect(acknowledged.kills).toBeGreaterThan(10);
  expect(resumed).toContainEqual(expect.objectContaining({ id: attachment.id, offset: 600_000 }));
  expect(Math.min(acknowledged.records, acknowledged.blobs)).toBeGreaterThan(0);
});

test("P16 several processes serve one store at once, and of two rivals they keep one", async () => {
  const { client, others, dir } = await central(2);
  const twins = [client, await copyOf(client)];
  const all = [...twins, ...others];
  for (const [index, replica] of all.entries())
    for (const page of "abc") await write(replica, `${index}${page}.md`, "Text\n");
  // Nobody pushes until all have pulled, so no process has seen another's records when it is sent its own.
  let release,
    waiting = all.length;
  const together = new Promise((resolve) => (release = resolve));
  const pulled = () => (--waiting === 0 && release(), together);
  const first = (await recordsOf(client)).at(-3).id;
  const outcomes = await Promise.all(
    all.map((replica) => syncOnce(replica, serving(dir).stream, { pulled })),
  );
  expect(outcomes.filter(({ rejected }) => rejected.length > 0)).toHaveLength(1);
  await inBare(dir, async (replica) => {
    expect((await replica.pages.count()).pages).toBe(9);
    expect(await readWarnings(replica)).toContainEqual(
      expect.objectContaining({ kind: "equivocation", subject: first }),
    );
  });
});

test("P11 P13 whatever a client sends, the server opens no file outside its replica", async () => {
  const { client, dir } = await central();
  await attach(client, "a.bin", 100);
  const tap = tapped(serving(dir).stream);
  await syncOnce(client, tap.client);
  await attach(client, "b.bin", 100);
  const opening = tap.frames.up.slice(0, 2).map(encodeFrame);
  const hostile = [
    { type: "need-blobs", maxSize: 99, blobs: [{ id: "../../../../outside", offset: 0 }] },
    { type: "blob-begin", id: `${"../".repeat(19)}outside`, size: 1, offset: 0 },
    { type: "need", ids: ["../../outside"] },
  ];
  const runs = [...hostile, undefined].map(async (frame) => {
    const { stream, ended } = serving(dir, preload("trace"));
    if (frame) for (const bytes of [PREAMBLE, ...opening, encodeFrame(frame)]) await stream.send(bytes);
    await (frame ? collect(stream.incoming) : syncOnce(client, stream, { notes: { name: "../../outside" } }));
    return ended;
  });
  const results = await Promise.all(runs);
  expect(results.map(({ code }) => code)).toEqual([1, 1, 1, 0]);
  const opened = results.flatMap(({ stderr }) =>
    [...stderr.matchAll(/^touched (.*)/gm)].map(([, path]) => relative(dir, path)),
  );
  expect(opened).toContainEqual(expect.stringContaining("blobs/incoming/"));
  expect(opened.filter((path) => path.startsWith(".."))).toEqual([]);
});

test("P15 P12 a forced command runs nothing that it is sent, and writes nothing outside its root", async () => {
  const { dir } = await central();
  const before = fingerprint(dir);
  for (const command of ["okfhub serve --stdio '/x'; touch marked", `okfhub serve --stdio '${dir}'`]) {
    const box = sandbox({ SSH_ORIGINAL_COMMAND: command, OKFHUB_SERVE_ROOT: dir });
    const { code, stdout } = await box.run("serve", "--stdio", "--root", ".", "--from-ssh-original-command");
    expect([code, stdout, existsSync(box.path("marked"))]).toEqual([
      1,
      expect.stringContaining("forbidden"),
      false,
    ]);
  }
  expect(fingerprint(dir)).toEqual(before);
});

test("a ninth session is told to come back, and a dead one's seat is given up", async () => {
  const { client, dir } = await central();
  const sitters = Array.from({ length: 8 }, () => spawn("cat"));
  onTestFinished(() => sitters.forEach((sitter) => sitter.kill()));
  writeFiles(`${dir}/.okfhub/sessions`, Object.fromEntries(sitters.map(({ pid }) => [pid, ""])));
  await expect(syncOnce(client, serving(dir).stream)).rejects.toMatchObject({ code: "locked" });
  sitters[0].kill();
  await once(sitters[0], "close");
  await syncOnce(client, serving(dir).stream);
});
