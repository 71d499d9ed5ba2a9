import { expect, test, vi } from "vitest";
import { OkfError } from "../errors.ts";
import { newMember, newReplica, pageAt, read, write } from "../testing/replicas.ts";
import { Replica } from "../replica.ts";
import { KIB, MIB } from "./frames.ts";
import { Link } from "./link.ts";
import { pipe } from "./pipe.ts";
import { serve } from "./serve.ts";
import { ManualClock } from "./testing/clock.ts";
import { arrival, linked } from "./testing/links.ts";
import { hiding } from "./testing/tap.ts";
import { attach, blobAt, copyOf, digest, noise, pair, recordsOf, stateOf } from "./testing/vaults.ts";

/** Two members, each live with the server. */
async function team(ports?) {
  const { server, client: one } = await pair(ports);
  const two = await newMember(server, "writer", ports);
  const [first, second] = [linked(one, server), linked(two, server)];
  await Promise.all([first.reaches("synced"), second.reaches("synced")]);
  return { server, one, two, first, second };
}

test("a small edit is relayed in under 900 bytes on both links, and never back to its author", async () => {
  const { one, two, first, second } = await team();
  const edit = async (text: string) => {
    await write(one, "a.md", `${"A paragraph.\n\n".repeat(50)}${text}`);
    await Promise.all([arrival(two, one), first.reaches("synced")]);
    await second.reaches("synced");
    return [first, second].reduce((sum, { taps: [{ bytes }] }) => sum + bytes.up + bytes.down, 0);
  };
  await edit("");
  const before = await edit("One.");
  const pulled = first.taps[0].of("down", "ops").length;
  // Four WebSocket messages add 20 bytes.
  expect((await edit("One.Twenty characters...")) - before + 20).toBeLessThan(900);
  expect(first.taps[0].of("down", "ops")).toHaveLength(pulled);
});

test("a link is not synced until the server has acknowledged the record and the attachment", async () => {
  const { server, one, first } = await team();
  const [tap] = first.taps;
  tap.hold("up");
  const { id } = await attach(one, "a.bin", KIB);
  expect(first.link.status).toMatchObject({ state: "syncing", unsent: { changes: 1 } });
  await tap.until(() => tap.of("up", "ops").some(({ records }) => records.length > 0));
  tap.deliver("up");
  expect(await first.until(({ unsent }) => unsent.changes === 0)).toMatchObject({
    state: "syncing",
    unsent: { attachments: 1 },
  });
  tap.release("up");
  await first.reaches("synced");
  expect(await blobAt(server, id)).toBeDefined();
});

test("a peer that asked for a blob before the server had it gets it unprompted", async () => {
  const { server, one, two, first, second } = await team();
  first.taps[0].hold("down");
  const { id, bytes } = await attach(one, "a.bin", KIB);
  await second.taps[0].until(() => second.taps[0].types("down").includes("no-blob"));
  expect(await second.link.fetchBlob(id)).toBe(false);
  first.taps[0].release("down");
  await second.until(() => second.link.outcome?.received.blobs === 1);
  expect([await blobAt(server, id), await blobAt(two, id)]).toEqual([digest(bytes), digest(bytes)]);
});

test("a blob that is fetched on demand goes ahead of the others", async () => {
  const { server, client } = await pair();
  const ids = [];
  for (let file = 0; file < 8; file++) ids.push((await attach(server, `${file}.bin`, KIB)).id);
  const last = ids.sort().at(-1);
  const came = [];
  const { link, taps, until, reaches } = linked(client, server, {
    onBlob: (id) => came.push(id),
    meddle: (frame) => void (frame.type === "need-blobs" && taps[0].hold("down")),
  });
  await until(({ fetching }) => fetching === 8);
  const fetched = link.fetchBlob(last);
  await taps[0].until(() => taps[0].types("up").includes("hurry"));
  taps[0].release("down");
  expect(await fetched).toBe(true);
  await reaches("synced");
  expect(came.indexOf(last)).toBeLessThanOrEqual(1);
});

