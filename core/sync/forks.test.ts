import { expect, test } from "vitest";
import { deliver, newMember, read, write } from "../testing/replicas.ts";
import { Dice } from "../testing/simulation/dice.ts";
import { forksOnRecord, yieldForks } from "./forks.ts";
import { arrival, linked } from "./testing/links.ts";
import { attempt, sync, Tap, without } from "./testing/tap.ts";
import { copyOf, pair, recordsOf, stateOf } from "./testing/vaults.ts";
import { readWarnings } from "./warnings.ts";

const pathsOf = async (replica) => (await replica.pages.list()).map(({ path }) => path);

/** A member and its copy have each written since they parted, and the server has the member's. */
async function diverged() {
  const { server, client } = await pair();
  for (let edit = 0; edit < 9; edit++) await write(client, "shared.md", `Edit ${edit}\n`);
  const copy = await copyOf(client);
  const shared = client.log.heads.get(client.writer).counter;
  await write(client, "original.md", "Original\n");
  await write(copy, "copy.md", "Copy\n");
  await sync(client, server);
  return { server, client, copy, shared };
}

test("P27 P10 a copy that diverged is stopped, keeps the proof, and appends nothing on either side", async () => {
  const { server, copy, shared } = await diverged();
  await write(server, "news.md", "News\n");
  const before = await Promise.all([server, copy].map(stateOf));
  for (let round = 0; round < 2; round++) {
    const { error, serverError } = await attempt(copy, server);
    expect(error).toMatchObject({
      code: "duplicate-replica",
      message: expect.stringContaining("reid --rescue"),
    });
    expect(serverError).toMatchObject({ code: "duplicate-replica", remote: true });
  }
  expect(await Promise.all([server, copy].map(stateOf))).toEqual(before);
  expect((await readWarnings(copy)).map(({ kind, subject, peer }) => [kind, subject, peer]).sort()).toEqual([
    ["duplicate-replica", `${shared}@${copy.writer}`, server.writer],
    ["equivocation", `${shared + 1}@${copy.writer}`, server.writer],
  ]);
});

test("P27 with a peer that has no sums, a rival of the same length goes unseen", async () => {
  const { server, copy } = await diverged();
  const tap = without("digest");
  await sync(copy, server, { tap });
  expect([...tap.types("up"), ...tap.types("down")]).not.toContain("sums");
});

test("P27 a server that disputes a history and cannot show another makes nobody give anything up", async () => {
  const { server, client, copy } = await diverged();
  const lying = new Tap((frame, way) =>
    way === "down" && frame.type === "sums"
      ? { ...frame, sums: frame.sums.map((sum) => ({ ...sum, chain: "0".repeat(64) })) }
      : undefined,
  );
  const forging = new Tap((frame) => {
    if (frame.type !== "ops" || frame.end !== "answer") return undefined;
    return {
      ...frame,
      records: frame.records.map(({ bytes }) => ({ bytes: bytes.with(-1, bytes.at(-1) ^ 1) })),
    };
  });
  expect((await attempt(client, server, { tap: lying })).error.code).toBe("protocol");
  expect((await attempt(copy, server, { tap: forging })).error.code).toBe("protocol");
  expect([await readWarnings(client), await readWarnings(copy)]).toEqual([[], []]);
});

test("P27 under random schedules, copies never diverge unseen and honest histories never seem to", async () => {
  const seen = { forks: 0, clean: 0 };
  for (let seed = 1; seed <= 25; seed++) {
    const dice = new Dice(seed);
    const { server, client } = await pair();
    const replicas = [
      client,
      await newMember(server),
      seed % 5 === 0 ? await newMember(server) : await copyOf(client),
    ];
    for (let step = 0; step < 14; step++) {
      const replica = dice.pick(replicas);
      if (!dice.oneIn(3)) {
        await write(replica, `${step}.md`, "Text\n");
        continue;
      }
      const [ours, theirs] = await Promise.all(
        [replica, server].map(async (each) =>
          (await recordsOf(each)).filter(({ writer }) => writer === client.writer),
        ),
      );
      const parting = ours.findIndex(
        (record, index) => theirs[index] && String(theirs[index].bytes) !== String(record.bytes),
      );
      const { error } = await attempt(replica, server);
      expect(error?.code).toBe(parting < 0 ? undefined : "duplicate-replica");
      if (error)
        expect(await forksOnRecord(replica)).toEqual([
          { writer: client.writer, counter: ours[parting - 1]?.counter ?? 0 },
        ]);
      else expect(await stateOf(replica)).toEqual(await stateOf(server));
      seen[error ? "forks" : "clean"]++;
    }
  }
  expect(Math.min(seen.forks, seen.clean)).toBeGreaterThan(5);
});

