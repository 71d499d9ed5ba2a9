import { expect, test } from "vitest";
import { toUtf8 } from "../bytes.ts";
import { parseFile } from "../okf/file.ts";
import { removeMember, setPolicy } from "../people/requests.ts";
import { deliver, exchange, newMember, newVault, pageAt, read, write } from "../testing/replicas.ts";

const FILE = "---\ntitle: Old\ntags: [a]\n---\none\n\ntwo\n";

async function reviewed(terms = { review: true }) {
  const person = await newVault();
  const id = await write(person, "a.md", FILE);
  const agent = await newMember(person);
  await setPolicy(person, agent.writer, terms);
  await exchange(person, agent);
  return { person, agent, id };
}

const paths = async (replica) => (await replica.pages.list()).map(({ path }) => path);

async function acceptAll(reviewer) {
  for (const { proposed, by } of await reviewer.pages.flags()) {
    await reviewer.change((draft) => draft.accept(proposed.id, by));
  }
}

test("a writer under review builds on its own changes, which nobody else sees until they are accepted", async () => {
  const { person, agent, id } = await reviewed();
  const hash = await person.pages.viewHash();
  await write(agent, "a.md", "---\ntitle: New\ntags: [a]\n---\nONE\n\ntwo\n");
  await write(agent, "a.md", "---\ntitle: New\ntags: [b]\n---\nONE!\n\ntwo\n");
  await agent.change((draft) => draft.move(id, "b.md"));
  await write(agent, "c.md", "draft\n");
  await write(agent, "c.md", "final\n");
  await exchange(person, agent);
  expect(await paths(agent)).toEqual(["b.md", "c.md"]);
  expect(await pageAt(agent, "c.md")).toMatchObject({ body: "final\n", pending: true });
  expect(await paths(person)).toEqual(["a.md"]);
  expect([await person.pages.viewHash(), await agent.pages.viewHash()]).toEqual([hash, hash]);

  await write(person, "a.md", FILE.replace("two", "TWO"));
  await acceptAll(person);
  await exchange(person, agent);
  for (const replica of [person, agent]) {
    expect(await read(replica, "b.md")).toBe("---\ntitle: New\ntags: [b]\n---\nONE!\n\nTWO\n");
    expect(await pageAt(replica, "c.md")).toMatchObject({ body: "final\n", pending: false });
    expect(await replica.pages.flags()).toEqual([]);
  }
});

test("nobody accepts their own changes, or more than they were shown", async () => {
  const { person, agent, id } = await reviewed();
  await write(agent, "a.md", "first\n");
  await expect(acceptAll(agent)).rejects.toMatchObject({ code: "forbidden" });
  await exchange(person, agent);
  const [{ by }] = await person.pages.flags();
  await write(agent, "a.md", "second\n");
  await exchange(person, agent);
  await expect(person.change((draft) => draft.accept(id, by))).rejects.toMatchObject({ code: "not-found" });
});

test("a member restores its own rejected change, but only once it may write there", async () => {
  const { person, agent } = await reviewed({});
  await setPolicy(person, agent.writer, { role: "reader" });
  await write(agent, "a.md", "offline\n");
  await exchange(person, agent);
  await expect(acceptAll(agent)).rejects.toMatchObject({ code: "forbidden" });
  await setPolicy(person, agent.writer, { role: "writer" });
  await exchange(person, agent);
  expect(await read(agent, "a.md")).toBe(FILE);
  await acceptAll(agent);
  await exchange(person, agent);
  expect(await read(person, "a.md")).toBe("offline\n");
  expect(await person.pages.flags()).toEqual([]);
});

test("lifting a review does not let a member accept what it proposed", async () => {
  const { person, agent } = await reviewed();
  await write(agent, "a.md", "first\n");
  await exchange(person, agent);
  await setPolicy(person, agent.writer, { review: false });
  await exchange(person, agent);
  await expect(acceptAll(agent)).rejects.toThrow("their own");
});

test("I4: a proposed value is still shown and accepted after an edit that had not seen it", async () => {
  const { person, agent, id } = await reviewed();
  await write(agent, "a.md", FILE.replace("Old", "Proposed"));
  await agent.change((draft) => draft.move(id, "proposed.md"));
  await exchange(person, agent);
  await write(person, "a.md", FILE.replace("Old", "Later"));
  await person.change((draft) => draft.move(id, "later.md"));
  const [{ proposed }] = await person.pages.flags();
  expect([proposed.claim, proposed.fields[0].source]).toEqual(["proposed.md", "title: Proposed\n"]);
  await acceptAll(person);
  expect(await read(person, "proposed.md")).toBe(FILE.replace("Old", "Proposed"));
  expect(await person.pages.flags()).toEqual([]);
});

test("a dismissed change leaves its writer's view, and stays readable", async () => {
  const { person, agent, id } = await reviewed();
  await write(agent, "a.md", "slop\n");
  await exchange(person, agent);
  const [{ by }] = await person.pages.flags();
  await person.change((draft) => draft.dismiss(id, by));
  await exchange(person, agent);
  expect(await read(agent, "a.md")).toBe(FILE);
  expect((await person.pages.asOf(id, by.op)).body).toBe("slop\n");
});

test("a confined writer is stopped before it appends, and gets a fresh id for a file that brings one", async () => {
  const { agent, id } = await reviewed({ namespaces: ["notes"] });
  await expect(write(agent, "a.md", "text")).rejects.toMatchObject({ code: "forbidden" });
  expect(agent.log.heads.has(agent.writer)).toBe(false);
  const { content } = parseFile("text");
  expect(await agent.change((draft) => draft.create({ path: "notes/a.md", id, content }))).not.toBe(id);
});

test("a removed writer cannot change which of two texts is shown by making one again, earlier", async () => {
  const person = await newVault();
  await write(person, "a.md", "old\n");
  const [other, removed] = [await newMember(person), await newMember(person)];
  await removeMember(person, removed.writer);
  await write(person, "a.md", "first\n");
  await deliver(person, other);
  const stale = await pageAt(removed, "a.md");
  await other.change((draft) => draft.setBody(stale, "second\n"));
  await deliver(other, person);
  await write(removed, "a.md", "second\n");
  await deliver(removed, person);
  await person.rebuild();
  expect(await read(person, "a.md")).toBe("first\n");
});

test("an attachment cannot claim the digest of other bytes", async () => {
  const vault = await newVault();
  const [real, junk] = [await vault.attach([toUtf8("real")]), await vault.attach([toUtf8("junk")])];
  const forged = vault.change((draft) =>
    draft.create({ path: "a.png", attachment: { ...real, blob: junk.blob } }),
  );
  await expect(forged).rejects.toMatchObject({ code: "invalid" });
});

test.each([
  ["deleted", (draft, holder) => draft.delete(holder)],
  ["moved", (draft, holder) => draft.move(holder.id, "b.md")],
])("a writer under review is not asked about a collision whose holder it has %s", async (_, end) => {
  const { person, agent } = await reviewed();
  await person.change((draft) => draft.create({ path: "a.md", ...parseFile("other"), collide: true }));
  await exchange(person, agent);
  const [{ holder }] = await agent.pages.flags();
  await agent.change((draft) => end(draft, holder));
  expect((await agent.pages.flags()).map(({ kind }) => kind)).toEqual(["proposal"]);
});
