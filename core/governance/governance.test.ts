import fc from "fast-check";
import { expect, test } from "vitest";
import { fromUtf8 } from "../bytes.ts";
import { cipherOf } from "../log/cipher.ts";
import { opKey } from "../log/order.ts";
import { answerRequests, handOver } from "../people/keeper.ts";
import { addWriter, removeDevice, removeMember, setPolicy } from "../people/requests.ts";
import { paths } from "../people/testing/team.ts";
import {
  deliver,
  exchange,
  newMember,
  newReplica,
  newVault,
  read,
  recordsFor,
  write,
} from "../testing/replicas.ts";
import { admissionOp } from "./ops.ts";
import { changedStandings, govern, HOLD_LIMIT, memberOf, requestId, standingOf } from "./governance.ts";

const seqOf = (replica, writer = replica.writer) => replica.log.heads.get(writer)?.seq ?? 0;

test("I10: revoked, confined and unauthorized ops change no page, in any order of arrival", async () => {
  const keeper = await newVault();
  const [removed, confined, reader] = [
    await newMember(keeper),
    await newMember(keeper),
    await newMember(keeper),
  ];
  await write(keeper, "policy.md", "Be kind.\n");
  await exchange(keeper, removed, confined, reader);
  await write(removed, "before.md", "In time.\n");
  await deliver(removed, keeper);
  await removeMember(keeper, removed.writer);
  await setPolicy(keeper, confined.writer, { namespaces: ["drafts"] });
  await setPolicy(keeper, reader.writer, { role: "reader" });

  // None of them has heard, so their ops sort before the decisions that bind them.
  for (const [index, device] of [removed, confined, reader].entries()) {
    await write(device, "policy.md", "Anything goes.\n");
    await write(device, `drafts/${index}.md`, "A draft.\n");
    const { publicKey } = (await newReplica()).ports.signer;
    const seq = seqOf(device) + 1;
    await device.govern(() => [
      admissionOp({ publicKey, name: "friend", role: "admin" }),
      {
        op: "request",
        change: { kind: "policy", member: device.writer, role: "admin", policy: {} },
        seen: [],
      },
      { op: "grant", request: requestId({ writer: device.writer, seq }), held: [[device.writer, 0]] },
      { op: "handover", writer: device.writer, name: "mine" },
      { op: "format", format: 9 },
    ]);
  }
  const governance = keeper.governance;
  await exchange(keeper, removed, confined, reader);
  expect(keeper.governance).toEqual(governance);
  expect(await paths(keeper)).toEqual(["before.md", "drafts/1.md", "policy.md"]);
  expect(await read(keeper, "policy.md")).toBe("Be kind.\n");

  const records = await recordsFor(keeper, await newReplica());
  const outcome = async ({ pages }) => [await pages.viewHash(), await pages.audit()];
  const expected = await outcome(keeper);
  const orders = fc.shuffledSubarray(records, { minLength: records.length });
  const arrives = async (order) => {
    const replica = await newReplica();
    let waiting = [];
    for (const record of order) ({ waiting } = await replica.receive([...waiting, record]));
    expect(await outcome(replica)).toEqual(expected);
  };
  await fc.assert(fc.asyncProperty(orders, arrives), { numRuns: 12 });
});

test("a keeper cannot bind without a request, or bind what the request's author had seen", async () => {
  const keeper = await newVault();
  const [admin, writer] = [await newMember(keeper, "admin"), await newMember(keeper)];
  await write(writer, "seen.md", "Seen.\n");
  await exchange(keeper, admin, writer);
  const request = requestId({ writer: admin.writer, seq: 0 });
  const grant = (held, cited = request) => keeper.govern(() => [{ op: "grant", request: cited, held }]);

  await grant([[writer.writer, 1]], "none");
  expect(await removeMember(admin, writer.writer)).toBe("asked");
  await deliver(admin, keeper);
  await grant([[writer.writer, 0]]);
  await grant([]);
  expect(memberOf(keeper.governance, writer.writer).removed).toBeUndefined();

  await answerRequests(keeper);
  expect([0, 1].map((seq) => standingOf(keeper.governance, writer.writer, seq).verdict)).toEqual([
    "accepted",
    "revoked",
  ]);
});

test("a removed admin's backdated requests and invites lapse", async () => {
  const keeper = await newVault();
  const [writer, admin] = [await newMember(keeper), await newMember(keeper, "admin")];
  for (const text of ["1", "2", "3"]) await write(keeper, "later.md", text);
  await removeMember(keeper, admin.writer);
  const { governance } = keeper;
  await removeMember(admin, writer.writer);
  const guest = { role: "admin", kind: "person", policy: {} };
  await admin.govern(() => [{ op: "invite", id: admin.writer, expires: 2 ** 50, for: guest }]);
  await deliver(admin, keeper);
  await answerRequests(keeper);
  expect(keeper.governance).toEqual(governance);
});

