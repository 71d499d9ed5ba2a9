import { describe, expect, test } from "vitest";
import { fromUtf8, toUtf8 } from "../bytes.ts";
import { collect } from "../log/blobs.ts";
import { parseFile } from "../okf/file.ts";
import { deliver, exchange, newMember, newVault, pageAt, read, write } from "../testing/replicas.ts";
import { replicaAt } from "./snapshot.ts";

async function twoWith(file) {
  const one = await newVault();
  const id = await write(one, "a.md", file);
  return { one, two: await newMember(one), id };
}

const kinds = async (replica) => (await replica.pages.flags()).map(({ kind }) => kind);

describe("bodies", () => {
  test("edits to different paragraphs merge, and merging writes nothing", async () => {
    const { one, two } = await twoWith("first\n\nsecond\n");
    await write(one, "a.md", "FIRST\n\nsecond\n");
    await write(two, "a.md", "first\n\nSECOND\n");
    await exchange(one, two);
    expect(await read(one, "a.md")).toBe("FIRST\n\nSECOND\n");
    expect(await read(two, "a.md")).toBe("FIRST\n\nSECOND\n");
    expect(one.log.frontier).toHaveLength(2);
    expect(await one.pages.viewHash()).toBe(await two.pages.viewHash());
  });

  test.each([
    ["page", (shown) => shown],
    ["tip", (_shown, leftOut) => leftOut],
    ["both", (shown, leftOut) => shown + leftOut],
    [{ body: "neither\n" }, () => "neither\n"],
  ])("an overlap keeps both texts until it is resolved with %j", async (keep, expected) => {
    const { one, two, id } = await twoWith("old\n");
    await write(one, "a.md", "red\n");
    await write(two, "a.md", "blue\n");
    await exchange(one, two);
    const { body, conflicts } = await pageAt(one, "a.md");
    expect([body, conflicts[0].body].sort()).toEqual(["blue\n", "red\n"]);
    await one.change((draft) => draft.resolve(id, conflicts[0].tip, keep));
    await exchange(one, two);
    expect(await read(two, "a.md")).toBe(expected(body, conflicts[0].body));
    expect(await kinds(two)).toEqual([]);
  });

  test("a save from a stale editor reverts nobody", async () => {
    const { one } = await twoWith("---\ntype: Note\ntitle: Old\n---\nfirst\n\nsecond\n");
    const stale = await pageAt(one, "a.md");
    await write(one, "a.md", "---\ntype: Note\ntitle: New\n---\nFIRST\n\nsecond\n");
    await one.change((draft) => draft.save(stale, { ...stale, body: "first\n\nSECOND\n" }));
    expect(await read(one, "a.md")).toBe("---\ntype: Note\ntitle: New\n---\nFIRST\n\nSECOND\n");
  });

  test("every revision of a long history reads back, on a replica that has no memos", async () => {
    const { one, two, id } = await twoWith(`${"filler ".repeat(20)}0\n`);
    for (let n = 1; n < 100; n++) await write(one, "a.md", `${"filler ".repeat(20)}${n}\n`);
    await deliver(one, two);
    await two.rebuild();
    const history = await two.pages.history(id);
    const bodies = await Promise.all(history.map(async ({ by }) => (await two.pages.asOf(id, by.op)).body));
    expect(bodies.map((body) => Number(body.slice(140)))).toEqual([...history.keys()].reverse());
  });

  test("a body too large for a record travels as a blob", async () => {
    const body = "long line\n".repeat(50_000);
    const { two } = await twoWith(body);
    expect(await read(two, "a.md")).toBe(body);
  });

  test("half a surrogate pair reads the same for its author as for others", async () => {
    const { one, two } = await twoWith("some text to begin with, long enough for a patch\n");
    const page = await pageAt(one, "a.md");
    await one.change((draft) => draft.setBody(page, `${page.body}\ud83d`));
    await exchange(one, two);
    expect([await read(one, "a.md"), await read(two, "a.md")]).toEqual(Array(2).fill(`${page.body}\ufffd`));
  });
});

describe("fields", () => {
  test("a field keeps its place, whether it is added, moved or removed", async () => {
    const { one, two } = await twoWith("---\nb: 1\nd: 2\n---\n");
    for (const keys of ["abcde", "edcba", "ec", "xeyzc"]) {
      const file = `---\n${[...keys].map((key) => `${key}: 1\n`).join("")}---\n`;
      await write(one, "a.md", file);
      await deliver(one, two);
      expect(await read(two, "a.md")).toBe(file);
    }
  });

  test("concurrent tags are both kept", async () => {
    const { one, two } = await twoWith("---\ntags: [old]\n---\n");
    await write(one, "a.md", "---\ntags: [red]\n---\n");
    await write(two, "a.md", "---\ntags: [old, blue]\n---\n");
    await exchange(one, two);
    expect(await read(one, "a.md")).toMatch(/tags: \[(red, blue|blue, red)\]/);
  });

  test("a value that was replaced unseen can be brought back", async () => {
    const { one, two, id } = await twoWith("---\ntitle: Old\n---\n");
    await write(one, "a.md", "---\ntitle: Red\n---\n");
    await write(two, "a.md", "---\ntitle: Blue\n---\n");
    await exchange(one, two);
    const [flag] = await one.pages.flags();
    expect(flag).toMatchObject({ kind: "clobber", key: "title" });
    await one.change((draft) => draft.settleClobber(id, "title", flag));
    expect(await read(one, "a.md")).toBe(`---\n${flag.lost}---\n`);
    expect(await kinds(one)).toEqual([]);
    expect(await one.pages.audit()).toMatchObject([{ page: id, flag: "clobber" }]);
  });
});