test("P10 after yielding, the copy's changes follow the server's branch and sync works", async () => {
  const { server, copy } = await diverged();
  await attempt(copy, server);
  await yieldForks(copy);
  await sync(copy, server, { options: { pulled: async () => void (await copy.reauthor()) } });
  expect(await pathsOf(server)).toEqual(["copy.md", "original.md", "shared.md"]);
  expect(await forksOnRecord(copy)).toEqual([]);
});

test("S4 a device restored from a backup takes back its own records, and reuses no seq", async () => {
  const { server, client } = await pair();
  const backup = await copyOf(client);
  await write(client, "later.md", "Later\n");
  await sync(client, server);
  await sync(backup, server);
  await write(backup, "after.md", "After\n");
  expect((await sync(backup, server)).rejected).toEqual([]);
  expect(
    (await recordsOf(server)).filter(({ writer }) => writer === client.writer).map(({ seq }) => seq),
  ).toEqual([0, 1]);
});

test("S4 a restored device that wrote before it synced heals by itself, and loses nothing", async () => {
  const { server, copy } = await diverged();
  await linked(copy, server, { heal: true }).reaches("synced");
  expect(await pathsOf(server)).toEqual(["copy.md", "original.md", "shared.md"]);
  expect(await stateOf(copy)).toEqual(await stateOf(server));
});

test("a link that may not heal shows the fork as its problem", async () => {
  const { server, copy } = await diverged();
  expect((await linked(copy, server).reaches("problem")).problem.code).toBe("duplicate-replica");
  expect(await read(copy, "copy.md")).toBe("Copy\n");
});

test("S4 a restored hub is refilled by its devices", async () => {
  const { server, client } = await pair();
  const backup = await copyOf(server);
  await write(server, "hub.md", "Hub\n");
  await write(client, "device.md", "Device\n");
  await sync(client, server);
  await sync(client, backup);
  expect(await stateOf(backup)).toEqual(await stateOf(server));
});

test("S4 a restored hub that wrote before it was refilled loses nothing that a device holds", async () => {
  const { server, client } = await pair();
  const backup = await copyOf(server);
  await write(server, "lost-branch.md", "Hub\n");
  await deliver(server, client);
  await write(client, "device.md", "Device\n");
  await write(backup, "restored.md", "Restored\n");
  await linked(client, backup, { heal: true }).reaches("synced");
  expect(await pathsOf(backup)).toEqual(["device.md", "lost-branch.md", "restored.md"]);
  expect(await stateOf(client)).toEqual(await stateOf(backup));
});

test("twins that are both live and write at once heal, and keep both changes", async () => {
  const { server, client } = await pair();
  const twins = [client, await copyOf(client)];
  const links = twins.map((twin) => linked(twin, server, { heal: true }));
  await Promise.all(links.map(({ reaches }) => reaches("synced")));
  for (const { taps } of links) taps[0].hold("up");
  await Promise.all(twins.map((twin, index) => write(twin, `${index}.md`, "Text\n")));
  for (const { taps } of links) taps[0].release("up");
  await Promise.all(links.map(({ reaches }) => reaches("synced")));
  expect(await pathsOf(server)).toEqual(["0.md", "1.md"]);
  await Promise.all(twins.map((twin) => arrival(twin, server)));
});
