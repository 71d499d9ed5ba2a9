import { expect, test } from "vitest";
import { toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { MAX_RECORD_BYTES } from "../log/record.ts";
import { deliver, newMember, read, write } from "../testing/replicas.ts";
import { DEFAULT_LIMITS, FRAME_CODES, KIB, MIB } from "./frames.ts";
import { PREAMBLE } from "./framing.ts";
import { ManualClock } from "./testing/clock.ts";
import { chunk, scripted } from "./testing/script.ts";
import { attempt, sync, Tap } from "./testing/tap.ts";
import { altered, attach, copyOf, noise, pair, recordsOf, rowsOf, stateOf } from "./testing/vaults.ts";
import { readWarnings } from "./warnings.ts";

const header = (length: number, type: number) =>
  Uint8Array.of(length >>> 24, length >>> 16, length >>> 8, length, type);
const without = (feature: string) =>
  new Tap((frame) =>
    frame.type === "hello"
      ? { ...frame, features: frame.features.filter((each) => each !== feature) }
      : undefined,
  );

async function opened(ports?, policy?) {
  const replicas = await pair(ports);
  const script = scripted(replicas.server, policy);
  script.open(replicas.client);
  await script.next("ops");
  return { ...replicas, script };
}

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

/** A record for each way in which one can be wrong, and a good one. */
async function mixed() {
  const { server, client } = await pair();
  const [twin, serverTwin, other] = [await copyOf(client), await copyOf(server), await newMember(server)];
  await write(client, "a.md", "First\n");
  await deliver(client, server);
  const last = async (replica, path) => (
    await write(replica, path, "Text\n"),
    (await recordsOf(replica)).at(-1)
  );
  const good = await last(other, "good.md");
  const bad = {
    equivocation: await last(twin, "a.md"),
    "lamport-violation": altered(good, { counter: 40 }),
    "bad-signature": altered(good, { writer: "0".repeat(32) }),
    ownId: await last(serverTwin, "own.md"),
  };
  return { server, client, good, bad };
}

test("P14 P20 P26 bad records meet the same verdicts on the wire as off it, and are warned of and listed", async () => {
  const { server, client, good, bad } = await mixed();
  const records = [...Object.values(bad), good];
  const local = await copyOf(server);
  const { rejected } = await local.receive(records, { verifyEach: true });
  expect(rejected.map(({ reason }) => reason).sort()).toEqual([
    "bad-signature",
    "equivocation",
    "equivocation",
    "lamport-violation",
  ]);

  const script = scripted(server);
  script.open(client);
  script.push(records);
  const committed = await script.next("committed");
  expect(new Set(committed.rejected)).toEqual(new Set(rejected));
  expect([...committed.marks.keys()]).toEqual([good.writer]);
  expect(await stateOf(server)).toEqual(await stateOf(local));
  const warnings = (await readWarnings(server)).map(({ kind, subject, peer }) => ({
    id: subject,
    reason: kind,
    peer,
  }));
  expect(new Set(warnings)).toEqual(new Set(rejected.map((each) => ({ ...each, peer: client.writer }))));
});

test("P14 a server checks every signature of a run, and not only the last", async () => {
  const { server, client } = await pair();
  await write(client, "a.md", "A\n");
  const [first] = await recordsOf(client, server);
  first.signature[0] ^= 1;
  const script = scripted(server);
  script.open(client);
  script.push([first]);
  expect((await script.next("committed")).rejected).toEqual([{ id: first.id, reason: "bad-signature" }]);
});

test("P26 rejections are listed only where both sides announced the feature", async () => {
  const { server, client } = await pair();
  await write(client, "a.md", "A\n");
  const policy = { accept: () => [] };
  expect(await sync(client, server, { policy })).toMatchObject({
    rejected: [{ reason: "forbidden" }],
    rejectionsReported: true,
  });
  const { tap, ...outcome } = await sync(client, server, { policy, tap: without("rejected-ops") });
  expect(outcome).toMatchObject({ rejected: [], rejectionsReported: false });
  expect(tap.of("down", "committed")).toMatchObject([{ rejected: [] }]);
});

test("P16 concurrent exchanges lose no record and no warning, and of two rivals exactly one is stored", async () => {
  const { server, client } = await pair();
  const twins = [await copyOf(client), await copyOf(client)];
  const others = [await newMember(server), await newMember(server), await newMember(server)];
  for (const [index, replica] of [...twins, ...others].entries())
    await write(replica, `${index}.md`, "First\n");
  for (const other of others) await write(other, `${other.writer}.md`, "Second\n");
  const deltas = await Promise.all([...twins, ...others].map((replica) => recordsOf(replica, server)));
  const results = await Promise.all(
    deltas.map(async (records) => {
      const script = scripted(server);
      script.open(client);
      script.push(records.slice(-1));
      if (records.length > 1) {
        expect((await script.next("need")).ids).toEqual([records[0].id]);
        script.send({ type: "ops", end: "answer", records: records.slice(0, 1) });
      }
      return (await script.next("committed")).rejected;
    }),
  );
  expect(results.flat()).toEqual([{ id: deltas[0][0].id, reason: "equivocation" }]);
  expect(await readWarnings(server)).toMatchObject([{ kind: "equivocation", subject: deltas[0][0].id }]);
  expect((await server.pages.count()).pages).toBe(1 + 2 * others.length);
});

test("a record whose deps never come is neither kept nor acknowledged", async () => {
  const { server, client, script } = await opened();
  for (const text of ["One\n", "Two\n"]) await write(client, "a.md", text);
  const [, orphan] = await recordsOf(client, server);
  script.push([orphan]);
  await script.next("need");
  script.send({ type: "ops", end: "answer", records: [] });
  expect(await script.next("committed")).toMatchObject({
    marks: new Map(),
    rejected: [{ id: orphan.id, reason: "incomplete" }],
  });
  await sync(client, server);
  expect(await read(server, "a.md")).toBe("Two\n");
});

test("P19 no change makes a record that the smallest frame cannot carry, and a larger one is refused", async () => {
  const { server, client, script } = await opened();
  for (const size of [MAX_RECORD_BYTES - 600, MAX_RECORD_BYTES, 2 * MIB])
    await write(client, `${size}.md`, "x".repeat(size));
  await expect(write(client, `${"n".repeat(4097)}.md`, "")).rejects.toMatchObject({ code: "invalid-path" });
  const records = await recordsOf(client, server);
  expect(Math.max(...records.map(({ bytes }) => bytes.length))).toSatisfy(
    (size) => size > 190 * KIB && size <= MAX_RECORD_BYTES,
  );
  await sync(client, server, { policy: { limits: { frame: 256 * KIB + 64 } } });
  expect(await stateOf(server)).toEqual(await stateOf(client));
  script.push([{ bytes: noise(MAX_RECORD_BYTES + 1) }]);
  expect(await script.refusal()).toBe("limit");
});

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