test("progress through a clone only grows, and the clone ends synced", async () => {
  const { server } = await pair();
  for (let page = 0; page < 30; page++) await write(server, `${page}.md`, "word ".repeat(30_000));
  const { link, reaches } = linked(await newReplica(), server);
  const seen = [];
  link.subscribe(({ progress }) => progress && seen.push(progress));
  await reaches("synced");
  expect(new Set(seen.map(({ total }) => total))).toEqual(new Set([32]));
  expect(seen.map(({ done }) => done)).toSatisfy(
    (done) => done.length > 1 && done.every((n, i) => i === 0 || n >= done[i - 1]),
  );
});

test("S5 when nobody types, nothing crosses but pings, and the link outlives an hour", async () => {
  const clock = new ManualClock();
  const { one, two, first, second } = await team({ clock });
  await write(one, "a.md", "A\n");
  await arrival(two, one);
  await clock.advance(1);
  const lanes = [first, second].flatMap(({ taps: [{ frames }] }) => [frames.up, frames.down]);
  for (const frames of lanes) frames.length = 0;
  await clock.advance(2 * 3600_000);
  expect(new Set(lanes.flat().map(({ type }) => type))).toEqual(new Set(["ping", "pong"]));
  expect(lanes[0].filter(({ type }) => type === "ping")).toHaveLength(360);
  expect([first.network.attempts, first.link.status.state]).toEqual([1, "synced"]);
});

test("offline, a link counts what is unsent, backs off, and connects at once when told to", async () => {
  const clock = new ManualClock();
  const { server, one, first } = await team({ clock });
  first.network.server = undefined;
  first.taps[0].server.close();
  await first.reaches("offline");
  await write(one, "a.md", "A\n");
  expect(first.link.status).toMatchObject({ state: "offline", unsent: { changes: 1 } });
  await clock.advance(60_000);
  expect(first.network.attempts).toSatisfy((attempts) => attempts >= 10 && attempts <= 18);
  first.network.server = server;
  first.link.retry();
  await first.reaches("synced");
  expect(await read(server, "a.md")).toBe("A\n");
});

test("what is unsent is known after a restart without a connection", async () => {
  const { one, first } = await team();
  await first.link.close();
  await write(one, "a.md", "A\n");
  expect((await linked(one, undefined).reaches("offline")).unsent).toEqual({ changes: 1, attachments: 0 });
});

test.for([
  ["in a minute", 60_000, false],
  ["in seconds when told to check", 5000, true],
] as const)("a connection that has silently died is noticed %s", async ([, wait, isTold]) => {
  const clock = new ManualClock();
  const { first } = await team({ clock });
  await clock.advance(0);
  first.taps[0].hold("up", "down");
  if (isTold) first.link.retry();
  await clock.advance(wait);
  expect(first.link.status.state).toBe("offline");
  await clock.advance(250);
  await first.reaches("synced");
});

test("S1 a server that cannot write is a problem with its cause, never synced, and gets the edit later", async () => {
  const clock = new ManualClock();
  const { server, one, first } = await team({ clock });
  const failing = vi
    .spyOn(server.ports.store, "commit")
    .mockRejectedValue(new Error("No space left on device"));
  await write(one, "a.md", "A\n");
  expect(await first.until(({ state }) => state !== "syncing")).toMatchObject({
    state: "problem",
    problem: { code: "io", message: "No space left on device" },
    unsent: { changes: 1 },
  });
  failing.mockRestore();
  await clock.advance(250);
  await first.reaches("synced");
  expect(await read(server, "a.md")).toBe("A\n");
});

test("a refused login is a problem, and not offline", async () => {
  const { client } = await pair();
  const connect = () => Promise.reject(new OkfError("bad-invite", "Expired."));
  const { reaches, link } = linked(client, undefined, { connect });
  expect((await reaches("problem")).problem).toEqual({ code: "bad-invite", message: "Expired." });
  expect(await link.fetchBlob("0".repeat(64))).toBe(false);
});

