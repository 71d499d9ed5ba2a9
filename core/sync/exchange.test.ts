import { expect, test } from "vitest";
import type { Replica } from "../replica.ts";
import { deliver, exchange, newMember, newReplica, newVault, read, write } from "../testing/replicas.ts";
import { Dice } from "../testing/simulation/dice.ts";
import { encodeFrame } from "./encode.ts";
import { KIB, MIB } from "./frames.ts";
import { syncOnce } from "./once.ts";
import { serve } from "./serve.ts";
import { ManualClock } from "./testing/clock.ts";
import { attempt, sync, Tap } from "./testing/tap.ts";
import { attach, copyOf, digest, noise, pair, recordsOf, rowsOf, stateOf } from "./testing/vaults.ts";

/** Three replicas that have edited, attached, published and now and then met. The same seed gives the same bytes. */
async function history(seed: number, steps = 14) {
  const dice = new Dice(seed);
  const { server, client } = await pair({ random: dice.bytes, clock: new ManualClock() });
  const all = [
    server,
    client,
    await newMember(server, "writer", { random: dice.bytes, clock: new ManualClock() }),
  ];
  for (let step = 0; step < steps; step++) {
    const [replica, other] = dice.shuffled(all);
    await dice.weighted<() => Promise<unknown>>([
      [5, () => write(replica, `${dice.below(4)}.md`, `Step ${step}\n`)],
      [2, () => attach(replica, `${step}.bin`, dice.pick([0, 1, 300 * KIB]))],
      [1, () => write(replica, `long-${step}.md`, `${step} `.repeat(100_000))],
      [1, () => replica.change((draft) => draft.checkpoint(`v${step}`, []))],
      [2, () => deliver(replica, other)],
    ])();
  }
  return { server, client };
}

async function expectedAfter(...replicas: Replica[]) {
  const [first, second] = await Promise.all(replicas.map(copyOf));
  await exchange(first, second);
  return stateOf(first);
}

test.for([1, 2, 3, 4, 5, 6, 7, 8])(
  "P1 a sync leaves both sides as handing the records over does (seed %i)",
  async (seed) => {
    const { server, client } = await history(seed);
    const expected = await expectedAfter(server, client);
    const { sent, received } = await sync(client, server);
    expect(sent.records + received.records).toBeGreaterThan(0);
    expect(await stateOf(client)).toEqual(expected);
    expect(await stateOf(server)).toEqual(expected);
  },
);

test.for([1, 2, 3])("P2 the frames of each type are a function of the two states (seed %i)", async (seed) => {
  const transcript = async () => {
    const { server, client } = await history(seed);
    const { tap } = await sync(client, server);
    const byType = [tap.frames.up, tap.frames.down].map((frames) =>
      frames.toSorted((a, b) => a.type.localeCompare(b.type)),
    );
    return byType.map((frames) => frames.map((frame) => `${frame.type} ${digest(encodeFrame(frame))}`));
  };
  expect(await transcript()).toEqual(await transcript());
});

test.for(["up", "down"] as const)(
  "P3 a cut after any frame going %s leaves valid logs, and a rerun converges",
  async (way) => {
    const original = await pair();
    for (const [side, replica] of Object.entries(original)) {
      await write(replica, "shared.md", `From the ${side}\n`);
      await attach(replica, `${side}.bin`, 300 * KIB);
      await write(replica, `${side}.md`, `${side} `.repeat(30_000));
    }
    const expected = await expectedAfter(original.server, original.client);
    let cuts = 0;
    for (let isCut = true; isCut; cuts++) {
      const [client, server] = [await copyOf(original.client), await copyOf(original.server)];
      isCut = false;
      const tap = new Tap((_, going, index) =>
        going === way && index >= cuts ? ((isCut = true), "cut") : undefined,
      );
      const { outcome } = await attempt(client, server, { tap });
      if (outcome) expect(await stateOf(server)).toEqual(expected);
      for (const replica of [client, server]) {
        const replayed = await deliver(replica, await newReplica());
        expect([replayed.waiting, replayed.rejected]).toEqual([[], []]);
      }
      await sync(client, server);
      expect([await stateOf(client), await stateOf(server)]).toEqual([expected, expected]);
    }
    expect(cuts).toBeGreaterThan(15);
  },
);

test("a clone that is cut at 90% goes on from there", async () => {
  const server = await newVault();
  const body = "word ".repeat(30_000);
  for (let page = 0; page < 40; page++) await write(server, `${page}.md`, body);
  const client = await newReplica();
  let passed = 0;
  const tap = new Tap((frame, way) =>
    way === "down" && frame.type === "ops" && ++passed > 36 ? "cut" : undefined,
  );
  expect((await attempt(client, server, { tap })).error).toMatchObject({ code: "io" });
  expect((await sync(client, server)).received.records).toBe(4);
  expect(await stateOf(client)).toEqual(await stateOf(server));
});

test("an empty replica takes the vault of its first push, and then refuses any other before a write", async () => {
  const [bare, first, second] = [await newReplica(), await newVault(), await newVault()];
  await sync(first, bare);
  expect(bare.vault).toBe(first.vault);
  const before = await Promise.all([bare, second].map(rowsOf));
  const { error, serverError } = await attempt(second, bare);
  expect([error.code, serverError.code]).toEqual(["wrong-vault", "wrong-vault"]);
  expect(await Promise.all([bare, second].map(rowsOf))).toEqual(before);
});

