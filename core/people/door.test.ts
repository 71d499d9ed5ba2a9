import { expect, onTestFinished, test, vi } from "vitest";
import { HOLD_LIMIT, memberOf } from "../governance/governance.ts";
import { cipherOf } from "../log/cipher.ts";
import { Link } from "../sync/link.ts";
import { deliver, newReplica, newVault, read, write } from "../testing/replicas.ts";
import { vaultName } from "./found.ts";
import { createInvite, withdrawInvite } from "./invites.ts";
import { answerRequests, handOver } from "./keeper.ts";
import { listPeople } from "./members.ts";
import { removeDevice, removeMember, renameMember, setPolicy } from "./requests.ts";
import { behindDoor, HUB, paths, team } from "./testing/team.ts";

const [badInvite, forbidden] = [{ code: "bad-invite" }, { code: "forbidden" }];

function fakeTime() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("a stranger gets nothing and leaves no trace", async () => {
  const { hub, sync, invite } = await team();
  await invite();
  const [stranger, { frontier }] = [await newReplica(), hub.log];
  await expect(sync(stranger)).rejects.toMatchObject(forbidden);
  await expect(sync(stranger, { invite: "A".repeat(22) })).rejects.toMatchObject(badInvite);
  await expect(sync(stranger, { invite: hub.governance.invites[0].id })).rejects.toMatchObject(badInvite);
  expect(stranger.vault).toBeUndefined();
  expect(hub.log.frontier).toEqual(frontier);
});

test("an invite admits one key, which may retry, even when two race for it", async () => {
  const { hub, sync, invite } = await team();
  const visit = { invite: await invite({ role: "reader" }), name: " A\n\u202eguest\u001b " };
  const devices = [await newReplica(), await newReplica()];
  const [first, second] = await Promise.allSettled(devices.map((device) => sync(device, visit)));
  expect(first.status).toBe("fulfilled");
  expect(second.reason).toMatchObject(badInvite);
  await sync(devices[0], visit);
  expect(memberOf(hub.governance, devices[0].writer)).toMatchObject({ name: "A guest", role: "reader" });
});

test("an invite is void once it expires, is withdrawn, or its issuer is removed or demoted", async () => {
  fakeTime();
  const { hub, sync, invite, join } = await team();
  const [removed, demoted] = [await join("a", { role: "admin" }), await join("b", { role: "admin" })];
  const secrets = [
    await invite({ hours: 1 }),
    await invite({}, removed),
    await invite({}, demoted),
    await invite(),
  ];
  await withdrawInvite(hub, hub.governance.invites.at(-1).id);
  await Promise.all([sync(removed), sync(demoted)]);
  expect(hub.governance.invites).toHaveLength(3);
  await removeMember(hub, removed.writer);
  await setPolicy(hub, demoted.writer, { role: "writer" });
  vi.advanceTimersByTime(3_600_000);
  for (const secret of secrets) {
    await expect(sync(await newReplica(), { invite: secret })).rejects.toMatchObject(badInvite);
  }
});

test("a member's second device shares its name and terms, and only an admin invites others", async () => {
  const { hub, sync, invite, join } = await team();
  const laptop = await join("editor", { review: true });
  await expect(createInvite(laptop, { hub: HUB })).rejects.toMatchObject(forbidden);
  await expect(createInvite(laptop, { hub: HUB, member: hub.writer })).rejects.toMatchObject(forbidden);
  const [phone, secret] = [await newReplica(), await invite({ member: "self" }, laptop)];
  await renameMember(laptop, "chief editor");
  await sync(laptop);
  await sync(phone, { invite: secret, name: "somebody else" });
  await write(phone, "idea.md", "From the phone.\n");
  await sync(phone);
  expect(await paths(hub)).toEqual([]);
  expect(memberOf(hub.governance, phone.writer)).toMatchObject({
    name: "chief editor",
    keys: [laptop.writer, phone.writer],
  });

  await removeDevice(phone, laptop.writer);
  await sync(phone);
  await expect(sync(laptop)).rejects.toMatchObject(forbidden);
  await expect(removeDevice(phone, hub.writer)).rejects.toMatchObject(forbidden);
});

test("nobody takes another member's name", async () => {
  const { hub, sync, join } = await team();
  const guest = await join("OWNER");
  expect(memberOf(hub.governance, guest.writer).name).toBe(`OWNER (${guest.writer.slice(0, 4)})`);
  await expect(renameMember(guest, "Owner")).rejects.toMatchObject({ code: "exists" });
  await guest.govern(() => [
    { op: "request", change: { kind: "rename", member: guest.writer, name: "owner" }, seen: [] },
  ]);
  await sync(guest);
  expect(hub.governance.members.filter(({ name }) => name === "owner")).toHaveLength(1);
});

test("nobody captures an invite by issuing another under its id", async () => {
  const { hub, sync, invite, join } = await team();
  const member = await join("member");
  const secret = await invite({ name: "newcomer" });
  const [{ id, expires }] = hub.governance.invites;
  await member.govern(() => [{ op: "invite", id, expires, for: { member: member.writer } }]);
  await sync(member);
  const guest = await newReplica();
  await sync(guest, { invite: secret });
  expect(memberOf(hub.governance, guest.writer).name).toBe("newcomer");
});

