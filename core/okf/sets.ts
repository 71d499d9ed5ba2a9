/** Adds and removes the items of a list, in the style that the list already has. */
import type { Field } from "./content.ts";
import { inline, respell, splitSource } from "./spelling.ts";
import { fieldFrom, itemEntries, itemOf } from "./values.ts";

interface ListChange {
  /** For each present item, whether it stays. */
  readonly stays: readonly boolean[];
  readonly added: readonly string[];
}

/** The least change to a set's source that makes it list `entries`. Undefined to leave the key out. */
export function withEntries(
  key: string,
  source: string | null,
  entries: readonly string[],
  lineEnd: string,
): Field | undefined {
  const wanted = new Set(entries);
  const [asides, typedKey, rest] = splitSource(source ?? "");
  if (wanted.size === 0 && !asides.includes("#")) return undefined;
  const present = source === null ? [] : itemEntries({ fields: [{ key, source }] }, key);
  const listed = new Set(present);
  const change = {
    stays: present.map((entry) => entry !== undefined && wanted.has(entry)),
    added: [...wanted].filter((entry) => !listed.has(entry)).map((entry) => inline(itemOf(key, entry))),
  };
  const edited = editDashes(rest, change, lineEnd) ?? editBrackets(rest, change);
  // The edits go by the look of the text, so the parser has the last word.
  const field = edited === undefined ? undefined : fieldFrom(key, asides + typedKey + edited);
  if (field?.entries?.length === wanted.size && field.entries.every((entry) => wanted.has(entry)))
    return field;
  const items = [...wanted].map((entry) => itemOf(key, entry));
  return { key, source: respell(key, source ?? undefined, items, lineEnd), entries: [...wanted] };
}

function editDashes(rest: string, { stays, added }: ListChange, lineEnd: string): string | undefined {
  const indent = /^[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*( *)-\s/.exec(rest)?.[1];
  if (indent === undefined) return undefined;
  const [head = "", ...items] = rest.split(new RegExp(`(?<=\n)(?=${indent}-\\s)`));
  const comments = new RegExp(`^ {0,${indent.length}}#.*\r?\n`, "gm");
  const kept = items.map((item, index) => (stays[index] ? item : (item.match(comments)?.join("") ?? "")));
  return head + kept.join("") + added.map((item) => `${indent}- ${item}${lineEnd}`).join("");
}

const FLOW_TOKEN = /(?<=[[{,:]\s{0,80})(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|[[\]{},]/g;

function editBrackets(rest: string, { stays, added }: ListChange): string | undefined {
  const opening = /^\s*\[\s*/.exec(rest)?.[0];
  if (opening === undefined) return undefined;
  const items: string[] = [];
  let [depth, from] = [0, opening.length];
  for (const { 0: token, index } of rest.matchAll(FLOW_TOKEN)) {
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (depth > 1 || (depth === 1 && token !== ",")) continue;
    const item = rest.slice(from, index);
    items.push(item);
    from = index + 1;
    if (depth > 0) continue;
    const separator = `,${/^\s*/.exec(items[1] ?? " ")?.[0] ?? ""}`;
    const kept = items.filter((_, place) => stays[place]).map((each) => each.trim());
    return (
      opening + [...kept, ...added].join(separator) + rest.slice(index - item.length + item.trimEnd().length)
    );
  }
  return undefined;
}
