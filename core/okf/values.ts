/** What fields say. Everything here is derived from their source text, and never fails. */
import { type Content, type Field, SET_KEYS, WHOLE_BLOCK } from "./content.ts";
import { plainValue } from "./plain-yaml.ts";
import { isList, isMapping, listOf, type Reading, readYaml, type Value } from "./yaml.ts";

export type Fields = Pick<Content, "fields">;

function pairsOf({ key, source }: Field, reading: Reading): [string, Value][] {
  const plain = reading === "typed" && key !== WHOLE_BLOCK ? plainValue(source) : undefined;
  if (plain !== undefined) return [[key, plain]];
  const mapping = readYaml(source, reading);
  if (!isMapping(mapping)) return [];
  return Object.entries(mapping).map(([name, value = null]) => [key || name.normalize("NFC"), value]);
}

/** In the order of the file. */
export const fieldValues = ({ fields }: Fields, reading: Reading = "core"): Map<string, Value> =>
  new Map(fields.flatMap((field) => pairsOf(field, reading)));

export function fieldValue({ fields }: Fields, key: string, reading: Reading = "core"): Value | undefined {
  const field = fields.find((each) => each.key === key || each.key === WHOLE_BLOCK);
  return field && pairsOf(field, reading).find(([name]) => name === key)?.[1];
}

/** Undefined for anything but a scalar with more than spaces in it. */
export const textOf = (value: Value | undefined): string | undefined =>
  typeof value === "object" || value === undefined ? undefined : String(value).trim() || undefined;

/** A scalar field as typed. */
export const fieldText = (content: Fields, key: string): string | undefined =>
  textOf(fieldValue(content, key, "typed"));

/** The scalars of a list field as typed. A lone scalar is a list of one. */
export const fieldTexts = (content: Fields, key: string): string[] =>
  listOf(fieldValue(content, key, "typed")).flatMap((item) => textOf(item) ?? []);

const LEADING_KEYS = ["id", "resource", "title", "by", "at"];

function sorted(value: Value): Value {
  if (isList(value)) return value.map(sorted);
  if (!isMapping(value)) return value;
  const keys = new Set([...LEADING_KEYS.filter((key) => key in value), ...Object.keys(value).sort()]);
  return Object.fromEntries([...keys].map((key) => [key, sorted(value[key] ?? null)]));
}

/** One spelling for an item of a set, however the file has it: a tag's text, or else JSON with its keys in order. */
export const entryOf = (key: string, item: Value): string =>
  ((key === "tags" ? textOf(item) : undefined) ?? JSON.stringify(sorted(item))).normalize("NFC");

/** The item that an entry stands for. */
export const itemOf = (key: string, entry: string): Value =>
  key === "tags" ? entry : (readYaml(entry, "core") ?? entry);

/** One for each item of a set's list: undefined for an empty one, such as the lone dash that a template leaves. */
export const itemEntries = (content: Fields, key: string): (string | undefined)[] =>
  listOf(fieldValue(content, key, key === "tags" ? "typed" : "core")).map((item) =>
    item === null || item === "" ? undefined : entryOf(key, item),
  );

export const entriesOf = (content: Fields, key: string): string[] => [
  ...new Set(itemEntries(content, key).filter((entry) => entry !== undefined)),
];

export function fieldFrom(key: string, source: string): Field {
  const field = { key, source };
  return SET_KEYS.includes(key) ? { key, source, entries: entriesOf({ fields: [field] }, key) } : field;
}
