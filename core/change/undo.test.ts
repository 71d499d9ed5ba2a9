import { expect, test } from "vitest";
import { exchange, newMember, newVault, pageAt, read, write } from "../testing/replicas.ts";
import { undoWriters } from "./undo.ts";

async function personAndAgent(files) {
  let now = 1000;
  const clock = { now: () => now++, after: () => () => {} };
  const person = await newVault({ clock });
  for (const [path, file] of Object.entries(files)) await write(person, path, file);
  return { person, agent: await newMember(person, "writer", { clock }), clock };
}

test("undoing a writer takes back its edits, moves, creates and deletes, and keeps others' later edits", async () => {
  const { person, agent, clock } = await personAndAgent({
    "a.md": "---\ntitle: A\ntags: [old]\n---\none\n\ntwo\n\nthree\n",
    "moved.md": "",
    "gone.md": "dear",
  });
  await write(agent, "early.md", "before the time");
  const since = clock.now();
  await write(agent, "a.md", "---\ntitle: Slop\ntags: [slop]\n---\nslop\n\ntwo\n\nthree\n");
  await write(agent, "slop.md", "slop");
  await agent.change(async (draft) => {
    await draft.move((await draft.at("moved.md")).id, "elsewhere.md");
    await draft.delete(await draft.at("gone.md"));
  });
  await exchange(person, agent);
  await write(person, "a.md", "---\ntitle: Slop\ntags: [slop, mine]\n---\nslop\n\nTWO\n\nthree\n");
  await exchange(person, agent);
  await write(agent, "a.md", "---\ntitle: Slop\ntags: [slop, mine]\n---\nslop\n\nTWO\n\nmore slop\n");
  await exchange(person, agent);

  expect(await undoWriters(person, [agent.writer], since)).toMatchObject({ entangled: [] });
  expect((await person.pages.list()).map(({ path }) => path)).toEqual([
    "a.md",
    "early.md",
    "gone.md",
    "moved.md",
  ]);
  expect(await read(person, "a.md")).toBe("---\ntitle: A\ntags: [mine, old]\n---\none\n\nTWO\n\nthree\n");
});

test("words that somebody has since rewritten stay, and their page is named", async () => {
  const { person, agent } = await personAndAgent({ "a.md": "one\n" });
  const id = await write(agent, "a.md", "two\n");
  await exchange(person, agent);
  await write(person, "a.md", "three\n");
  expect(await undoWriters(person, [agent.writer], 0)).toEqual({ pages: [id], entangled: [id] });
  expect(await read(person, "a.md")).toBe("three\n");
});

test.each([0, 1])("an edit that overlapped another's leaves that one standing (order %i)", async (order) => {
  const { person, agent } = await personAndAgent({ "a.md": "old\n" });
  await write([person, agent][order], "other.md", "puts this writer's next edit later");
  await write(person, "a.md", "mine\n");
  await write(agent, "a.md", "slop\n");
  await exchange(person, agent);
  await undoWriters(person, [agent.writer], 0);
  expect(await pageAt(person, "a.md")).toMatchObject({ body: "mine\n", conflicts: [] });
});
