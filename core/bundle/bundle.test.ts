import fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { concat, fromUtf8, toUtf8 } from "../bytes.ts";
import { collect } from "../log/blobs.ts";
import { comparable, ODD, ORDINARY } from "../testing/awkward-files.ts";
import { conformanceFaults } from "../testing/okf-checker.ts";
import { exchange, newMember, newVault, read, write } from "../testing/replicas.ts";
import { bundleFiles, bytesOf, fileAt } from "./files.ts";
import { importFiles } from "./import.ts";
import { sourceOf } from "./source.ts";
import { exportZip, zipSources } from "./zip.ts";

const sourcesOf = (files) => Object.entries(files).map(([path, bytes]) => sourceOf(path, new Blob([bytes])));
const pathsOf = async (replica) => (await replica.pages.list()).map(({ path }) => path);

async function exported(replica, generated = false) {
  const files = {};
  for await (const file of bundleFiles(replica)) {
    if (file.page ?? generated) files[file.path] = await collect(bytesOf(replica, file));
  }
  return files;
}

async function vaultOf(files) {
  const replica = await newVault();
  return { replica, report: await importFiles(replica, sourcesOf(files)) };
}

it("gives awkward files back byte for byte from another replica, and names the odd ones", async () => {
  const { replica, report } = await vaultOf({ ...ORDINARY, ...ODD });
  expect(comparable(await exported(await newMember(replica)))).toEqual(comparable({ ...ORDINARY, ...ODD }));
  expect([report.warnings.map(({ path }) => path), report.failed]).toEqual([Object.keys(ODD), []]);
  expect(report.warnings[0]).toMatchObject({ path: "odd/colon.md", line: 3 });
});

it("gives any bytes back", async () => {
  const lines = fc.constantFrom(
    ...[
      "---",
      "--- ",
      "...",
      "type: Note",
      "type:",
      "tags: [a, b]",
      "tags:",
      "- a",
      "  - b",
      "a: 1",
      "a: &x 1",
      "b: *x",
    ],
    ...[
      "k: |+",
      "  text",
      "",
      "# c",
      "{a: 1}",
      "? q",
      "\t",
      "_id: x",
      "_rev: 1-a",
      "verified: {by: a}",
      "sources: []",
      "\uFEFF",
    ],
  );
  const piece = fc.oneof(
    {
      weight: 30,
      arbitrary: fc
        .tuple(lines, fc.constantFrom("\n", "\n", "\r\n", ""))
        .map((parts) => toUtf8(parts.join(""))),
    },
    fc.string({ unit: "binary" }).map(toUtf8),
    fc.uint8Array(),
  );
  const file = fc.tuple(
    fc.constantFrom("", "---\n", "---\ntype: Note\n"),
    fc.array(piece),
    fc.constantFrom("", "---\n", "---"),
  );
  const samples = fc
    .sample(file, 700)
    .map(([open, middle, close]) => concat([toUtf8(open), ...middle, toUtf8(close)]));
  const files = Object.fromEntries(samples.map((bytes, index) => [`${index}.md`, bytes]));
  const { replica } = await vaultOf(files);
  const out = await exported(await newMember(replica));
  expect(comparable(out)).toEqual(comparable(files));
  expect(
    Object.values(out).filter((bytes) => /^_id: "?\w{32}/m.test(fromUtf8(bytes))).length,
  ).toBeGreaterThan(10);
});

it("generates a conformant index for each folder that has none, and never imports one", async () => {
  const concepts = Object.entries(ORDINARY).filter(([path]) =>
    /^(yaml|line-ends|names\/(50|E|日))/.test(path),
  );
  const { replica } = await vaultOf(Object.fromEntries(concepts));
  const files = await exported(replica, true);
  const texts = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, fromUtf8(bytes)]));
  expect(conformanceFaults(texts)).toEqual([]);
  expect(texts["names/index.md"]).toContain(
    "* [\\<b\\>\\[Half\\]\\</b\\>](50%25%20of%20%28it%29%3F%20%232%20%5Bx%5D.md) - Two \\* lines\n",
  );
  expect(await (await vaultOf(files)).replica.pages.list()).toEqual(await replica.pages.list());
});

