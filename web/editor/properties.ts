/** How each field is offered for editing, and what the typing in that control does to the page. */
import { OkfError } from "../../core/errors.ts";
import { type Content, type Field, WHOLE_BLOCK } from "../../core/okf/content.ts";
import { editField, setField } from "../../core/okf/fields.ts";
import { parseFile } from "../../core/okf/file.ts";
import { withLineEnds } from "../../core/okf/lines.ts";
import { fieldTexts, fieldValue } from "../../core/okf/values.ts";
import { isList, listOf, readYaml, type Value } from "../../core/okf/yaml.ts";

export type Property = { readonly key: string } & (
  | { readonly control: "text" | "yaml"; readonly text: string }
  | { readonly control: "switch"; readonly on: boolean }
  | { readonly control: "list"; readonly items: readonly string[] }
);

const LIST_KEYS = ["tags", "aliases"];

const isOneLine = (value: Value) =>
  value === null || (typeof value !== "object" && !String(value).includes("\n"));

export function propertyOf({ key, source }: Field): Property {
  const content = { fields: [{ key, source }] };
  const value = fieldValue(content, key) ?? null;
  if (key === WHOLE_BLOCK || !listOf(value).every(isOneLine))
    return { key, control: "yaml", text: source.trimEnd() };
  if (typeof value === "boolean") return { key, control: "switch", on: value };
  const texts = fieldTexts(content, key);
  return isList(value) || LIST_KEYS.includes(key)
    ? { key, control: "list", items: [...new Set(texts)] }
    : { key, control: "text", text: texts[0] ?? "" };
}

/** What was text stays text. Otherwise `3` is a number and `true` a switch, as they would be in the file. */
export function withText(content: Content, key: string, typed: string): Content {
  const [old, text] = [fieldValue(content, key), typed.trim()];
  if (old === undefined && LIST_KEYS.includes(key)) return withItems(content, key, itemsIn(text));
  const read = typeof old === "string" || key === "title" ? text : readYaml(text, "core");
  const literal = (typeof read === "number" || typeof read === "boolean") && String(read) === text;
  return setField(content, key, literal ? read : text);
}

export const itemsIn = (typed: string): string[] => typed.split(",").flatMap((item) => item.trim() || []);

/** The items that stay keep their kind, so a list of numbers does not turn into one of texts. */
export function withItems(content: Content, key: string, items: readonly string[]): Content {
  const [values, texts] = [listOf(fieldValue(content, key)), listOf(fieldValue(content, key, "typed"))];
  const tidy = key === "tags" ? items.map((item) => item.replace(/^#/, "")) : items;
  const list = [...new Set(tidy)].map((item) =>
    key === "tags" ? item : (values[texts.indexOf(item)] ?? item),
  );
  return setField(content, key, list);
}

/** `typed` is the field's own lines, key included. */
export function withYaml(content: Content, key: string, typed: string): Content {
  const { content: read, warnings } = parseFile(`---\n${typed.trimEnd()}\n---\n`);
  const [field, ...others] = read.fields;
  if (!read.frame || read.body) {
    throw new OkfError(
      "invalid",
      `This is not valid YAML, so it is not saved. ${warnings[0]?.message.replace(/^.*?: /, "") ?? ""}`,
    );
  }
  if (key === WHOLE_BLOCK) return { ...content, fields: read.fields };
  if (field?.key !== key || others.length > 0) {
    throw new OkfError("invalid", `Start with "${key}:", and indent the lines under it.`);
  }
  return editField(content, key, (_source, lineEnd) => ({
    ...field,
    source: withLineEnds(field.source, lineEnd),
  }));
}
