import { expect, test } from "vitest";
import { toUtf8 } from "../bytes.ts";
import { standingOf } from "../governance/governance.ts";
import { cipherOf } from "../log/cipher.ts";
import { vaultName } from "../people/found.ts";
import { listPeople } from "../people/members.ts";
import { removeMember, request, setPolicy } from "../people/requests.ts";
import { paths, team } from "../people/testing/team.ts";
import type { Replica } from "../replica.ts";
import { deliver, newReplica, pageAt, read, write } from "../testing/replicas.ts";
import { carryAcross, latestAfter } from "./carry.ts";
import { makeSuccessor } from "./compact.ts";

const beside = ({ ports: { signer, blobs, cipher } }: Replica) => newReplica({ signer, blobs, cipher });
const remove = async (replica, path) => {
  const page = await pageAt(replica, path);
  await replica.change((draft) => draft.delete(page));
  return page.id;
};

async function compact(old: Replica, options?) {
  const next = await beside(old);
  const compacted = await makeSuccessor(old, next, options);
  await request(old, compacted.seal);
  return { next, ...compacted };
}

test.each([
  ["plain", undefined],
  ["encrypted", await cipherOf(new Uint8Array(32))],
])("I11 (%s): a successor has every page's id and bytes, its people, and no history", async (_, cipher) => {
  const { hub, sync, join } = await team({ cipher });
  const [agent, gone] = [
    await join("agent", { kind: "agent", namespaces: ["notes"], rate: 9 }),
    await join("gone"),
  ];
  const admin = await join("admin", { role: "admin" });
  await removeMember(hub, gone.writer);
  await write(hub, "concept.md", "\ufeff---\r\n# why\r\ntype: 'Idea'\r\ntags: [b,  a]\r\n---\r\nFirst.\r\n");
  for (const text of ["Old.\n", "A plain note.\n"]) await write(hub, "notes/plain.md", text);
  await write(hub, "doomed.md", "Shed this.\n");
  const deleted = await remove(hub, "doomed.md");
  await write(hub, "doomed.md", "Its place is taken.\n");
  const attachment = await hub.attach([toUtf8("bytes")]);
  await hub.change((draft) => draft.create({ path: "a.bin", attachment }));
  await sync(admin);

  const { next, pages } = await compact(admin);
  await sync(admin);
  const contents = async ({ pages }) =>
    (await pages.getMany((await pages.list()).map(({ id }) => id))).map(
      ({ version, tips, changed, ...kept }) => kept,
    );
  const people = async (replica) =>
    (await listPeople(replica)).members
      .filter(({ removed }) => !removed)
      .map(({ devices, ...member }) => [member, devices.map(({ writer, keeper }) => [writer, keeper])]);
  expect(pages).toBe(4);
  expect(await contents(next)).toEqual(await contents(admin));
  expect(await people(next)).toEqual(await people(admin));
  expect(await vaultName(next)).toBe("Secret plans");
  expect(next.governance).toMatchObject({
    keeper: hub.writer,
    predecessor: { vault: hub.vault, generation: 2 },
  });
  expect(standingOf(next.governance, gone.writer, 0).verdict).toBe("revoked");
  expect(await next.pages.trash()).toMatchObject([{ id: deleted, body: "" }]);
  expect(await next.pages.history((await pageAt(next, "notes/plain.md")).id)).toHaveLength(1);
  await sync(agent);
  await expect(write(agent, "notes/late.md", "Late.\n")).rejects.toMatchObject({ code: "sealed" });
});

test("compaction refuses a writer, a pending review, and conflicts unless it is forced", async () => {
  const { hub, sync, join } = await team();
  await write(hub, "page.md", "One.\n");
  const writer = await join("writer");
  await expect(compact(writer)).rejects.toMatchObject({ code: "forbidden" });
  for (const [replica, word] of [
    [hub, "Two"],
    [writer, "Three"],
  ]) {
    await write(replica, "page.md", `${word}.\n`);
    await write(replica, "today.md", `${word}.\n`);
  }
  await sync(writer);
  await expect(compact(hub)).rejects.toThrow("open conflicts");
  await setPolicy(hub, writer.writer, { review: true });
  await write(writer, "proposal.md", "Pending.\n");
  await sync(writer);
  await expect(compact(hub, { force: true })).rejects.toThrow("wait for review");

  const { proposed, by } = (await hub.pages.flags()).find(({ kind }) => kind === "proposal");
  await hub.change((draft) => draft.dismiss(proposed.id, by));
  const { next, copies } = await compact(hub, { force: true });
  const texts = await Promise.all((await paths(next)).map((path) => read(next, path)));
  expect(texts.sort()).toEqual(["Three.\n", "Three.\n", "Two.\n", "Two.\n"]);
  for (const { from, to } of copies) {
    const [{ note }] = await next.pages.history((await pageAt(next, to)).id);
    expect(note).toBe(`Generation 2: keeps a conflict of ${from}`);
  }
  expect(copies.map(({ to }) => to).sort()).toEqual(
    (await paths(next)).filter((path) => path.includes("conflict")),
  );
});