it("puts no two files under names that any file system would confuse, and finds each by its path", async () => {
  const { replica } = await vaultOf({
    ...ORDINARY,
    Own: "a file",
    "OWN/b.md": "B",
    "blank.MD": "Other",
    "x/index.md/a.md": "A",
    "a.md": "A",
  });
  const other = await newMember(replica);
  await Promise.all([write(replica, "a.md", "Mine"), write(other, "a.md", "Theirs")]);
  await exchange(replica, other);
  const files = await exported(replica, true);
  const folded = Object.keys(files).map((path) => path.toLowerCase());
  expect(
    folded.filter((path, index) =>
      folded.some((next, at) => at !== index && `${next}/`.startsWith(`${path}/`)),
    ),
  ).toEqual([]);
  for (const [path, bytes] of Object.entries(files)) {
    expect(comparable({ [path]: await collect(bytesOf(replica, await fileAt(replica, path))) })).toEqual(
      comparable({ [path]: bytes }),
    );
  }
  expect([await fileAt(replica, "none/index.md"), await fileAt(replica, "a.conflict-00000000.md")]).toEqual([
    undefined,
    undefined,
  ]);
});

it("S6: makes one page each of files that two devices import", async () => {
  const replica = await newVault();
  const other = await newMember(replica);
  for (const each of [replica, other]) await importFiles(each, sourcesOf(ORDINARY));
  await exchange(replica, other);
  expect([(await pathsOf(replica)).length, await replica.pages.flags()]).toEqual([
    Object.keys(ORDINARY).length,
    [],
  ]);
});

describe("an import over existing pages", () => {
  it("overwrites nothing, says so, and piles up no copies", async () => {
    const { replica } = await vaultOf({ "a.md": "Old\n", "edited.md": "Old\n" });
    await write(replica, "edited.md", "Edited\n");
    const again = () => importFiles(replica, sourcesOf({ "a.md": "Other\n", "edited.md": "Old\n" }));
    expect(await again()).toMatchObject({
      pages: 1,
      unchanged: 1,
      warnings: [{ message: expect.stringContaining("a.conflict-") }],
    });
    expect(await again()).toMatchObject({ pages: 0, unchanged: 2 });
    expect([await read(replica, "a.md"), await read(replica, "edited.md")]).toEqual(["Old\n", "Edited\n"]);
  });

  it("replaces them when told to", async () => {
    const { replica } = await vaultOf({ "x/a.md": "Old\n", "x/a.png": "old" });
    const files = { "a.md": "Other\n", "a.png": "other" };
    expect(await importFiles(replica, sourcesOf(files), { replace: true, into: "x/" })).toMatchObject({
      replaced: 2,
    });
    expect(Object.values(await exported(replica)).map(fromUtf8)).toEqual(Object.values(files));
  });

  it("gives a fresh id to a file whose earlier page was deleted or moved", async () => {
    const files = { "deleted.md": "D\n", "moved.md": "M\n" };
    const { replica } = await vaultOf(files);
    await replica.change(async (draft) => {
      await draft.delete(await draft.at("deleted.md"));
      await draft.move((await draft.at("moved.md")).id, "there.md");
    });
    await importFiles(replica, sourcesOf(files));
    expect([await pathsOf(replica), (await replica.pages.trash()).length]).toEqual([
      ["deleted.md", "moved.md", "there.md"],
      1,
    ]);
  });
});

