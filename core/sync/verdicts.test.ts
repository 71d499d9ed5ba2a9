import { expect, test } from "vitest";
import { MAX_RECORD_BYTES } from "../log/record.ts";
import { deliver, newMember, read, write } from "../testing/replicas.ts";
import { KIB, MIB } from "./frames.ts";
import { opened, scripted } from "./testing/script.ts";
import { sync, without } from "./testing/tap.ts";
import { altered, copyOf, noise, pair, recordsOf, stateOf } from "./testing/vaults.ts";
import { readWarnings } from "./warnings.ts";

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
