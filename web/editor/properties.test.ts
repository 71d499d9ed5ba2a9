import { expect, test } from "vitest";
import { emitFile, parseFile } from "../../core/okf/file.ts";
import { propertyOf, withItems, withText, withYaml } from "./properties.ts";

const FILE =
  '---\r\ntype: Note\r\nzip: "01234"\r\ncount: 3\r\ndone: false\r\nyears: [2020]\r\nmeta:\r\n  a: 1\r\n---\r\nText.\r\n';
const { content } = parseFile(FILE);

test("each value gets the control that cannot garble it", () => {
  expect(content.fields.map((field) => propertyOf(field).control)).toEqual([
    "text",
    "text",
    "text",
    "switch",
    "list",
    "yaml",
  ]);
});

test("a change touches one field, and keeps the kind of its value", () => {
  expect(emitFile(withText(content, "zip", "99"))).toBe(FILE.replace("01234", "99"));
  expect(emitFile(withText(content, "count", "4"))).toBe(FILE.replace("count: 3", "count: 4"));
  expect(emitFile(withItems(content, "years", ["2020", "later"]))).toBe(FILE.replace("2020", "2020, later"));
  expect(emitFile(withYaml(content, "meta", "meta:\n  a: 2\n"))).toBe(FILE.replace("a: 1", "a: 2"));
  expect(withText(content, "tags", "#one, two,").fields.at(-1).entries).toEqual(["one", "two"]);
});

test.each(["meta: [", "other: 1", "meta: 1\ntype: X", "meta: 1\n---\ntext"])("%j is refused", (typed) => {
  expect(() => withYaml(content, "meta", typed)).toThrow(/not valid YAML|Start with "meta:"/);
});