it("names what it skipped or could not take, and takes the rest", async () => {
  const replica = await newVault();
  const long = `${"m/".repeat(70)}a.md`;
  const files = sourcesOf({
    "a.md": "A",
    ".git/a": "",
    ".git/b": "",
    ".okfignore": "*.tmp",
    "b.tmp": "",
    [long]: "",
    "z.md": "Z",
  });
  const broken = {
    path: "broken.md",
    size: 1,
    read: () => {
      throw new Error("It was unplugged.");
    },
  };
  const { skipped, failed } = await importFiles(replica, [...files, broken]);
  expect([skipped, failed].map((remarks) => remarks.map(({ path }) => path))).toEqual([
    [".git/", ".okfignore", "b.tmp"],
    ["broken.md", long],
  ]);
  expect(await pathsOf(replica)).toEqual(["a.md", "z.md"]);
});

describe("zips", () => {
  const zipOf = (files, options = {}) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, toUtf8(text)])), options);
  const importZip = async (replica, bytes) => importFiles(replica, await zipSources(new Blob([bytes])));
  /** Rewrites a number in the directory's first entry. */
  const patched = (zip, offset, number) => {
    const view = new DataView(zip.buffer);
    view.setUint32(view.getUint32(zip.length - 6, true) + offset, number, true);
    return zip;
  };
  const claiming = (zip, size) => patched(zip, 24, size);

  it("carry a vault out and in again", async () => {
    const { replica } = await vaultOf({ ...ORDINARY, ...ODD });
    const fresh = await newVault();
    const zip = await collect(exportZip(replica));
    expect(comparable(unzipSync(zip))).toEqual(comparable(await exported(replica, true)));
    await importZip(fresh, zip);
    expect(comparable(await exported(fresh))).toEqual(comparable(await exported(replica)));
  });

  it("give the same as the folder that was zipped, on any system", async () => {
    const replica = await newVault();
    await importZip(
      replica,
      zipOf({
        "notes/a.md": "A",
        "notes\\x\\b.md": "B",
        "./notes/c.md": "C",
        "__MACOSX/notes/._a.md": "",
      }),
    );
    expect(await pathsOf(replica)).toEqual(["a.md", "c.md", "x/b.md"]);
  });

  it("have names read in the code page of Windows where they are not UTF-8", async () => {
    const zip = zipOf({ "caf#.md": "A" });
    zip[zip.lastIndexOf("#".charCodeAt(0))] = 0x82;
    expect((await zipSources(new Blob([zip]))).files).toMatchObject([{ path: "café.md" }]);
  });

  it.each(["../a.md", "x/../../a.md", "/etc/a.md", "..\\a.md", "C:\\a.md"])(
    "are refused whole for the name %s",
    async (name) => {
      const replica = await newVault();
      await expect(importZip(replica, zipOf({ "b.md": "B", [name]: "A" }))).rejects.toMatchObject({
        code: "invalid-path",
      });
      expect(await pathsOf(replica)).toEqual([]);
    },
  );

  it("are refused if they would unpack to too much, have a password, or are cut short", async () => {
    const zips = [
      claiming(zipOf({ a: "A" }), 2 ** 30),
      patched(zipOf({ a: "A" }), 8, 1),
      zipOf({ a: "A" }).slice(0, 40),
    ];
    const codes = await Promise.all(zips.map((zip) => zipSources(new Blob([zip])).catch(({ code }) => code)));
    expect(codes).toEqual(["limit", "unsupported", "invalid"]);
  });

  it.each(["a.md", "a.bin"])("have %s left out if it is larger than it says, or damaged", async (name) => {
    const damaged = zipOf({ [name]: "Original" }, { level: 0 });
    damaged[String.fromCharCode(...damaged).indexOf("Original")]++;
    for (const zip of [claiming(zipOf({ [name]: "0".repeat(2 ** 22) }), 10), damaged]) {
      expect(await importZip(await newVault(), zip)).toMatchObject({
        pages: 0,
        attachments: 0,
        failed: [{ path: name }],
      });
    }
  });
});