test("a removal asked for on another device ends the removed writer's live connection", async () => {
  const { hub, connect, sync, invite, join } = await team();
  const [writer, admin] = [await join("writer"), await join("admin", { role: "admin" })];
  const link = new Link(writer, { connect: () => connect(writer) });
  onTestFinished(() => link.close());
  await vi.waitUntil(() => link.status.state === "synced");
  await removeMember(admin, writer.writer);
  await sync(admin);
  await vi.waitUntil(() => link.status.state === "problem");
  expect(link.status.problem.message).toContain("removed");
  await write(hub, "after.md", "Private.\n");
  await expect(sync(writer, { invite: await invite() })).rejects.toMatchObject(forbidden);
  expect(await paths(writer)).toEqual([]);
});

test("a reader reads, and can store only a little of its own and nothing of invented keys", async () => {
  const { hub, sync, join } = await team();
  await write(hub, "page.md", "Text.\n");
  const [reader, invented] = [await join("reader", { role: "reader" }), await newReplica()];
  expect(await read(reader, "page.md")).toBe("Text.\n");
  await expect(write(reader, "page.md", "Mine.\n")).rejects.toMatchObject(forbidden);

  await reader.govern(() => Array.from({ length: HOLD_LIMIT + 3 }, () => ({ op: "format", format: 2 })));
  await deliver(reader, invented);
  await write(invented, "junk.md", "Junk.\n");
  await deliver(invented, reader);
  expect((await sync(reader)).rejected.map(({ reason }) => reason)).toEqual(Array(4).fill("forbidden"));
  expect(hub.log.heads.get(reader.writer).seq).toBe(HOLD_LIMIT);
  expect(hub.log.heads.has(invented.writer)).toBe(false);

  // What a writer has built on must be stored, or its own records could not be.
  const writer = await join("writer");
  await deliver(reader, writer);
  await write(writer, "page.md", "Edited.\n");
  expect((await sync(writer)).rejected).toEqual([]);
  expect([await paths(hub), await read(hub, "page.md"), hub.governance.format]).toEqual([
    ["page.md"],
    "Edited.\n",
    1,
  ]);
});

test("a rate ceiling delays a member's records, and nobody else's", async () => {
  fakeTime();
  const { hub, sync, join } = await team();
  const [agent, person] = [await join("agent", { rate: 6 }), await join("person")];
  for (let page = 0; page < 8; page++) await write(agent, `${page}.md`, "Text.\n");
  const held = (count) =>
    new Promise((done) => hub.subscribe(() => hub.log.heads.get(agent.writer)?.seq === count && done()));
  const [burst, seventh] = [held(6), held(7)];
  const syncing = sync(agent);
  await burst;
  await write(person, "prompt.md", "At once.\n");
  await sync(person);
  await vi.advanceTimersByTimeAsync(9000);
  expect(await paths(hub)).toHaveLength(7);
  await vi.advanceTimersByTimeAsync(1000);
  await seventh;
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await syncing).rejected).toEqual([]);
  expect(await paths(hub)).toHaveLength(9);
});

test("an encrypted vault put on a hub is governed there without its key", async () => {
  const cipher = await cipherOf(new Uint8Array(32).fill(7));
  const { hub: founder } = await team({ cipher });
  const { hub, sync, invite } = behindDoor(await newReplica(), founder.vault);
  await write(founder, "drafts/plan.md", "Text.\n");
  await handOver(founder, hub.writer, "hub");
  const secret = await invite({ namespaces: ["drafts"] }, founder);
  await expect(sync(founder)).rejects.toMatchObject(forbidden);
  await expect(sync(await newVault(), { sponsored: true })).rejects.toMatchObject({ code: "wrong-vault" });
  await sync(founder, { sponsored: true });

  const guest = await newReplica({ cipher });
  await sync(guest, { invite: secret, name: "guest" });
  const seenBy = async (replica) => [
    await vaultName(replica),
    await paths(replica),
    (await listPeople(replica)).members[0].namespaces,
  ];
  expect(await seenBy(guest)).toEqual(["Secret plans", ["drafts/plan.md"], ["drafts"]]);
  expect(await seenBy(hub)).toEqual(["Encrypted vault", [], ["(encrypted)"]]);
});

test("an admin who serves the app beside the real hub honours its own invites through the keeper", async () => {
  const { hub, sync, join } = await team();
  const laptop = behindDoor(await join("admin", { role: "admin" }));
  const secret = await laptop.invite({ member: "self" });
  const browser = await newReplica();
  await laptop.sync(browser, { invite: secret });
  await expect(laptop.sync(await newReplica(), { invite: secret })).rejects.toMatchObject(badInvite);
  await write(browser, "page.md", "Text.\n");
  await laptop.sync(browser);
  await sync(laptop.hub);
  await answerRequests(hub);
  expect(await paths(hub)).toEqual(["page.md"]);
});
