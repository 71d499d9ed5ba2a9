import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { trustOf } from "../okf/facts.ts";
import { parseFile } from "../okf/file.ts";
import { setPolicy } from "../people/index.ts";
import { Catalog } from "../search/catalog.ts";
import { exchange, newMember, newVault, pageAt, read, write } from "../testing/replicas.ts";
import { createPage, findPage, moveFolder, movePage, verifyPage } from "./index.ts";

async function vaultOf(files) {
  const replica = await newVault();
  await replica.changeMany(Object.entries(files), (draft, [path, text]) =>
    draft.create({ path, content: parseFile(text).content }),
  );
  return replica;
}

const rename = async (replica, from, to) => movePage(replica, (await pageAt(replica, from)).id, to);
const records = (replica) => replica.log.heads.get(replica.writer).counter;

describe("a move", () => {
  test.each([
    ["[a](/a/old.md#top 'title')", "[a](/b/New%20%281%29.md#top 'title')"],
    ["[a](./old.md) [b](<old>)", "[a](../b/New%20%281%29.md) [b](<../b/New %281%29>)"],
    [
      "[a][r]\n\n[r]: old.md\n[unused]: /a/old.md",
      "[a][r]\n\n[r]: ../b/New%20%281%29.md\n[unused]: /b/New%20%281%29.md",
    ],
    ["[[old#H|label]] ![[a/old]] [[Its title]]", "[[New (1)#H|label]] ![[b/New (1)]] [[Its title]]"],
    ["`[[old]]`\n\n```\n[a](old.md)\n```", "`[[old]]`\n\n```\n[a](old.md)\n```"],
    [
      "---\nsources:\n- resource: /a/old.md # why\nup: '[[old]]'\n---\n",
      '---\nsources:\n- resource: /b/New (1).md # why\nup: "[[New (1)]]"\n---\n',
    ],
  ])("rewrites %j in the same record", async (before, after) => {
    const replica = await vaultOf({ "a/old.md": "# Its title", "a/from.md": before });
    const count = records(replica);
    await rename(replica, "a/old.md", "b/New (1)");
    expect([await read(replica, "a/from.md"), records(replica)]).toEqual([after, count + 1]);
  });

  test("keeps the page's own relative links, to missing pages too", async () => {
    const replica = await vaultOf({
      "a/p.md": "[a](q.md) [b](none.md) [c](/a/q.md) [d](#x) [e](p.md)",
      "a/q.md": "",
    });
    await rename(replica, "a/p.md", "b/c/");
    expect(await read(replica, "b/c/p.md")).toBe(
      "[a](../../a/q.md) [b](../../a/none.md) [c](/a/q.md) [d](#x) [e](p.md)",
    );
  });

  test("of a folder leaves the links inside it, and follows links to it", async () => {
    const replica = await vaultOf({
      "a/p.md": "[q](s/q.md) [t](../top.md)",
      "a/s/q.md": "",
      "top.md": "[a](a/) [s](/a/s) [[q]]",
    });
    await moveFolder(replica, "a", "x/y");
    expect(await read(replica, "x/y/p.md")).toBe("[q](s/q.md) [t](../../top.md)");
    expect(await read(replica, "top.md")).toBe("[a](x/y/) [s](/x/y/s) [[q]]");
  });

  test("F4: by letter case alone respells the links", async () => {
    const replica = await vaultOf({ "a/p.md": "", "top.md": "[p](a/p.md)" });
    await moveFolder(replica, "a", "A");
    expect([(await pageAt(replica, "a/p.md")).path, await read(replica, "top.md")]).toEqual([
      "A/p.md",
      "[p](A/p.md)",
    ]);
  });

  test("that cannot be made whole changes nothing", async () => {
    const replica = await vaultOf({ "a/p.md": "", "a/q.md": "", "b/q.md": "[[a/p]]" });
    const count = records(replica);
    await expect(moveFolder(replica, "a", "b")).rejects.toMatchObject({ code: "exists" });
    await expect(moveFolder(replica, "a", "a/b")).rejects.toThrow(/into itself/);
    await expect(moveFolder(replica, "none", "b")).rejects.toMatchObject({ code: "not-found" });
    await expect(rename(replica, "a/p.md", "b/q.md/p")).rejects.toThrow(/is a file/);
    await expect(rename(replica, "a/p.md", "../p")).rejects.toMatchObject({ code: "invalid-path" });
    expect(records(replica)).toBe(count);
  });

  test("by a confined writer names the pages that it could not rewrite", async () => {
    const keeper = await vaultOf({ "mine/p.md": "", "mine/q.md": "[[p]]", "top.md": "[[p]]" });
    const agent = await newMember(keeper);
    await setPolicy(keeper, agent.writer, { namespaces: ["mine"] });
    await exchange(keeper, agent);
    expect(await rename(agent, "mine/p.md", "mine/r")).toMatchObject({
      relinked: [{ path: "mine/q.md" }],
      skipped: ["top.md"],
    });
  });

  test("leaves every link leading to the page that it did", async () => {
    const folder = fc.constantFrom("", "a/", "a/b/", "c d/");
    const path = fc.tuple(folder, fc.constantFrom("x", "y", "z#1", "index")).map((parts) => parts.join(""));
    const link = fc.tuple(
      fc.constantFrom("[l](</@.md>)", "[l](<../@>)", "[l](<@.md>)", "[[@]]", "[[@|l]]"),
      path,
    );
    const body = fc
      .array(link, { maxLength: 6 })
      .map((links) =>
        links
          .map(([form, to]) => form.replace("@", form.includes("(") ? to.replace("#", "%23") : to))
          .join(" "),
      );
    let rewritten = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.dictionary(
          path.map((each) => `${each}.md`),
          body,
          { minKeys: 4 },
        ),
        fc.nat(),
        path,
        fc.boolean(),
        async (files, pick, to, whole) => {
          const replica = await vaultOf(files);
          const listed = await replica.pages.list();
          const leads = async () => {
            const pages = await replica.pages.getMany(listed.map(({ id }) => id));
            return (await Promise.all(pages.map((page) => Catalog.of(replica).outgoing(page))))
              .flat()
              .map(({ to }) => to.page?.id);
          };
          const before = await leads();
          const moving = whole
            ? moveFolder(replica, "a", to)
            : movePage(replica, listed[pick % listed.length].id, to);
          rewritten += await moving.then(
            ({ relinked }) => relinked.length,
            ({ code }) => (expect(code).toBeDefined(), 0),
          );
          expect((await leads()).map((id, index) => before[index] && id)).toEqual(before);
        },
      ),
      { numRuns: 100 },
    );
    expect(rewritten).toBeGreaterThan(15);
  });
});

