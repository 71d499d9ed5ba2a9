import { expect, it, onTestFinished } from "vitest";
import { exchange, read, write } from "../../core/testing/replicas.ts";
import { sharedFolder } from "../testing/folders.ts";
import { watchFolder } from "./watch.ts";

const eventually = (value: () => unknown) => expect.poll(value, { timeout: 30_000, interval: 10 });

async function watched(files) {
  const shared = await sharedFolder(files);
  const watch = await watchFolder(shared.replica, shared.folder.home);
  onTestFinished(() => watch.close());
  const paths = async () => (await shared.replica.pages.list()).map(({ path }) => path);
  return { ...shared, paths };
}

it("follows the real file system: saves, folders made a moment ago, and a folder that is moved", async () => {
  const { folder, replica, paths } = await watched({ "a.md": "A\n" });
  folder.write({ "x/y/z/b.md": "B\n" });
  await eventually(paths).toEqual(["a.md", "x/y/z/b.md"]);
  folder.move("x", "w");
  await eventually(paths).toEqual(["a.md", "w/y/z/b.md"]);
  for (let save = 0; save < 5; save++) {
    folder.write({ "w/y/z/b.md": `Save ${save}\n` });
    await eventually(() => read(replica, "w/y/z/b.md")).toBe(`Save ${save}\n`);
  }
  expect(await replica.pages.trash()).toEqual([]);
});

it("writes out what arrives, and takes in a save that follows at once", async () => {
  const { folder, replica, other } = await watched({ "a.md": "A\n" });
  await write(other, "a.md", "Theirs\n");
  await exchange(replica, other);
  await eventually(() => folder.read("a.md")).toBe("Theirs\n");
  folder.write({ "a.md": "Theirs\nMine\n" });
  await eventually(() => read(replica, "a.md")).toBe("Theirs\nMine\n");
});

it("takes in a folder once it is no longer ignored, and watches it from then on", async () => {
  const { folder, paths } = await watched({ ".okfignore": "x/\n", "x/a.md": "A\n" });
  folder.write({ ".okfignore": "" });
  await eventually(paths).toEqual(["x/a.md"]);
  folder.write({ "x/b.md": "B\n" });
  await eventually(paths).toEqual(["x/a.md", "x/b.md"]);
});