describe("paths", () => {
  test("the later of two claims becomes a conflicted copy, and one step joins them", async () => {
    const { one, two } = await twoWith("");
    await write(one, "Today.md", "# Today\nred\n");
    await write(two, "today.md", "# Today\nblue\n");
    await exchange(one, two);
    const [{ page, holder }] = await one.pages.flags();
    expect(page.path).toMatch(/^today\.conflict-[0-9a-f]{8}\.md$/i);
    expect((await one.pages.at(page.path)).id).toBe(page.id);
    await one.change((draft) => draft.combine(holder.id, page.id));
    expect(await read(one, "TODAY.md")).toMatch(/^# Today\n(red\nblue|blue\nred)\n$/);
    expect(await kinds(one)).toEqual([]);
    expect(await one.pages.count()).toEqual({ pages: 2, attachments: 0 });
  });

  test.each([
    ["../up.md", "invalid-path"],
    [".git/config", "invalid-path"],
    ["A.MD", "exists"],
  ])("creating %s is refused, with all else in its change", async (path, code) => {
    const { one } = await twoWith("");
    const { content } = parseFile("text");
    const refused = one.change(async (draft) => {
      await draft.create({ path: "fine.md", content });
      await draft.create({ path, content });
    });
    await expect(refused).rejects.toMatchObject({ code });
    expect((await one.pages.list()).map((listed) => listed.path)).toEqual(["a.md"]);
  });
});

describe("deletion", () => {
  test("an edit that the deleter had not seen waits for a decision", async () => {
    const { one, two, id } = await twoWith("old\n");
    await one.change(async (draft) => draft.delete(await draft.get(id)));
    await write(two, "a.md", "new\n");
    await exchange(one, two);
    expect(await one.pages.list()).toEqual([]);
    expect(await kinds(one)).toEqual(["edited-after-delete"]);
    await one.change(async (draft) => draft.delete(await draft.get(id)));
    expect(await kinds(one)).toEqual([]);
    expect(await one.pages.trash()).toMatchObject([{ id, body: "new\n" }]);
    await two.change((draft) => draft.undelete(id));
    expect(await read(two, "a.md")).toBe("new\n");
  });

  test("restoring brings back fields and text, out of the trash too", async () => {
    const file = "---\ntype: Note\ntags: [a]\n---\nold\n";
    const { one, id } = await twoWith(file);
    const [{ by }] = await one.pages.history(id);
    await write(one, "a.md", "---\ntype: Table\nmore: 1\n---\nnew\n");
    await one.change(async (draft) => draft.delete(await draft.get(id)));
    await one.change((draft) => draft.restore(id, by.op));
    expect(await read(one, "a.md")).toBe(file);
  });
});

test("concurrent replacements of an attachment are a conflict, and both files stay", async () => {
  const { one, two } = await twoWith("");
  const attachment = await one.attach([toUtf8("old")]);
  const id = await one.change((draft) => draft.create({ path: "a.png", attachment }));
  await exchange(one, two);
  for (const [replica, bytes] of [
    [one, "red"],
    [two, "blue"],
  ]) {
    const replacement = await replica.attach([toUtf8(bytes)]);
    await replica.change(async (draft) => draft.replaceAttachment(await draft.get(id), replacement));
  }
  await exchange(one, two);
  const page = await one.pages.get(id);
  const files = [page, ...page.conflicts].map(({ attachment }) => collect(one.readAttachment(attachment)));
  expect((await Promise.all(files)).map(fromUtf8).sort()).toEqual(["blue", "red"]);
});

test("recent changes page through a record's ops without a gap or a repeat", async () => {
  const vault = await newVault();
  const { content } = parseFile("text");
  for (const paths of [
    ["a", "b", "c"],
    ["d", "e"],
  ]) {
    await vault.changeMany(paths, (draft, name) => draft.create({ path: `${name}.md`, content }));
  }
  const seen = [];
  for (let batch; (batch = await vault.pages.recent({ limit: 2, before: seen.at(-1)?.cursor })).length;) {
    seen.push(...batch);
  }
  expect(seen.map(({ path }) => path[0]).join("")).toBe("edcba");
});

test("a vault as of earlier heads has the view that it had then", async () => {
  const { one } = await twoWith("old\n");
  const heads = [...one.log.heads].map(([writer, { counter }]) => [writer, counter]);
  const hash = await one.pages.viewHash();
  await write(one, "a.md", "new\n");
  expect(await one.pages.viewHash()).not.toBe(hash);
  expect(await (await replicaAt(one, heads)).pages.viewHash()).toBe(hash);
});
