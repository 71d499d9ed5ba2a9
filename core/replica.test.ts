import { expect, test, vi } from "vitest";
import { concat } from "./bytes.ts";
import { cipherOf } from "./log/cipher.ts";
import { decodeRecord, MAX_RECORD_BYTES } from "./log/record.ts";
import { parseFile } from "./okf/file.ts";
import { Replica } from "./replica.ts";
import { deliver, exchange, newMember, newReplica, newVault, read, write } from "./testing/replicas.ts";

async function recordsOf(replica) {
  const records = [];
  for await (const record of replica.log.since(new Map())) records.push(record);
  return records;
}

test("records that come early wait, and name what they need", async () => {
  const vault = await newVault();
  await write(vault, "a.md", "text");
  const [first, second] = await recordsOf(vault);
  const bare = await newReplica();
  expect(await bare.receive([second])).toMatchObject({ stored: [], waiting: [second], needs: [first.id] });
  expect((await bare.receive([second, first, first])).stored).toEqual([first, second]);
  expect(bare.vault).toBe(vault.vault);
});

test("a changed byte anywhere in a run keeps that record and all after it out", async () => {
  const vault = await newVault();
  for (const text of ["one", "two", "three"]) await write(vault, `${text}.md`, text);
  const records = await recordsOf(vault);
  const { bytes } = records[2];
  const forged = decodeRecord(concat([bytes.subarray(0, -65), Uint8Array.of(0x21), bytes.subarray(-64)]));
  const bare = await newReplica();
  const receipt = await bare.receive(records.with(2, forged));
  expect(receipt.rejected[0]).toEqual({ id: forged.id, reason: "bad-signature" });
  expect((await bare.pages.list()).map(({ path }) => path)).toEqual(["one.md"]);
});

test("another vault's records are refused", async () => {
  const [one, two] = [await newVault(), await newVault()];
  expect((await deliver(one, two)).rejected).toMatchObject([{ reason: "wrong-vault" }]);
});

test("two processes on one store never fork their writer's chain, and hear of each other", async () => {
  const one = await newVault();
  const two = await Replica.open(one.ports);
  const heard = new Set();
  two.subscribe(({ pages }) => pages.forEach((id) => heard.add(id)));
  const ids = await Promise.all([..."abcdef"].map((name, n) => write([one, two][n % 2], `${name}.md`, name)));
  await vi.waitFor(() => expect(heard).toEqual(new Set(ids)));
  await one.refresh();
  expect((await deliver(one, await newReplica())).stored).toHaveLength(7);
});

test("offers that overlap share one commit", async () => {
  const vault = await newVault();
  const members = [await newMember(vault), await newMember(vault), await newMember(vault)];
  for (const member of members) await write(member, `${member.writer}.md`, "text");
  const offers = await Promise.all(members.map(async (member) => (await recordsOf(member)).slice(-1)));
  const commit = vi.spyOn(vault.ports.store, "commit");
  const receipts = await Promise.all(offers.map((records) => vault.receive(records)));
  expect(receipts.map(({ stored }) => stored)).toEqual(offers);
  expect(commit).toHaveBeenCalledTimes(1);
});

test("a commit that fails leaves nothing behind, and the next one works", async () => {
  const vault = await newVault();
  await write(vault, "a.md", "old");
  vi.spyOn(vault.ports.store, "commit").mockRejectedValueOnce(new Error("disk full"));
  await expect(write(vault, "a.md", "lost")).rejects.toThrow("disk full");
  expect(await read(vault, "a.md")).toBe("old");
  await write(vault, "a.md", "new");
  expect(await read(await newMember(vault), "a.md")).toBe("new");
});

test("many changes fill records without spilling them", async () => {
  const vault = await newVault();
  const { content } = parseFile("x".repeat(50_000));
  await vault.changeMany([..."abcdefghi"], (draft, name) => draft.create({ path: `${name}.md`, content }));
  const [, ...records] = await recordsOf(vault);
  expect(records.map(({ count, spilled }) => [count, spilled])).toEqual(Array(3).fill([3, false]));
  expect(records[0].bytes.length).toBeLessThan(MAX_RECORD_BYTES);
});

test("a replica that stored an encrypted vault blind reads it once it has the key", async () => {
  const cipher = await cipherOf(new Uint8Array(32));
  const vault = await newVault({ cipher });
  await write(vault, "secret.md", "text");
  const hub = await newMember(vault, "writer", { cipher: undefined });
  expect(await hub.pages.list()).toEqual([]);
  await expect(write(hub, "a.md", "text")).rejects.toMatchObject({ code: "no-key" });
  const keyed = await Replica.open({ ...hub.ports, cipher });
  expect(await keyed.pages.viewHash()).toBe(await vault.pages.viewHash());
});

test("a fork is healed with the work of both branches, and of those who built on the losing one", async () => {
  const hub = await newVault();
  await write(hub, "a.md", "---\ntags: [a]\n---\none\n\ntwo\n\nthree\n");
  const [device, friend] = [await newMember(hub), await newMember(hub)];
  await write(device, "b.md", "before the backup");
  await exchange(hub, device, friend);
  const forkedAt = device.log.heads.get(device.writer).counter;
  const restored = await newReplica({ signer: device.ports.signer });
  await deliver(hub, restored);

  await write(device, "a.md", "---\ntags: [a]\n---\nONE\n\ntwo\n\nthree\n");
  await deliver(device, hub);
  await write(restored, "a.md", "---\ntags: [a, b]\n---\none\n\nTWO\n\nthree\n");
  await write(restored, "a.md", "---\ntags: [a]\n---\none\n\nTWO\n\nthree\n");
  await deliver(restored, friend);
  await write(friend, "a.md", "---\ntags: [a]\n---\none\n\nTWO\n\nTHREE\n");

  for (const replica of [friend, restored]) {
    await replica.setAside(device.writer, forkedAt);
    await deliver(hub, replica);
    expect(await replica.reauthor()).toBeGreaterThan(0);
    expect((await deliver(replica, hub)).rejected).toEqual([]);
  }
  expect(await read(hub, "a.md")).toBe("---\ntags: [a]\n---\nONE\n\nTWO\n\nTHREE\n");
  expect(await hub.pages.flags()).toEqual([]);
});
