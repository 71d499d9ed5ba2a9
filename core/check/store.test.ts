import { expect, test } from "vitest";
import { recordKey, recordRows } from "../log/chain.ts";
import { Replica } from "../replica.ts";
import { transact } from "../store/transaction.ts";
import { deliver, newMember, newVault, read, write } from "../testing/replicas.ts";
import { claimRows, countRows, eventRows, governanceRows, ONLY } from "../view/rows.ts";
import { inspectStore, replaceLog } from "./store.ts";

const lastRecord = ({ writer, log }: Replica) =>
  recordKey({ writer, counter: log.heads.get(writer).counter });
const dropLast = (table) => async (tx) => table.delete(tx, (await table.range(tx)).at(-1)[0]);

test.each([
  ["a page's history", dropLast(eventRows), "view of"],
  ["a path's claim", dropLast(claimRows), "view"],
  ["the count of pages", (tx) => countRows.put(tx, ONLY, { pages: 9, attachments: 0 }), "view is not"],
  [
    "the governance",
    (tx, { governance }) => governanceRows.put(tx, ONLY, { ...governance, name: "Other" }),
    "view is not",
  ],
  ["a missing record", (tx, replica) => recordRows.delete(tx, lastRecord(replica)), "chain of writer"],
  [
    "a malformed record",
    (tx, replica) => recordRows.put(tx, lastRecord(replica), { bytes: Uint8Array.of(1) }),
    "malformed",
  ],
])("damage to %s is found, and mended from the log and a peer", async (_, damage, fault) => {
  const replica = await newVault();
  const peer = await newMember(replica);
  for (const text of ["One.\n", "Two.\n"]) await write(replica, "page.md", text);
  await deliver(replica, peer);
  const { ports } = replica;
  expect(await inspectStore(ports)).toMatchObject({ faults: [], records: 4 });

  await transact(ports.store, async (tx) => damage(tx, replica));
  const { faults, sound, version } = await inspectStore(ports);
  expect(faults.join()).toContain(fault);
  await deliver(peer, sound);
  await replaceLog(ports.store, version, sound);
  expect((await inspectStore(ports)).faults).toEqual([]);
  expect(await read(await Replica.open(ports), "page.md")).toBe("Two.\n");
  await expect(replaceLog(ports.store, version, sound)).rejects.toMatchObject({ code: "locked" });
});