test("S3 a file that is too large is the problem, by name, until it is deleted", async () => {
  const { server, client } = await pair();
  await attach(client, "film.mp4", 2 * MIB);
  const { reaches } = linked(client, server, { policy: { maxBlobSize: MIB } });
  expect(await reaches("problem")).toMatchObject({
    problem: { code: "limit", message: expect.stringContaining("film.mp4") },
  });
  const page = await pageAt(client, "film.mp4");
  await client.change((draft) => draft.delete(page));
  await reaches("synced");
});

test("changes for a read-only server are a problem, and its own keep coming", async () => {
  const { server, client } = await pair();
  const { reaches, link } = linked(client, server, { policy: { readOnly: true } });
  await reaches("synced");
  await write(client, "a.md", "A\n");
  expect(link.status).toMatchObject({
    state: "problem",
    problem: { code: "forbidden" },
    unsent: { changes: 1 },
  });
  await write(server, "b.md", "B\n");
  await arrival(client, server);
});

test("a forbidden record is a problem, and is offered again once the keeper has acted", async () => {
  const { server, client } = await pair();
  let isAllowed = false;
  const { reaches, network } = linked(client, server, {
    policy: { accept: (records) => (isAllowed ? records : []) },
  });
  await reaches("synced");
  await write(client, "a.md", "A\n");
  await reaches("problem");
  await vi.waitFor(() => expect(network.attempts).toBe(2));
  expect((await reaches("problem")).problem.code).toBe("forbidden");
  isAllowed = true;
  await newMember(server);
  await reaches("synced");
});

test("with a server that cannot stay live, a link syncs again after each change and every minute", async () => {
  const clock = new ManualClock();
  const { server, client } = await pair({ clock });
  const { reaches } = linked(client, server, { meddle: hiding("live") });
  await reaches("synced");
  await write(client, "a.md", "A\n");
  await reaches("synced");
  await write(server, "b.md", "B\n");
  await clock.advance(60_000);
  await arrival(client, server);
});

test("a commit by another process reaches every peer as one frame, read and encoded once", async () => {
  const clock = new ManualClock();
  const { server } = await pair({ clock });
  const frames = new Set();
  const peers = await Promise.all(Array.from({ length: 30 }, () => newReplica({ clock })));
  const connect = async () => {
    const [near, far] = pipe();
    const send = (bytes) => (frames.add(bytes), far.send(bytes));
    serve(server, { ...far, send }).catch(() => undefined);
    return near;
  };
  await Promise.all(peers.map((peer) => linked(peer, server, { connect }).reaches("synced")));
  await new Promise(setImmediate);
  frames.clear();
  const since = vi.spyOn(server.log, "since");
  const other = await Replica.open(server.ports);
  await write(other, "a.md", "A\n");
  await Promise.all(peers.map((peer) => arrival(peer, other)));
  expect([frames.size, since.mock.calls.length]).toEqual([1, 1]);
});

test("a reader that stalls is sent one frame and no more, delays nobody, and catches up from the log", async () => {
  const { server, one, two, first, second } = await team();
  const [tap] = second.taps;
  await new Promise(setImmediate);
  tap.hold("down");
  const sent = tap.frames.down.length;
  for (let edit = 0; edit < 300; edit++) await write(server, "a.md", `Edit ${edit}\n`);
  await arrival(one, server);
  expect(tap.frames.down.length - sent).toBe(1);
  tap.release("down");
  await arrival(two, server);
  expect(await stateOf(two)).toEqual(await stateOf(server));
  expect(first.network.attempts + second.network.attempts).toBe(2);
});

test("closing a link does not wait for a connection that never opens", async () => {
  const { client } = await pair();
  await expect(new Link(client, { connect: () => new Promise(() => {}) }).close()).resolves.toBeUndefined();
});

test("bytes that the server once asked for in vain are asked for again with the next record that names them", async () => {
  const { server, client } = await pair();
  const elsewhere = await copyOf(server);
  const { id } = await attach(elsewhere, "a.bin", KIB);
  await server.receive(await recordsOf(elsewhere));
  const { reaches } = linked(client, server);
  await reaches("synced");
  const attachment = await client.attach([noise(KIB, "a.bin")]);
  await client.change((draft) => draft.create({ path: "b.bin", attachment }));
  await reaches("synced");
  expect(await blobAt(server, id)).toBeDefined();
});