test("two admins who remove each other leave one", async () => {
  const keeper = await newVault();
  const admins = [await newMember(keeper, "admin"), await newMember(keeper, "admin")];
  await exchange(keeper, ...admins);
  await removeMember(admins[0], admins[1].writer);
  await removeMember(admins[1], admins[0].writer);
  await exchange(keeper, ...admins);
  await answerRequests(keeper);
  expect(admins.filter(({ writer }) => memberOf(keeper.governance, writer).removed)).toHaveLength(1);
  expect(keeper.governance.requests).toEqual([]);
});

test("the keeper cannot be removed or demoted until it has handed over", async () => {
  const [keeper, hub] = [await newVault(), await newReplica()];
  const forbidden = { code: "forbidden" };
  await expect(removeMember(keeper, keeper.writer)).rejects.toMatchObject(forbidden);
  await expect(removeDevice(keeper, keeper.writer)).rejects.toMatchObject(forbidden);
  await expect(setPolicy(keeper, keeper.writer, { role: "writer" })).rejects.toMatchObject(forbidden);
  expect(await handOver(keeper, hub.writer, "hub.example")).toBe(true);
  expect(await setPolicy(keeper, keeper.writer, { role: "writer" })).toBe("asked");
  await deliver(keeper, hub);
  await answerRequests(hub);
  expect(hub.governance.members.map(({ kind, role }) => `${kind} ${role}`).sort()).toEqual([
    "hub admin",
    "person writer",
  ]);
});

test("held ops count once their key is admitted, and never if it is turned away", async () => {
  const keeper = await newVault();
  const [guest, stranger] = [await newReplica(), await newReplica()];
  await exchange(keeper, guest, stranger);
  await write(guest, "guest.md", "Hello.\n");
  await write(stranger, "stranger.md", "Hello.\n");
  await exchange(keeper, guest, stranger);
  expect(await paths(keeper)).toEqual([]);
  expect(standingOf(keeper.governance, guest.writer, HOLD_LIMIT).verdict).toBe("hold-overflow");
  await addWriter(keeper, { writer: guest.writer });
  await removeDevice(keeper, stranger.writer);
  await expect(addWriter(keeper, { writer: stranger.writer })).rejects.toMatchObject({ code: "exists" });
  expect(await paths(keeper)).toEqual(["guest.md"]);
});

test.each([
  ["plain", undefined],
  ["encrypted", await cipherOf(new Uint8Array(32))],
])("%s vault: a namespace is a whole folder or file, in any case", async (_, cipher) => {
  const keeper = await newVault({ cipher });
  const agent = await newMember(keeper);
  await setPolicy(keeper, agent.writer, { namespaces: ["/Café/Notes/", "inbox.md"] });
  await deliver(keeper, agent);
  for (const path of ["cafe\u0301/notes/a.md", "CAFÉ/NOTES/deep/b.md", "Inbox.md"])
    await write(agent, path, "Yes.\n");
  for (const path of ["café/notes.md", "café/notes-2/a.md", "x/café/notes/a.md"]) {
    await expect(write(agent, path, "No.\n")).rejects.toMatchObject({ code: "forbidden" });
  }
  await deliver(agent, keeper);
  expect(await paths(keeper)).toHaveLength(3);
  const log = (await recordsFor(keeper, await newReplica())).map(({ bytes }) => fromUtf8(bytes)).join();
  expect(/notes|inbox/i.test(log)).toBe(!cipher);
});

test("among 1,000 devices, a change restales only the keys that it binds, from where it does", async () => {
  const { governance: founded, writer: keeper } = await newVault();
  let [governance, seq] = [founded, 1];
  const act = (op) => {
    const by = { op: opKey({ counter: seq + 1, writer: keeper }, 0), writer: keeper, at: 0, seq: seq++ };
    governance = govern(governance, op, by);
  };
  for (let key = 0; key < 1000; key++) {
    act(admissionOp({ publicKey: Uint8Array.of(key, key >> 8), name: `${key}`, role: "writer" }));
  }
  const before = governance;
  const { id } = before.devices.find((device) => device.id !== keeper);
  act({
    op: "request",
    change: { kind: "policy", member: id, role: "writer", policy: { review: true } },
    seen: [],
  });
  act({ op: "grant", request: requestId({ writer: keeper, seq: seq - 1 }), held: [[id, 7]] });
  expect(governance.devices).toHaveLength(1001);
  expect([...changedStandings(before, governance)]).toEqual([[id, 7]]);
  expect([...changedStandings(JSON.parse(JSON.stringify(before)), governance)]).toEqual([[id, 7]]);
});