test("a created page has a type, and a name made from its title", async () => {
  const replica = await newVault();
  const { path } = await createPage(replica, { folder: "/a/", title: "What's A/B: 土?", body: "Hi" });
  expect([path, await read(replica, path)]).toEqual([
    "a/whats-a-b-土.md",
    '---\ntype: Note\ntitle: "What\'s A/B: 土?"\n---\nHi',
  ]);
  await createPage(replica, { path: "t", body: "---\ntype: Metric\n---\n" });
  expect(await read(replica, "t.md")).toBe("---\ntype: Metric\n---\n");
  await expect(createPage(replica, { path: "T.md" })).rejects.toMatchObject({ code: "exists" });
});

test("a verification is signed for the text that was shown, and counts though the clock is behind", async () => {
  const replica = await vaultOf({
    "p.md": "---\ntype: Note\ngenerated: { by: a/1, at: 2999-01-01 }\n---\nOne",
  });
  const shown = await pageAt(replica, "p.md");
  expect(await verifyPage(replica, shown)).toMatchObject({ by: "human:founder" });
  const page = await pageAt(replica, "p.md");
  expect([trustOf(page), page.signed.length]).toEqual(["human-reviewed", 1]);
  await write(replica, "p.md", "Two");
  await expect(verifyPage(replica, shown)).rejects.toThrow(/has changed/);
});

test("a page is found by what people type, and never by a guess", async () => {
  const replica = await vaultOf({
    "a/compost.md": "---\ntitle: The heap\naliases: [Gold]\n---\n",
    "a/x.md": "",
    "b/x.md": "",
  });
  const page = await pageAt(replica, "a/compost.md");
  for (const typed of [
    "/a/compost",
    "./A/Compost.md",
    "compost",
    "the heap",
    "gold",
    page.id,
    page.id.slice(0, 8),
  ]) {
    expect((await findPage(replica, typed)).id).toBe(page.id);
  }
  await expect(findPage(replica, "x")).rejects.toThrow(/2 pages are called "x"/);
  await expect(findPage(replica, "z/compots.md")).rejects.toThrow('Did you mean "a/compost.md"?');
  await replica.change((draft) => draft.delete(page));
  await expect(findPage(replica, "compost")).rejects.toThrow(/in the trash/);
  expect((await findPage(replica, "a/compost", { deleted: true })).id).toBe(page.id);
});
