/** Edits of a page's frontmatter. Each changes only the lines of its key, and returns the whole content. */
import { COLLECTION_STYLE, CORE_SCHEMA, eventsToAst, present } from "js-yaml";
import { OkfError } from "../errors.ts";
import { type Content, type Field, SET_KEYS, WHOLE_BLOCK } from "./content.ts";
import { emitFile, framed, frontmatterFault, lifted, parseFile } from "./file.ts";
import { cutBlock } from "./frontmatter.ts";
import { lineEndOf, withLineEnds } from "./lines.ts";
import { withEntries } from "./sets.ts";
import { respell } from "./spelling.ts";
import { isStampKey } from "./stamp.ts";
import { entriesOf, entryOf, fieldFrom, fieldValue, fieldValues, textOf } from "./values.ts";
import { isList, parseYaml, type Value } from "./yaml.ts";

export { withEntries };

export const DEFAULT_TYPE = "Note";

type FieldEdit = (source: string | undefined, lineEnd: string) => Field | undefined;

/** Every edit comes through here. Throws `invalid` rather than leave frontmatter that would not be read back. */
export function editField(page: Content, key: string, edit: FieldEdit): Content {
  const content = lifted(page);
  if (!key || isStampKey(key))
    throw new OkfError("invalid", `A field cannot be named "${key}". Choose another name.`);
  const fault = frontmatterFault(content);
  if (fault)
    throw new OkfError("invalid", `Mend line ${fault.line} before you set a field. ${fault.message}`);
  const { frame, body } = framed(content);
  const lineEnd = lineEndOf(frame[0]);
  const { parts, tail } = partsOf(content.fields, lineEnd);
  const old = parts.find((part) => part.key === key);
  const changed = edit(old?.source, lineEnd);
  if (changed?.source === old?.source) return content;
  const fields = old
    ? parts.flatMap((part) => (part === old ? (changed ?? []) : part))
    : parts.concat(changed ?? []);
  const read = parseFile(emitFile({ frame: [frame[0], tail + frame[1]], fields, body: "" }));
  if (read.content.frame) return { ...read.content, body };
  throw new OkfError("invalid", `"${key}" cannot be changed so. ${read.warnings[0]?.message ?? ""}`);
}

/** A block that is held whole is cut for the length of one edit. */
function partsOf(fields: readonly Field[], lineEnd: string): { parts: readonly Field[]; tail: string } {
  if (!fields.some(({ key }) => key === WHOLE_BLOCK)) return { parts: fields, tail: "" };
  const block = fields.map(({ source }) => source).join("");
  let cut = cutBlock(block);
  if (cut.kind === "whole" && !/(?:^|\s)#/.test(block))
    cut = cutBlock(withLineEnds(inBlockStyle(block), lineEnd));
  if (cut.kind === "keys") return cut;
  throw new OkfError(
    "invalid",
    "This frontmatter does not have each key on a line of its own. Edit it as text.",
  );
}

function inBlockStyle(source: string): string {
  const contents =
    eventsToAst(parseYaml(source, "core").events, { source, schema: CORE_SCHEMA })[0]?.contents ?? null;
  if (contents?.kind === "mapping") contents.style = COLLECTION_STYLE.BLOCK;
  return present([{ contents, directives: [] }], { schema: CORE_SCHEMA, lineWidth: -1 });
}

/** `undefined` removes the field. A value that the field already has changes nothing. */
export function setField(page: Content, name: string, value: Value | undefined): Content {
  const content = lifted(page);
  const key = name.normalize("NFC");
  if (JSON.stringify(fieldValue(content, key)) === JSON.stringify(value)) return content;
  if (key === "type" && value !== undefined && !textOf(value)) {
    throw new OkfError("invalid", 'A type is a short text, such as "Note". To have none, remove the field.');
  }
  if (SET_KEYS.includes(key) && isList(value)) {
    return setEntries(
      content,
      key,
      value.map((item) => entryOf(key, item)),
    );
  }
  return editField(content, key, (source, lineEnd) =>
    value === undefined ? undefined : fieldFrom(key, respell(key, source, value, lineEnd)),
  );
}

export const removeField = (content: Content, key: string): Content => setField(content, key, undefined);

export const setFields = (
  content: Content,
  values: Iterable<readonly [string, Value | undefined]>,
): Content => [...values].reduce((edited, [key, value]) => setField(edited, key, value), content);

function setEntries(page: Content, key: string, entries: readonly string[]): Content {
  const content = lifted(page);
  const [before, after] = [entriesOf(content, key), new Set(entries)];
  if (before.length === after.size && before.every((entry) => after.has(entry))) return content;
  return editField(content, key, (source, lineEnd) => withEntries(key, source ?? null, entries, lineEnd));
}

/** `key` is one of `SET_KEYS`, and `item` a tag, a verification or a source. */
export const addEntry = (content: Content, key: string, item: Value): Content =>
  setEntries(content, key, [...entriesOf(lifted(content), key), entryOf(key, item)]);

export function removeEntry(content: Content, key: string, item: Value): Content {
  const removed = entryOf(key, item);
  return setEntries(
    content,
    key,
    entriesOf(lifted(content), key).filter((entry) => entry !== removed),
  );
}

/**
 * Replaces the body, in the page's own line ends. Frontmatter at the top of `text` is set as fields, so that a
 * file never gets a second block, and is refused if it does not parse.
 */
export function withBody(content: Content, text: string): Content {
  const lineEnd = lineEndOf(content.frame?.[0] ?? content.body);
  const body = lineEnd === "\n" ? text : withLineEnds(text, lineEnd);
  const sent = parseFile(body).content;
  if (!content.frame && content.fields.length === 0) return sent;
  const fault = frontmatterFault(sent);
  if (fault)
    throw new OkfError(
      "invalid",
      `Line ${fault.line} of the text: ${fault.message} Mend it, or leave it out.`,
    );
  const merged = sent.fields.reduce(
    (edited, field) =>
      field.key === WHOLE_BLOCK
        ? setFields(edited, fieldValues(sent))
        : editField(edited, field.key, () => field),
    content,
  );
  return { frame: merged.frame, fields: merged.fields, body: sent.body };
}

export interface NewPage {
  readonly type: string;
  readonly title?: string;
  readonly fields?: Iterable<readonly [string, Value | undefined]>;
  /** It may have frontmatter of its own, as a template does. What is given beside it wins. */
  readonly body?: string;
}

export function newContent({ type, title, fields = [], body = "" }: NewPage): Content {
  const given = [["type", type], ...(title ? [["title", title] as const] : []), ...fields] as const;
  return setFields(withBody(setFields({ fields: [], body: "" }, given), body), given);
}