test("an empty replica that expects one vault takes no other, whatever the greeting claimed", async () => {
  const [client, wanted, other] = [await newReplica(), await newVault(), await newVault()];
  const tap = new Tap((frame) => (frame.type === "hello" ? { ...frame, vault: wanted.vault } : undefined));
  await attempt(client, other, { tap, options: { vault: wanted.vault } });
  expect(client.vault).toBeUndefined();
  const honest = new Tap((frame, way) =>
    frame.type === "hello" ? { ...frame, vault: way === "up" ? undefined : wanted.vault } : undefined,
  );
  const { declined } = await sync(client, other, { tap: honest, options: { vault: wanted.vault } });
  expect(declined.map(({ reason }) => reason)).toEqual(["wrong-vault"]);
});

test("a sender keeps within the limits that the peer announced", async () => {
  const { server, client } = await pair();
  for (const name of "abcde") await write(client, `${name}.md`, name);
  await attach(client, "a.bin", 100 * KIB);
  const { tap } = await sync(client, server, {
    policy: { limits: { frame: 256 * KIB + 64, chunk: 16 * KIB, ops: 2 } },
  });
  expect(tap.of("up", "ops").map(({ records }) => records.length)).toEqual([2, 2, 2]);
  expect(tap.of("up", "chunk")).toHaveLength(7);
  expect(await stateOf(server)).toEqual(await stateOf(client));
});

test("what a server's hooks author reaches the client in the same sync", async () => {
  const { server, client } = await pair();
  await write(client, "a.md", "A\n");
  const greet = async ({ notes }) => void (await write(server, "greeted.md", notes.name));
  const stored = async (records) => void (await write(server, "stored.md", String(records.length)));
  const { peer } = await sync(client, server, {
    policy: { greet, stored, notes: { "successor vault": "x y\nz" } },
    options: { notes: { name: "Zoë" } },
  });
  expect([await read(client, "greeted.md"), await read(client, "stored.md")]).toEqual(["Zoë", "1"]);
  expect(peer.notes).toEqual({ "successor vault": "x y\nz" });
});

test("a sync with nothing new moves under 5 KB with 10 writers, and reads no record", async () => {
  const server = await newVault();
  const members = [];
  while (members.length < 9) members.push(await newMember(server));
  for (const member of members)
    for (let page = 0; page < 5; page++) await write(member, `${member.writer}/${page}.md`, "Text\n");
  await exchange(server, ...members);
  const keys: string[] = [];
  for (const { ports } of [server, members[0]]) {
    const plain = ports.store.read.bind(ports.store);
    ports.store.read = (body) =>
      plain((snapshot) =>
        body({
          version: snapshot.version,
          get: (key) => (keys.push(key), snapshot.get(key)),
          range: (range) => (keys.push(range.from), snapshot.range(range)),
        }),
      );
  }
  const { tap } = await sync(members[0], server);
  expect(server.log.heads.size).toBe(10);
  expect(tap.bytes.up + tap.bytes.down).toBeLessThan(4000);
  expect(keys).toEqual(["awaited/", "awaited/"]);
});

test.for([
  ["nothing new", 1, async () => {}],
  ["a pull", 1, ({ server }) => write(server, "a.md", "A\n")],
  [
    "a pull and a push",
    2,
    ({ server, client }) => Promise.all([write(server, "a.md", "A\n"), write(client, "b.md", "B\n")]),
  ],
] as const)("%s takes %i round trips at most", async ([, trips, prepare]) => {
  const replicas = await pair();
  await prepare(replicas);
  // Each trip delivers only what was sent before it began, so a sync that needed another would never end.
  const tap = new Tap().hold("up", "down");
  const served = serve(replicas.server, tap.server).catch(() => undefined);
  const running = syncOnce(replicas.client, tap.client);
  for (const [asked, answered] of (
    [
      ["have", "ops"],
      ["ops", "committed"],
    ] as const
  ).slice(0, trips)) {
    await tap.until(() => tap.types("up").includes(asked));
    tap.deliver("up");
    await tap.until(() => tap.types("down").includes(answered));
    tap.deliver("down");
  }
  tap.release("up");
  await Promise.all([running, served]);
  expect(await recordsOf(replicas.client)).toEqual(await recordsOf(replicas.server));
});

test("a sender stops at its credit while the receiver's disk stalls, and goes on after", async () => {
  const { server, client } = await pair();
  const attachment = await client.attach([noise(24 * MIB)]);
  await client.change((draft) => draft.create({ path: "big.bin", attachment }));
  const { blobs } = server.ports;
  const open = blobs.write.bind(blobs);
  let resume = () => {};
  const stalled = new Promise<void>((resolve) => (resume = resolve));
  blobs.write = async (id) => (await stalled, open(id));
  const tap = new Tap();
  const running = sync(client, server, { tap });
  await tap.until(() => tap.chunkBytes("up") > 15.5 * MIB);
  // Another attachment's worth of hashing, which is time enough for a sender that does not stop.
  await crypto.subtle.digest("SHA-256", new Uint8Array(24 * MIB));
  expect(tap.chunkBytes("up")).toBeLessThan(16 * MIB);
  resume();
  expect((await running).sent.blobs).toBe(1);
});
