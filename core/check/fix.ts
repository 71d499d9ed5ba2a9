/** The repairs that cannot change what a file's author meant. */
import { DEFAULT_TYPE, setField } from "../okf/fields.ts";
import { emitFile, frontmatterFault, parseFile } from "../okf/file.ts";
import { isIndexOrLog } from "../okf/paths.ts";
import { OkfError } from "../errors.ts";
import { fieldText, fieldValue } from "../okf/values.ts";

const MAX_MENDED_LINES = 32;
const KEY_AND_VALUE = /^([ -]*[\w.-]+: +)([^\s"'|>&].*?)(?<![ \t])([ \t]+#.*|[ \t]*)(\r?)$/;
const EMPTY_TYPE = /^type:[ \t]*(?:""|''|\[\]|~|null)?(?=[ \t]*\r?$|[ \t]+#)/;

/** Quotes a value that YAML cannot read bare. One that opens a list or a mapping is left for its author. */
function mendLine(line: string): string {
  if (EMPTY_TYPE.test(line)) return line.replace(EMPTY_TYPE, `type: ${DEFAULT_TYPE}`);
  return line.replace(KEY_AND_VALUE, (whole, key: string, value: string, after: string, lineEnd: string) =>
    /^(?:\[(?!\[)|\{(?!\{))/.test(value) ? whole : key + JSON.stringify(value) + after + lineEnd,
  );
}

/** Undefined unless the whole frontmatter then reads. */
function mended(text: string): string | undefined {
  const lines = text.split("\n");
  for (let tries = 0; tries < MAX_MENDED_LINES; tries++) {
    const fault = frontmatterFault(parseFile(lines.join("\n")).content);
    if (!fault) return lines.join("\n");
    const line = lines[fault.line - 1] ?? "";
    if (fault.cause !== "value" || mendLine(line) === line) return undefined;
    lines[fault.line - 1] = mendLine(line);
  }
  return undefined;
}

/** Mends frontmatter, splits tags at their commas, and gives a plain note a type. Any other text comes back as it is. */
export function fixFile(path: string, text: string): string {
  const readable = mended(text);
  if (readable === undefined) return text;
  const { content, stamp, warnings } = parseFile(readable);
  const tags = warnings.some(({ kind }) => kind === "tags") ? fieldText(content, "tags") : undefined;
  const untyped = !isIndexOrLog(path) && fieldValue(content, "type") === undefined;
  try {
    const tagged = tags ? setField(content, "tags", tags.match(/[^,\s](?:[^,]*[^,\s])?/g) ?? []) : content;
    const fixed = untyped ? setField(tagged, "type", DEFAULT_TYPE) : tagged;
    return fixed === content ? readable : emitFile(fixed, stamp);
  } catch (error) {
    if (error instanceof OkfError) return readable;
    throw error;
  }
}
