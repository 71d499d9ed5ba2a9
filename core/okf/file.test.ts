import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { WHOLE_BLOCK } from "./content.ts";
import { emitFile, parseFile, takesStamp } from "./file.ts";
import { plainKeys, plainValue } from "./plain-yaml.ts";
import { nearlyPlain, rubble, tidyFile } from "./testing/frontmatter.ts";
import { fieldValues } from "./values.ts";
import { parseYaml } from "./yaml.ts";

const stamp = { id: "0123456789abcdef0123456789abcdef", rev: "0123456789ab-01234567" };
const STAMP = `_id: ${stamp.id}\n_rev: ${stamp.rev}\n`;
const framedBy = (block) => `---\n${block}---\nText.\n`;

const anyFile = fc.oneof(
  tidyFile,
  fc.string({ unit: "binary" }),
  fc.tuple(rubble, rubble).map(([block, rest]) => `---\n${block}\n---${rest}`),
  nearlyPlain.map((block) => framedBy(`type: Note\n${block}`)),
);

test("any text comes back as it went in, with or without a stamp on the way", () => {
  fc.assert(
    fc.property(anyFile, (text) => {
      const { content } = parseFile(text);
      expect(emitFile(content)).toBe(text);
      const stamped = parseFile(emitFile(content, stamp));
      expect(stamped.content).toEqual(content);
      expect(stamped.stamp).toEqual(takesStamp(content) ? stamp : undefined);
    }),
    { numRuns: 2000 },
  );
});

test("fields read one by one say what another parser reads in the whole block", () => {
  fc.assert(
    fc.property(tidyFile, (text) => {
      const { content, warnings } = parseFile(text);
      const block = text.slice(text.indexOf("\n") + 1, text.lastIndexOf("---"));
      expect(warnings).toEqual([]);
      expect(JSON.stringify([...fieldValues(content)])).toBe(
        JSON.stringify(Object.entries(parse(block) ?? {})),
      );
    }),
    { numRuns: 300 },
  );
  expect({}.polluted).toBeUndefined();
});

test("what is recognised as plain, the library reads the same", () => {
  let recognised = 0;
  fc.assert(
    fc.property(nearlyPlain, (block) => {
      const [keys, value] = [plainKeys(block), plainValue(block)];
      if (!keys?.length && value === undefined) return;
      recognised++;
      parseYaml(block, "core");
      const read = parseYaml(block, "typed").value;
      if (keys) expect(keys.map(({ key }) => key)).toEqual(Object.keys(read));
      if (value !== undefined) expect([value]).toEqual(Object.values(read));
    }),
    { numRuns: 20_000 },
  );
  expect(recognised).toBeGreaterThan(300);
});

test("a field has the comments above it, and the frame those after the last", () => {
  expect(parseFile("\uFEFF--- \na: 1\n  # a's\n\n# b's\ntags: [x, 1.10]\n# last\n---").content).toEqual({
    frame: ["\uFEFF--- \n", "# last\n---"],
    fields: [
      { key: "a", source: "a: 1\n  # a's\n" },
      { key: "tags", source: "\n# b's\ntags: [x, 1.10]\n", entries: ["x", "1.10"] },
    ],
    body: "",
  });
});

test.each([
  "# Title",
  "",
  "---\n\nA rule, then prose.\n\n---\n",
  "---\n- a\n- b\n---\n",
  "\n---\na: 1\n---\n",
  "---\nText",
])("%j is all body", (text) =>
  expect(parseFile(text)).toEqual({ content: { fields: [], body: text }, warnings: [] }),
);

