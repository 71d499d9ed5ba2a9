/** Cuts the YAML between the two `---` lines into its keys. */
import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  YAMLException,
} from "js-yaml";
import { type KeyLine, plainKeys } from "./plain-yaml.ts";
import { isMapping, parseYaml } from "./yaml.ts";

const MAX_BLOCK_LENGTH = 1024 * 1024;
const MAX_KEYS = 4096;

export interface Part extends KeyLine {
  readonly source: string;
}

export type Cut =
  /** `tail`: the comments and blank lines after the last key. `linked`: anchors tie the keys together. */
  | { readonly kind: "keys"; readonly parts: Part[]; readonly tail: string; readonly linked: boolean }
  /** A mapping whose keys do not each start a line. */
  | { readonly kind: "whole" }
  | { readonly kind: "invalid"; readonly offset: number; readonly reason: string };

export function cutBlock(block: string): Cut {
  if (block.length > MAX_BLOCK_LENGTH)
    return { kind: "invalid", offset: 0, reason: "it is longer than 1 MiB" };
  try {
    const keys = plainKeys(block);
    return keys ? cutAt(block, keys, new Set(), false) : cutParsed(block);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The library does not say where a key is a mapping, which is how it reads a template's `{{date}}`.
    const offset = error.reason.includes("complex keys")
      ? block.search(/(?<=[:-] )\{\{|^ *\? /m)
      : error.mark?.position;
    return {
      kind: "invalid",
      offset: Math.min(Math.max(offset ?? 0, 0), block.length - 1),
      reason: error.reason,
    };
  }
}

function cutParsed(block: string): Cut {
  const { events, value } = parseYaml(block, "core");
  const [document, root] = events;
  if (!document) return cutAt(block, [], new Set(), false);
  if (!isMapping(value) || root?.type !== EVENT_ID.MAPPING)
    YAMLException.throwAt(block, 0, "it is not a set of keys");
  const marked = document.type === EVENT_ID.DOCUMENT && (document.explicitStart || document.explicitEnd);
  if (marked || root.style === COLLECTION_STYLE.FLOW || root.anchorStart >= 0 || root.tagStart >= 0) {
    return { kind: "whole" };
  }
  const keys: KeyLine[] = [];
  const keepsBlankLines = new Set<number>();
  for (const [event, isKey] of markKeys(events)) {
    if (!isKey) {
      if (event.type === EVENT_ID.SCALAR && event.chomping === CHOMPING_MODE.KEEP)
        keepsBlankLines.add(keys.length);
      continue;
    }
    if (event.type !== EVENT_ID.SCALAR) return { kind: "whole" };
    const start = block.lastIndexOf("\n", event.valueStart) + 1;
    const key = getScalarValue(block, event).normalize("NFC");
    if (!key || !/^["']?$/.test(block.slice(start, event.valueStart))) return { kind: "whole" };
    keys.push({ key, start });
  }
  const linked = events.some((event) => "anchorStart" in event && event.anchorStart >= 0);
  return cutAt(block, keys, keepsBlankLines, linked);
}

/** Each event, and whether it starts a key of the root mapping. */
function* markKeys(events: readonly Event[]): Generator<[Event, boolean]> {
  let [depth, children] = [0, 0];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) depth--;
    else {
      yield [event, depth === 2 && children++ % 2 === 0];
      if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.ALIAS) depth++;
    }
  }
}

/** `keepsBlankLines` counts keys from 1, and names those whose value (`|+`) includes the blank lines after it. */
function cutAt(
  block: string,
  keys: readonly KeyLine[],
  keepsBlankLines: ReadonlySet<number>,
  linked: boolean,
): Cut {
  const seen = new Set<string>();
  let from = 0;
  const parts = keys.map(({ key, start }, index) => {
    if (index === MAX_KEYS) YAMLException.throwAt(block, start, `it has more than ${MAX_KEYS} keys`);
    if (seen.has(key)) YAMLException.throwAt(block, start, "duplicated mapping key");
    seen.add(key);
    const end = beforeAsides(block, keys[index + 1]?.start ?? block.length, keepsBlankLines.has(index + 1));
    const source = block.slice(from, end);
    from = end;
    return { key, start, source };
  });
  return { kind: "keys", parts, tail: block.slice(from), linked };
}

/** Where the comments and blank lines that end at `end` begin. A key's line comes before them. */
function beforeAsides(block: string, end: number, fromComment: boolean): number {
  let first = end;
  for (let at = end; ;) {
    const start = block.lastIndexOf("\n", at - 2) + 1;
    const blank = block[start] === "\n" || block.startsWith("\r\n", start);
    if (!blank && block[start] !== "#") return first;
    at = start;
    if (!(blank && fromComment)) first = start;
  }
}
