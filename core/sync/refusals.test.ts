import { expect, test } from "vitest";
import { toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { write } from "../testing/replicas.ts";
import { DEFAULT_LIMITS, FRAME_CODES, KIB, MIB } from "./frames.ts";
import { PREAMBLE } from "./framing.ts";
import { ManualClock } from "./testing/clock.ts";
import { chunk, opened, scripted } from "./testing/script.ts";
import { attempt, sync, Tap, without } from "./testing/tap.ts";
import { attach, copyOf, pair, recordsOf, rowsOf } from "./testing/vaults.ts";

const header = (length: number, type: number) =>
  Uint8Array.of(length >>> 24, length >>> 16, length >>> 8, length, type);

test.for([
  ["a frame", header(MIB + 1, FRAME_CODES.ops)],
  ["a frame of 4 GiB", header(2 ** 32 - 1, FRAME_CODES.ops)],
  ["a chunk", header(256 * KIB + 34, FRAME_CODES.chunk)],
] as const)("P7 %s that is too large is refused on its header alone", async ([, bytes]) => {
  const { script } = await opened();
  script.raw(bytes);
  expect(await script.refusal()).toBe("limit");
});

test("P7 a list, a count of records and bytes beyond the credit that are too many are refused", async () => {
  const long = toUtf8(",".repeat(65_536));
  const listing = await opened();
  listing.script.raw(header(long.length + 1, FRAME_CODES.need), long);
  expect(await listing.script.refusal()).toBe("limit");

  const counting = await opened();
  counting.script.push(Array(1025).fill((await recordsOf(counting.client))[0]));
  expect(await counting.script.refusal()).toBe("limit");

  const flooding = await opened({}, { accept: () => new Promise(() => {}) });
  await write(flooding.client, "a.md", "x".repeat(180 * KIB));
  const records = await recordsOf(flooding.client, flooding.server);
  for (let frame = 0; frame < 100; frame++) flooding.script.push(records);
  expect(await flooding.script.refusal()).toBe("limit");
});

test("P7 a client that asks and never reads is cut off", async () => {
  const { script } = await opened();
  script.send(...Array(10_000).fill({ type: "ping" }));
  expect(await script.ended).toMatchObject({ code: "limit" });
});

test("P8 ranges of protocols that do not meet are refused by both sides with no write, and ranges that do are not", async () => {
  const { server, client } = await pair();
  await write(client, "a.md", "A\n");
  const speaking = (protocols) =>
    new Tap((frame) => (frame.type === "hello" ? { ...frame, protocols } : undefined));
  const before = await Promise.all([server, client].map(rowsOf));
  const { error, serverError } = await attempt(client, server, { tap: speaking([2, 3]) });
  for (const each of [error, serverError]) {
    expect(each).toMatchObject({
      code: "version-mismatch",
      message: expect.stringMatching(/1 to 1.*2 to 3/),
    });
  }
  expect(await Promise.all([server, client].map(rowsOf))).toEqual(before);
  expect((await sync(client, server, { tap: speaking([1, 3]) })).sent.records).toBe(1);
});

test("a peer without okf-ops is told to upgrade", async () => {
  const { server, client } = await pair();
  expect((await attempt(client, server, { tap: without("okf-ops") })).error.code).toBe("upgrade-required");
});

test.for([
  { chunk: 0 },
  { frame: 1 },
  { ops: 0 },
  { frame: 256 * KIB + 63 },
  { chunk: 16 * KIB - 1 },
  { frame: 4 * MIB + 1 },
  { chunk: MIB },
  { ops: 65_537 },
])("P18 a greeting with the limit %o is a fatal protocol error", async (limits) => {
  const { server, client } = await pair();
  const script = scripted(server);
  script.open(client, { limits: { ...DEFAULT_LIMITS, ...limits } });
  expect(await script.refusal()).toBe("protocol");
});

test("a login banner gets no reply, and frames out of turn or of no known type are protocol errors", async () => {
  const { server } = await pair();
  const banner = scripted(server);
  banner.raw(toUtf8("Welcome to Debian\n"));
  await expect(banner.next("error")).rejects.toThrow("No error came");
  expect(await banner.ended).toMatchObject({
    code: "protocol",
    message: expect.stringContaining("login script"),
  });

  const early = scripted(server);
  early.raw(PREAMBLE);
  early.push([]);
  expect(await early.refusal()).toBe("protocol");
  for (const bytes of [
    header(1, 0x0b),
    header(0, FRAME_CODES.bye),
    Uint8Array.of(...header(2, FRAME_CODES.have), 45),
  ]) {
    const { script } = await opened();
    script.raw(bytes);
    expect(await script.refusal()).toBe("protocol");
  }
  const { script } = await opened();
  script.send({ type: "sums", sums: [] });
  expect(await script.refusal()).toBe("unsupported");
});

test("P10 P20 a greeting with the server's own id ends that exchange alone, and nothing is stored", async () => {
  const { server, client } = await pair();
  const copy = await copyOf(server);
  const before = await Promise.all([server, copy].map(rowsOf));
  const { error, serverError } = await attempt(copy, server);
  expect([error.code, serverError.code]).toEqual(["duplicate-replica", "duplicate-replica"]);
  const liar = scripted(server);
  liar.open(client, { writer: server.writer });
  expect(await liar.refusal()).toBe("duplicate-replica");
  expect(await Promise.all([server, copy].map(rowsOf))).toEqual(before);
  await sync(client, server);
});

test.for(["../../etc/passwd", "A".repeat(64), "a".repeat(63), `${"a".repeat(63)}\0`, ""])(
  "P13 the blob id %j is refused",
  async (id) => {
    for (const frame of [
      { type: "need-blobs", maxSize: 1, blobs: [{ id, offset: 1 }] },
      { type: "blob-begin", id, size: 1, offset: 0 },
      { type: "has-blob", id },
    ]) {
      const { script } = await opened();
      script.send(frame);
      expect(await script.refusal()).toBe("bad-blob-id");
    }
  },
);

test("P22 a read-only server serves a pull, is sent no push, and refuses every frame that would write", async () => {
  const { server, client } = await pair();
  await write(client, "mine.md", "Mine\n");
  const { id, bytes } = await attach(server, "a.bin", KIB);
  const before = await rowsOf(server);
  const { tap, peer, received } = await sync(client, server, { policy: { readOnly: true } });
  expect([peer.readOnly, received]).toEqual([true, { records: 1, blobs: 1 }]);
  expect(tap.types("up")).not.toContain("ops");
  const records = await recordsOf(client, server);
  for (const frame of [
    { type: "ops", end: "done", records },
    { type: "blob-begin", id, size: 1, offset: 0 },
    await chunk(bytes),
  ]) {
    const script = scripted(server, { readOnly: true });
    script.open(client);
    script.send(frame);
    expect(await script.refusal()).toBe("forbidden");
  }
  expect(await rowsOf(server)).toBe(before);
});

test("a refusal reaches a client that is still writing, as plain text", async () => {
  const { server, client } = await pair();
  await attach(client, "a.bin", 4 * MIB);
  const stop = new AbortController();
  const tap = new Tap(
    (frame) => void (frame.type === "chunk" && stop.abort(new OkfError("forbidden", "Gone\x1b[2J."))),
  );
  const { error } = await attempt(client, server, { tap, policy: { signal: stop.signal } });
  expect(error).toMatchObject({ code: "forbidden", message: "Gone [2J.", remote: true });
});

test("silence ends an exchange: after 15 s before the greeting, 60 s after it, and an hour unless it is live", async () => {
  const clock = new ManualClock();
  const { server, client } = await pair({ clock });
  const endsAfter = async (script, seconds: number, talks = false) => {
    let error;
    void script.ended.then((reason) => (error = reason));
    for (let second = 5; second <= seconds; second += 5) {
      expect(error).toBeUndefined();
      if (talks) script.send({ type: "pong" });
      await clock.advance(5000);
    }
    expect(error).toMatchObject({ code: "timeout" });
  };
  await endsAfter(scripted(server), 15);
  for (const [seconds, talks] of [
    [60, false],
    [3600, true],
  ] as const) {
    const script = scripted(server);
    script.open(client);
    await script.next("ops");
    await endsAfter(script, seconds, talks);
  }
});
