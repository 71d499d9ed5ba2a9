/** Any text in, the same text out. */
import { type Content, type Field, type Frame, WHOLE_BLOCK } from "./content.ts";
import { type Cut, cutBlock } from "./frontmatter.ts";
import { lineAt, lineEndOf } from "./lines.ts";
import { evidentStamp, isStampKey, readStamp, type Stamp, stampLines, withoutStampLines } from "./stamp.ts";
import { fieldFrom, type Fields, fieldText, fieldValue } from "./values.ts";
import { listOf } from "./yaml.ts";

export type { Stamp };

export interface Warning {
  /** `frontmatter`: it cannot be held as fields, and stays in the body until it is mended. */
  readonly kind: "frontmatter" | "tags";
  /** `value`: the fault is in the value on that line. `stamp`: the YAML is sound, but has another system's `_id`. */
  readonly cause?: "value" | "stamp";
  /** From 1. */
  readonly line: number;
  readonly message: string;
}

export interface ParsedFile {
  readonly content: Content;
  /** Its lines are not in `content`, unless a `frontmatter` warning left the whole block in the body. */
  readonly stamp?: Stamp;
  readonly warnings: readonly Warning[];
}

const OPENING = /^\uFEFF?---[ \t]*\r?\n/;
const CLOSING = /\n(---[ \t]*(?:\r?\n|$))/g;
/** Tells frontmatter that went wrong from prose between two rules. */
const STARTS_WITH_KEY = /^(?:[ \t]*(?:#.*)?\r?\n){0,64}[ \t]*["']?[\p{L}_][\p{L}\p{N}_.-]*["']?:/u;

const LONE_RETURNS: Warning = {
  kind: "frontmatter",
  line: 1,
  message: "The frontmatter stays as text: its lines end in CR alone. Save the file with LF or CRLF.",
};

export function parseFile(text: string): ParsedFile {
  const note = { content: { fields: [], body: text }, warnings: [] };
  const open = OPENING.exec(text)?.[0];
  if (!open) return /^\uFEFF?---\r[^\n]/.test(text) ? { ...note, warnings: [LONE_RETURNS] } : note;
  CLOSING.lastIndex = open.length - 1;
  const closing = CLOSING.exec(text);
  const block = text.slice(open.length, closing ? closing.index + 1 : undefined);
  const warning = (kind: Warning["kind"], offset: number, message: string) => ({
    kind,
    line: lineAt(text, open.length + offset),
    message,
  });
  const keptAsText = (offset: number, reason: string, cause?: Warning["cause"]): ParsedFile => ({
    content: note.content,
    stamp: evidentStamp(block),
    warnings: [{ ...warning("frontmatter", offset, `The frontmatter stays as text: ${reason}.`), cause }],
  });
  if (!closing) return STARTS_WITH_KEY.test(block) ? keptAsText(-1, 'no "---" line closes it') : note;

  const cut = cutBlock(block);
  if (cut.kind === "invalid") {
    const meant = STARTS_WITH_KEY.test(block) || /^(?:type|title|tags):/m.test(block);
    const cause = cut.reason.startsWith("duplicated") ? undefined : "value";
    return meant ? keptAsText(cut.offset, explain(cut.reason, block, cut.offset), cause) : note;
  }
  const offsetOf = (pattern: RegExp) => Math.max(0, block.search(pattern));
  const all = fieldsOf(block, cut);
  if (hasEmptyType(all))
    return keptAsText(offsetOf(/^type/m), '"type" is empty. Name one, or remove the line', "value");
  const stamp = /_(?:id|rev)\b/.test(block) ? readStamp(block, all, takesStamp(all)) : undefined;
  if (stamp === "foreign")
    return keptAsText(offsetOf(/^_(?:id|rev)\b/m), `its "_id" or "_rev" is another system's`, "stamp");

  const { fields, tail } = withoutStamp(all);
  const frame: Frame = [open, tail + (closing[1] ?? "")];
  const tags = fieldValue(all, "tags", "typed");
  const commas = typeof tags === "string" && tags.includes(",");
  return {
    content: { frame, fields, body: text.slice(closing.index + closing[0].length) },
    stamp,
    warnings: commas ? [warning("tags", offsetOf(/^tags/m), COMMA_ADVICE)] : [],
  };
}

const COMMA_ADVICE = '"tags" has commas but no brackets, so it is one tag. Write [one, two] for several.';

function explain(reason: string, block: string, offset: number): string {
  const rest = block.slice(offset);
  const line = block.slice(block.lastIndexOf("\n", offset) + 1, offset + 2);
  if (reason.startsWith("duplicated"))
    return `the key "${/^[^:"'\n]{0,80}/.exec(rest)?.[0] ?? ""}" is there twice`;
  if (rest.startsWith(":")) return 'a value has ": " in it. Put the value in quotes';
  if (line.includes(": {{")) return 'a value starts with "{{". Put the value in quotes';
  return line.startsWith("\t")
    ? "a line is indented with a tab. Use spaces"
    : `it is not valid YAML (${reason})`;
}

interface Cutting extends Fields {
  readonly tail: string;
}

function fieldsOf(block: string, cut: Exclude<Cut, { kind: "invalid" }>): Cutting {
  if (cut.kind === "whole" || cut.linked) return { fields: [{ key: WHOLE_BLOCK, source: block }], tail: "" };
  return { fields: cut.parts.map(({ key, source }) => fieldFrom(key, source)), tail: cut.tail };
}

function hasEmptyType(content: Fields): boolean {
  const type = fieldValue(content, "type", "typed");
  return type !== undefined && (typeof type === "string" ? type.trim() === "" : listOf(type).length === 0);
}

/** Comments around a stamp's line pass to what follows it. */
function withoutStamp(all: Cutting): Cutting {
  const fields: Field[] = [];
  let carried = "";
  for (const field of all.fields) {
    if (isStampKey(field.key)) carried += withoutStampLines(field.source);
    else if (field.key === WHOLE_BLOCK) fields.push({ ...field, source: withoutStampLines(field.source) });
    else {
      fields.push(carried ? { ...field, source: carried + field.source } : field);
      carried = "";
    }
  }
  return { fields, tail: carried + all.tail };
}

/** Whether the file is a concept whose frontmatter has room for two more lines. Any other is never stamped. */
export function takesStamp(content: Fields): boolean {
  const whole = content.fields.find(({ key }) => key === WHOLE_BLOCK);
  return fieldText(content, "type") !== undefined && (!whole || cutBlock(whole.source).kind === "keys");
}

/** Gives content that has no frame one, in the body's own line ends and behind its byte order mark. */
export function framed(content: Content): Content & { frame: Frame } {
  if (content.frame) return { ...content, frame: content.frame };
  const mark = content.body.startsWith("\uFEFF") ? "\uFEFF" : "";
  const rule = `---${lineEndOf(content.body)}`;
  return { frame: [mark + rule, rule], fields: content.fields, body: content.body.slice(mark.length) };
}

/** The stamp is left out of a file that takes none. */
export function emitFile(content: Content, stamp?: Stamp): string {
  if (!content.frame && content.fields.length === 0) return content.body;
  const { frame, fields, body } = framed(content);
  const [open, close] = frame;
  const lineEnd = lineEndOf(open);
  const stamped = stamp && takesStamp(content) ? stampLines(stamp, lineEnd) : "";
  const gap = body && !close.endsWith("\n") ? lineEnd : "";
  return open + stamped + fields.map(({ source }) => source).join("") + close + gap + body;
}

/** Frontmatter that was typed or mended in a page's text, taken as its fields. Any other content is returned itself. */
export function lifted(content: Content): Content {
  const read = content.frame || content.fields.length > 0 ? undefined : parseFile(content.body).content;
  return read?.frame ? read : content;
}

/** Why the page's frontmatter is text in its body, if it is. No field can be set until that is mended. */
export const frontmatterFault = (content: Content): Warning | undefined =>
  content.frame ? undefined : parseFile(content.body).warnings.find(({ kind }) => kind === "frontmatter");