const bomb = Array.from({ length: 10 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]\n`).join(
  "",
);

test.each([
  ["a colon in a value", "type: Note\ntitle: Soil: a guide\n", 3, /quotes/],
  ["a template", "type: Note\ncreated: {{date}}\n", 3, /quotes/],
  ["a repeated key", "tags: [a]\ntype: Note\ntags: [b]\n", 4, /"tags" is there twice/],
  ["a key repeated in another composition", "é: 1\ne\u0301: 2\n", 3, /twice/],
  ["a tab", "a:\n\t- b\n", 3, /tab/],
  ["an empty type", 'title: A\ntype: ""\n', 3, /empty/],
  ["another system's id", "type: Note\n_id: post.welcome\n", 3, /another system/],
  ["a CouchDB document", `type: Note\n_id: ${stamp.id}\n_rev: 3-9f2c\n`, 3, /another system/],
  ["an id on a note, which would never be written back", `_id: ${stamp.id}\n`, 2, /another system/],
  ["an alias bomb", `a0: &a0 x\n${bomb}`, 9, /aliases/],
  ["an alias of itself", "a: &a [*a]\n", 2, /aliases/],
  ["10,000 levels of nesting", `a: ${"[".repeat(10_000)}${"]".repeat(10_000)}\n`, 2, /depth/i],
  ["over a megabyte", `a: ${"x".repeat(1 << 20)}\n`, 2, /1 MiB/],
])(
  "F7: frontmatter with %s stays in the body, is never stamped, and its line is named",
  (_, block, line, message) => {
    const { content, warnings } = parseFile(framedBy(block));
    expect(warnings).toMatchObject([{ kind: "frontmatter", line, message: expect.stringMatching(message) }]);
    expect(content.fields).toEqual([]);
    expect(emitFile(content, stamp)).toBe(framedBy(block));
  },
);

test.each([
  ["type: Note\nbase: &b {unit: kg}\nweight: *b\n", true],
  ["{type: Note, n: 1}\n", false],
  ["  type: Note\n  n: 1\n", false],
])("%j is one register", (block, stamped) => {
  const { content } = parseFile(framedBy(block));
  expect(content.fields).toEqual([{ key: WHOLE_BLOCK, source: block }]);
  expect([fieldValues(content).get("type"), takesStamp(content)]).toEqual(["Note", stamped]);
});

describe("a stamp", () => {
  test("is found wherever an editor moved it, and costs no comment", () => {
    const parsed = parseFile(
      framedBy(`type: Note\n# Mine\n_rev: '${stamp.rev}'\nb: 1\n_id: "${stamp.id}"\n`),
    );
    expect([parsed.stamp, emitFile(parsed.content)]).toEqual([stamp, framedBy("type: Note\n# Mine\nb: 1\n")]);
  });

  test("still names the page when the type is removed or the rest stops parsing", () => {
    expect(parseFile(framedBy(`${STAMP}a: 1\n`))).toMatchObject({ stamp, warnings: [] });
    expect(parseFile(framedBy(`${STAMP}a: b: c\n`))).toMatchObject({ stamp, warnings: [{ line: 4 }] });
  });

  test("may lack its _rev, and is nothing without its _id", () => {
    expect(parseFile(framedBy(`_id: ${stamp.id}\ntype: Note\n`)).stamp).toEqual({ id: stamp.id });
    expect(parseFile(framedBy(`_rev: ${stamp.rev}\ntype: Note\n`))).toEqual(
      parseFile(framedBy("type: Note\n")),
    );
  });
});

test("frontmatter whose lines end in CR alone is not passed over in silence", () => {
  expect(parseFile("---\rtype: Note\r---\r").warnings).toMatchObject([{ kind: "frontmatter", line: 1 }]);
});

test("a scalar tags is one tag, with a warning if it has commas", () => {
  const { content, warnings } = parseFile(framedBy("type: Note\ntags: soil, water\n"));
  expect([content.fields[1].entries, warnings]).toMatchObject([["soil, water"], [{ kind: "tags", line: 3 }]]);
});

test("text added behind a closing line with no line end does not join it", () => {
  expect(emitFile({ ...parseFile("---\r\na: 1\r\n---").content, body: "B" })).toBe("---\r\na: 1\r\n---\r\nB");
});