test("the keeper declines a seal that would leave out what it has acknowledged", async () => {
  const { hub, sync, join } = await team();
  const [writer, admin] = [await join("writer"), await join("admin", { role: "admin" })];
  await write(writer, "meanwhile.md", "Acknowledged.\n");
  await sync(writer);
  await compact(admin);
  await sync(admin);
  expect(admin.governance).toMatchObject({ requests: [] });
  expect([admin.governance.sealed, await paths(hub)]).toEqual([undefined, ["meanwhile.md"]]);
});

test("a device that slept through a compaction merges its changes into the successor, once", async () => {
  const { hub, sync, join } = await team();
  for (const path of ["edited", "contested", "moved", "deleted", "revived"]) {
    await write(hub, `${path}.md`, "---\ntype: Note\n---\nOne.\n\nTwo.\n\nThree.\n");
  }
  const late = await join("late");
  await write(late, "edited.md", "---\ntype: Note\ntags: [late]\n---\nOne, late.\n\nTwo.\n\nThree.\n");
  await write(late, "contested.md", "---\ntype: Note\n---\nMine.\n\nTwo.\n\nThree.\n");
  await write(late, "revived.md", "---\ntype: Note\n---\nStill wanted.\n");
  await write(late, "created.md", "Late.\n");
  await late.change(async (draft) => draft.move((await draft.at("moved.md")).id, "elsewhere.md"));
  await remove(late, "deleted.md");

  await write(hub, "edited.md", "---\ntype: Note\n---\nOne.\n\nTwo, before.\n\nThree.\n");
  await write(hub, "contested.md", "---\ntype: Note\n---\nOurs.\n\nTwo.\n\nThree.\n");
  const revived = await remove(hub, "revived.md");
  const { next } = await compact(hub);
  await write(next, "edited.md", "---\ntype: Idea\n---\nOne.\n\nTwo, before.\n\nThree, after.\n");

  await sync(late);
  const lateNext = await beside(late);
  const carry = () =>
    latestAfter(
      late,
      (_sealed, _vault, body) => body(lateNext),
      (latest) => carryAcross(late, latest),
    );
  expect(await carry()).toBeUndefined();
  await deliver(next, lateNext);
  expect((await carry()).carried).toHaveLength(6);
  await carry();
  await deliver(lateNext, next);

  expect(await paths(next)).toEqual(["contested.md", "created.md", "edited.md", "elsewhere.md"]);
  expect(await read(next, "edited.md")).toBe(
    "---\ntype: Idea\ntags: [late]\n---\nOne, late.\n\nTwo, before.\n\nThree, after.\n",
  );
  const { body, conflicts } = await pageAt(next, "contested.md");
  expect([body, ...conflicts.map((side) => side.body)].map((text) => text.slice(0, 5)).sort()).toEqual([
    "Mine.",
    "Ours.",
  ]);
  const waiting = (await next.pages.flags()).find(({ kind }) => kind === "edited-after-delete");
  expect(waiting.page).toMatchObject({ id: revived, body: "Still wanted.\n" });
});

test.each(["before", "after"])(
  "I4: a late field, move or deletion that sorts %s an unseen change is flagged in the successor",
  async (order) => {
    const { hub, sync, join } = await team();
    const titled = (title) => `---\ntitle: ${title}\ntype: Note\n---\nText.\n`;
    for (const path of ["field.md", "moved.md", "deleted.md"]) await write(hub, path, titled("Old"));
    const late = await join("late");
    for (let step = 0; step < 5; step++) await write(order === "before" ? hub : late, "busy.md", `${step}\n`);
    for (const [replica, name] of [
      [hub, "theirs"],
      [late, "mine"],
    ]) {
      await write(replica, "field.md", titled(name));
      await replica.change(async (draft) => draft.move((await draft.at("moved.md")).id, `${name}.md`));
    }
    await write(hub, "deleted.md", titled("Unseen"));
    await remove(late, "deleted.md");
    const { next } = await compact(hub);
    await sync(late);
    const arrived = await beside(late);
    await deliver(next, arrived);
    await carryAcross(late, arrived);
    await carryAcross(late, arrived);

    const flags = (await arrived.pages.flags()).map(({ kind, page, lost }) => [page.path, kind, lost]);
    expect(flags.sort()).toEqual([
      ["deleted.md", "edited-after-delete", undefined],
      ["field.md", "clobber", "title: theirs\n"],
      ["mine.md", "clobber", "theirs.md"],
    ]);
    expect(await read(arrived, "field.md")).toBe(titled("mine"));
  },
);

test("a file whose bytes never reached the hub follows its device into the successor", async () => {
  const { hub, join } = await team();
  const device = await join("device");
  const attachment = await device.attach([toUtf8("The only copy.")]);
  await device.change((draft) => draft.create({ path: "a.bin", attachment }));
  await hub.receive([await device.log.get(device.log.frontier[0])]);
  const { next } = await compact(hub);
  await deliver(hub, device);

  const moved = await newReplica({ signer: device.ports.signer });
  await deliver(next, moved);
  expect(await moved.log.lackingBlobs()).toEqual([attachment.blob]);
  await latestAfter(
    device,
    (_sealed, _vault, body) => body(moved),
    async () => undefined,
  );
  expect(await moved.ports.blobs.size(attachment.blob)).toBe(attachment.size);
});
