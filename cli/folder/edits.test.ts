import { copyFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { exchange, newMember, newVault, pageAt, read, write } from "../../core/testing/replicas.ts";
import {
  concept,
  flagsOf,
  idsOf,
  move,
  remove,
  folderFor,
  sharedFolder,
  unstamped,
} from "../testing/folders.ts";

const TEXT = "One.\n\nTwo.\n\nThree.\n";
const KINDS = [
  ["a concept", concept(TEXT)],
  ["a plain note", TEXT],
];

describe.each(KINDS)("%s", (_, text) => {
  it("merges an edit with one made elsewhere", async () => {
    const { folder, other } = await sharedFolder({ "a.md": text });
    await write(other, "a.md", text.replace("One", "First"));
    folder.edit("a.md", "Three", "Third");
    await folder.sync(other);
    expect(unstamped(folder.read("a.md"))).toBe(text.replace("One", "First").replace("Three", "Third"));
    expect(await flagsOf(other)).toEqual([]);
  });

  it("reverts nobody when an editor goes on saving a stale buffer", async () => {
    const { folder, other } = await sharedFolder({ "a.md": text });
    let buffer = folder.read("a.md");
    for (const round of [1, 2, 3]) {
      await write(other, "a.md", (await read(other, "a.md")).replace("One", `One theirs${round}`));
      await folder.sync(other);
      folder.write({ "a.md": (buffer = buffer.replace("Three", `Three mine${round}`)) });
      await folder.sync(other);
    }
    expect(await read(other, "a.md")).toContain(
      "One theirs3 theirs2 theirs1.\n\nTwo.\n\nThree mine3 mine2 mine1.",
    );
    expect(await flagsOf(other)).toEqual([]);
  });

  it("keeps its identity when it is moved, and when it is moved and edited", async () => {
    const { folder, replica } = await sharedFolder({ "a.md": text });
    const id = (await idsOf(replica))["a.md"];
    folder.move("a.md", "x/b.md");
    expect(await folder.ingest()).toEqual(["moved x/b.md"]);
    folder.move("x/b.md", "c.md");
    folder.edit("c.md", "Two", "Second");
    expect(await folder.ingest()).toEqual(["moved c.md", "edited c.md"]);
    expect(await idsOf(replica)).toEqual({ "c.md": id });
  });

  it("makes a page of a copy, and leaves the original its identity", async () => {
    const { folder, replica } = await sharedFolder({ "b.md": text });
    const id = (await idsOf(replica))["b.md"];
    copyFileSync(folder.path("b.md"), folder.path("a.md"));
    await folder.sync();
    folder.edit("a.md", "One", "Copy");
    expect(await folder.ingest()).toEqual(["edited a.md"]);
    expect([(await idsOf(replica))["b.md"], await read(replica, "b.md")]).toEqual([id, text]);
  });

  it("is deleted only when that is confirmed, and comes back with its file", async () => {
    const { folder, replica } = await sharedFolder({ "a.md": text });
    const [saved, before] = [folder.read("a.md"), await idsOf(replica)];
    folder.remove("a.md");
    expect((await folder.sync()).ingested.waiting).toEqual(["a.md"]);
    expect([folder.has("a.md"), await idsOf(replica)]).toEqual([false, before]);
    expect(await folder.ingest({ deletions: "all" })).toEqual(["deleted a.md"]);
    expect(await flagsOf(replica)).toEqual([]);
    await folder.sync();
    folder.write({ "a.md": saved });
    expect(await folder.ingest()).toEqual(["restored a.md"]);
    expect(await idsOf(replica)).toEqual(before);
  });

  it("F2: stays deleted though a folder that slept, or its backup, still has the file", async () => {
    const { folder, other } = await sharedFolder({ "a.md": text, "b.md": text.replace("One", "B") });
    const saved = folder.read("a.md");
    await remove(other, "a.md");
    await write(other, "b.md", text.replace("One", "Changed"));
    await folder.sync(other);
    folder.write({ "a.md": saved });
    const { ingested } = await folder.sync(other);
    expect(ingested).toMatchObject({ changes: [], warnings: [{ path: "a.md" }] });
    expect([folder.names(), await read(other, "b.md")]).toEqual([["b.md"], text.replace("One", "Changed")]);
  });

  it("comes out of the trash if its file was edited", async () => {
    const { folder, other, replica } = await sharedFolder({ "a.md": text });
    await remove(other, "a.md");
    await exchange(replica, other);
    folder.edit("a.md", "Two", "Kept");
    expect(await folder.ingest()).toEqual(["restored a.md", "edited a.md"]);
  });

  it("flags a deletion that had not seen an edit", async () => {
    const { folder, other } = await sharedFolder({ "a.md": text });
    await write(other, "a.md", text.replace("One", "Unseen"));
    folder.remove("a.md");
    await folder.sync(other);
    await folder.ingest({ deletions: "all" });
    expect(await flagsOf(folder.replica)).toEqual(["edited-after-delete"]);
  });

  it("follows a move made elsewhere with an edit made here", async () => {
    const { folder, other, replica } = await sharedFolder({ "a.md": text });
    await move(other, "a.md", "b.md");
    await exchange(replica, other);
    folder.edit("a.md", "Two", "Second");
    expect((await folder.working.materialize()).pending).toEqual(["a.md"]);
    await folder.sync();
    expect([folder.names(), unstamped(folder.read("b.md"))]).toEqual([
      ["b.md"],
      text.replace("Two", "Second"),
    ]);
  });

  it("sends the page that it is moved over to the trash", async () => {
    const { folder, replica } = await sharedFolder({ "a.md": text, "b.md": text.replace("One", "B") });
    const before = await idsOf(replica);
    folder.move("a.md", "b.md");
    await folder.sync();
    expect([await idsOf(replica), folder.names()]).toEqual([{ "b.md": before["a.md"] }, ["b.md"]]);
    expect((await replica.pages.trash()).map(({ id }) => id)).toEqual([before["b.md"]]);
  });

  it("S6: is one page when two folders bring it", async () => {
    const first = folderFor(await newVault(), { "a.md": text });
    const second = folderFor(await newMember(first.replica), { "a.md": text });
    await first.sync();
    await second.sync(first.replica);
    expect(Object.keys(await idsOf(first.replica))).toEqual(["a.md"]);
  });

  it("is not reverted by an old copy in a folder that joins", async () => {
    const { folder, other } = await sharedFolder({ "a.md": text });
    const old = folder.read("a.md");
    await write(other, "a.md", text.replace("One", "Newer"));
    const joined = folderFor(other, { "a.md": old });
    expect((await joined.sync()).ingested.changes).toEqual([]);
    expect(unstamped(joined.read("a.md"))).toBe(text.replace("One", "Newer"));
  });

  describe("with an open conflict", () => {
    async function conflicted() {
      const { folder, other } = await sharedFolder({ "a.md": text });
      await write(other, "a.md", text.replace("Two", "Theirs"));
      folder.edit("a.md", "Two", "Mine");
      await folder.sync(other);
      const copy = folder.names().find((name) => name !== "a.md");
      return { folder, copy, shown: await read(other, "a.md"), left: folder.read(copy) };
    }

    it("has the other text beside it, unstamped, and an edit of that revises its tip", async () => {
      const { folder, copy, shown, left } = await conflicted();
      expect([shown, left].sort()).toEqual([text.replace("Two", "Mine"), text.replace("Two", "Theirs")]);
      folder.edit(copy, "Three", "Third");
      await folder.sync();
      const { conflicts } = await pageAt(folder.replica, "a.md");
      expect(conflicts.map(({ body }) => body)).toEqual([expect.stringContaining("Third")]);
      expect([folder.names(), unstamped(folder.read("a.md"))]).toEqual([[copy, "a.md"], shown]);
    });

    it("takes the copy that is moved over it", async () => {
      const { folder, copy, left } = await conflicted();
      folder.move(copy, "a.md");
      await folder.sync();
      expect([await read(folder.replica, "a.md"), await flagsOf(folder.replica), folder.names()]).toEqual([
        left,
        [],
        ["a.md"],
      ]);
    });

    it("keeps its own text when the copy's deletion is confirmed", async () => {
      const { folder, copy, shown } = await conflicted();
      folder.remove(copy);
      expect((await folder.sync()).ingested.waiting).toEqual([copy]);
      expect(await folder.ingest({ deletions: "all" })).toEqual(["resolved a.md"]);
      expect([await read(folder.replica, "a.md"), await flagsOf(folder.replica)]).toEqual([shown, []]);
    });
  });
});
