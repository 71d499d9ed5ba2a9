import fc from "fast-check";
import { expect, test } from "vitest";
import { addEntry, newContent, removeEntry, setField, withBody, withEntries } from "./fields.ts";
import { emitFile, parseFile } from "./file.ts";
import { rubble, SOURCES, tidyFile } from "./testing/frontmatter.ts";
import { entriesOf, entryOf, fieldValue } from "./values.ts";

const contentOf = (text) => parseFile(text).content;
const edited = (block, edit) => emitFile(edit(contentOf(`---\n${block}---\n`))).slice(4, -4);

/** The file reads back as the content, and but for `key` is as it was. */
function expectOnly(key, before, after) {
  const others = ({ frame, fields, body }) => [frame, fields.filter((field) => field.key !== key), body];
  expect(others(after)).toEqual(others(before));
  expect(contentOf(emitFile(after))).toEqual(after);
  if (before.frame[0].endsWith("\r\n")) expect(emitFile(after)).not.toMatch(/[^\r]\n/);
}

const text = fc.oneof(
  rubble,
  fc.string({ unit: "grapheme" }),
  fc.constantFrom("no", "1.10", "null", "2026-03-04"),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: "small" },
    text,
    fc.oneof(fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "b c", "__proto__", "x: y"), tie("value"), { maxKeys: 3 }),
  ),
}));

test("F9: setting or removing a field changes only that key's lines", () => {
  const key = fc.constantFrom("title", "version", "note", "__proto__", "größe", "fresh", "a: b", "#", "1");
  fc.assert(
    fc.property(tidyFile, key, fc.option(value, { nil: undefined }), (file, key, value) => {
      const before = contentOf(file);
      const after = setField(before, key, value);
      expect(JSON.stringify(fieldValue(after, key))).toBe(JSON.stringify(value));
      expectOnly(key, before, after);
    }),
    { numRuns: 600 },
  );
});

test("adding or removing an entry changes only that key's lines", () => {
  const item = fc.oneof(
    fc.tuple(
      fc.constant("tags"),
      text.filter((tag) => tag.trim() !== ""),
    ),
    fc.tuple(fc.constantFrom("verified", "sources"), fc.record({ by: text, extra: value })),
  );
  fc.assert(
    fc.property(tidyFile, item, (file, [key, item]) => {
      const before = contentOf(file);
      const [entries, entry] = [entriesOf(before, key), entryOf(key, item)];
      const added = addEntry(before, key, item);
      const removed = removeEntry(added, key, item);
      expect(entriesOf(added, key)).toEqual([...new Set([...entries, entry])]);
      expect(entriesOf(removed, key)).toEqual(entries.filter((other) => other !== entry));
      expectOnly(key, before, added);
      const rest = (content) =>
        emitFile({ ...content, fields: content.fields.filter((field) => field.key !== key) });
      // The comment above an entry that the file had stays, and may then belong to the next key.
      if (!entries.includes(entry)) expect(rest(removed)).toBe(rest(before));
    }),
    { numRuns: 500 },
  );
});

test("a set's source can be made to list any part of its entries and more", () => {
  for (const key of ["tags", "verified", "sources"]) {
    for (const source of SOURCES[key]) {
      const entries = [
        ...entriesOf({ fields: [{ key, source }] }, key).slice(1),
        key === "tags" ? "new" : '{"id":"n"}',
      ];
      const field = withEntries(key, source, entries, "\n");
      expect(contentOf(`---\n${field.source}---\n`).fields).toEqual([{ ...field, entries }]);
    }
  }
});

test.each([
  ["tags:\n- zebra\n- apple\nb: 1\n", "tags:\n- zebra\n- apple\n- new\nb: 1\n"],
  ["tags: [ 'a',b ] # mine\n", "tags: [ 'a',b,new ] # mine\n"],
  ["tags: []\n", "tags: [new]\n"],
  ["# Why\ntags: old\n", "# Why\ntags: [old, new]\n"],
  ["a: 1\n", "a: 1\ntags: [new]\n"],
  ["a: &x 1\nb: *x\n", "a: &x 1\nb: *x\ntags: [new]\n"],
  ["{a: 1.10}\n", "a: 1.10\ntags: [new]\n"],
])("a tag joins %j in its own style", (before, after) => {
  expect(edited(before, (content) => addEntry(content, "tags", "new"))).toBe(after);
});

test("removing a tag takes its line and leaves the comments", () => {
  const block = "tags:\n  - a\n  # about b\n  - b\n";
  expect(edited(block, (content) => removeEntry(content, "tags", "a"))).toBe("tags:\n  # about b\n  - b\n");
});

test("an entry is the same however it is spelled", () => {
  const entries = (source) => contentOf(`---\n${source}---\n`).fields[0].entries;
  expect(entries("verified: {at: 2026-06-01, by: 'human:kim'}\n")).toEqual(
    entries('verified:\n- by: human:kim\n  at: "2026-06-01"\n'),
  );
});

test("a changed value keeps its comments, and an unchanged one its spelling", () => {
  const block = "# Ask first.\nowner: 'ops #1'   # since March\nn: 1.10\n";
  expect(edited(block, (content) => setField(setField(content, "owner", "no"), "n", 1.1))).toBe(
    '# Ask first.\nowner: "no"   # since March\nn: 1.10\n',
  );
});

test("a plain note gets its frame behind the byte order mark, in its own line ends", () => {
  expect(emitFile(setField(contentOf("\uFEFFOne.\r\n"), "type", "Note"))).toBe(
    "\uFEFF---\r\ntype: Note\r\n---\r\nOne.\r\n",
  );
});

test.each([
  ["---\ntitle: a: b\n---\n", "type", "Note", /line 2/],
  ["", "_id", "ab", /another name/],
  ["", "type", " ", /short text/],
  ["---\na: &x 1\nb: *x\n---\n", "a", 2, /cannot be changed/],
])("F7: in %j, %s cannot be set", (file, key, value, message) => {
  expect(() => setField(contentOf(file), key, value)).toThrow(message);
});

test("F7: frontmatter that was mended in the text takes the field, and gets no block above it", () => {
  const mended = { fields: [], body: "---\ntags: [a]\n---\nText" };
  expect(emitFile(setField(mended, "type", "Note"))).toBe("---\ntags: [a]\ntype: Note\n---\nText");
  expect(emitFile(addEntry(mended, "tags", "b"))).toBe("---\ntags: [a, b]\n---\nText");
});

test("F7: a body that brings its own frontmatter never makes a second block", () => {
  const page = contentOf("---\r\ntype: Note\r\nv: 1.0\r\n---\r\nOld.\r\n");
  expect(emitFile(withBody(page, "---\ntype: Metric\nn: 007\n---\nNew.\n"))).toBe(
    "---\r\ntype: Metric\r\nv: 1.0\r\nn: 007\r\n---\r\nNew.\r\n",
  );
  expect(() => withBody(page, "---\ntitle: a: b\n---\n")).toThrow(/Line 2/);
  expect(
    emitFile(newContent({ type: "Note", title: "A: b", body: "---\ntitle: T\ntags: [x]\n---\nHi" })),
  ).toBe('---\ntype: Note\ntitle: "A: b"\ntags: [x]\n---\nHi');
});
