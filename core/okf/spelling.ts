/** How values that come without source text are written, and how a field's source takes a change. */
import { dump } from "js-yaml";
import { withLineEnds } from "./lines.ts";
import { isList, type Value } from "./yaml.ts";

const OPTIONS = { lineWidth: -1, quoteStyle: "double", noRefs: true } as const;
const DATE = /^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[-+]\d\d:\d\d))?$/;

const isScalar = (value: Value | undefined) => typeof value !== "object" || value === null;

/** On one line, and safe inside brackets. Text is quoted only where some YAML reader would take it for more. */
export function inline(value: Value): string {
  if (typeof value === "string" && DATE.test(value)) return value;
  if (isList(value)) return `[${value.map(inline).join(", ")}]`;
  if (isScalar(value)) return dump([value], { ...OPTIONS, flowLevel: 0 }).slice(1, -2);
  const pairs = Object.entries(value).map(([key, item = null]) => `${inline(key)}: ${inline(item)}`);
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

/** What follows a key's colon, up to its last line end. Scalars and flat collections share the key's line. */
function afterColon(value: Value): string {
  if (typeof value === "string" && !/[\r\n]/.test(value) && !DATE.test(value)) {
    return dump({ key: value }, OPTIONS).slice("key:".length, -1);
  }
  if (isScalar(value) || Object.values(value).every(isScalar)) return ` ${inline(value)}`;
  if (isList(value)) return value.map((item) => `\n  - ${inline(item)}`).join("");
  return dump({ key: value }, OPTIONS)
    .slice("key:".length)
    .replace(/\n(?:\.\.\.\n)?$/, "");
}

const ASIDES = /^(?:[ \t]*(?:#.*)?\r?\n)*/;
const KEY = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|.+?)[ \t]*:(?=\s)/;
const TRAILING_COMMENT = /^[ \t]*(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|(?!["'])[^#\n]*?[^#\s])?([ \t]+#.*)/;

/** A field's source in three: the comments above it, its key with the colon, and the rest. */
export function splitSource(source: string): [asides: string, key: string, rest: string] {
  const asides = ASIDES.exec(source)?.[0] ?? "";
  const key = KEY.exec(source.slice(asides.length))?.[0] ?? "";
  return [asides, key, source.slice(asides.length + key.length)];
}

/** The field with another value. The comments above it and on its first line stay. */
export function respell(key: string, source: string | undefined, value: Value, lineEnd: string): string {
  const [asides, typedKey, rest] = splitSource(source ?? "");
  const comment = TRAILING_COMMENT.exec(rest.slice(0, 4096))?.[1] ?? "";
  const lines = `${afterColon(value)}\n`.replace("\n", () => `${comment}\n`);
  return asides + (typedKey || `${inline(key)}:`) + withLineEnds(lines, lineEnd);
}
