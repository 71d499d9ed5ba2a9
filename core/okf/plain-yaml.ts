/**
 * Nearly all frontmatter is nested keys and lists of one-line scalars. Recognising that shape costs a tenth of
 * parsing it, so the library sees only the rest. Nothing here rejects: an unfamiliar line just means "not plain".
 */

const UNPRINTABLE = String.raw`\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff`;
const NO_INDICATOR = String.raw`(?![-?:,[\]{}#&*!|>'"%@\x60 ])`;
const LETTER = `[^${UNPRINTABLE} :]`;
const BARE = `${NO_INDICATOR}${LETTER}+(?:(?::+| +(?!#))${LETTER}+)*`;
const QUOTED = String.raw`"[^"\\${UNPRINTABLE}]*"|'[^'${UNPRINTABLE}]*'`;
const WORDS = String.raw`\w[\w./-]*(?: [\w./-]+)*`;
const WORD_LIST = String.raw`\[(?:${WORDS}(?:, ?${WORDS})*)?\]`;
const KEY = String.raw`[A-Za-z_][\w.-]{0,99}`;
const END = String.raw` *\r?\n`;
const ASIDE = String.raw`(?:#[^${UNPRINTABLE}]*)?\r?\n`;

const LINE = new RegExp(
  `${ASIDE}|( *)(- )?(?:(${KEY}):(?: +|(?=[\r\n])))?(${BARE}|${QUOTED}|${WORD_LIST})?${END}`,
  "y",
);
const SCALAR_FIELD = new RegExp(`^${KEY}: +(${BARE}|${QUOTED})${END}$`);
const LIST_FIELD = new RegExp(
  `^${KEY}:(?: +(${WORD_LIST})${END}|${END}( *)- (?:${BARE})${END}(?:\\2- (?:${BARE})${END})*)$`,
);
/** Keys that the core schema reads as something else, and so may be equal though spelled apart. */
const SPECIAL_KEY = /^(?:null|true|false)$/i;
const NULL = /^(?:~|null|Null|NULL)$/;

/** Longer sources go to the library, whose cost and depth are bounded. */
const MAX_LENGTH = 32 * 1024;
const MAX_LEVELS = 16;

export interface KeyLine {
  readonly key: string;
  /** The offset of the key's line. */
  readonly start: number;
}

/** A mapping with the keys that it has so far, or a list. */
interface Level {
  readonly indent: number;
  readonly keys?: Set<string>;
}

/** The top-level keys of a block that is plainly valid. */
export function plainKeys(block: string): KeyLine[] | undefined {
  if (block.length > MAX_LENGTH || !block.isWellFormed()) return undefined;
  const found: KeyLine[] = [];
  const levels: Level[] = [{ indent: 0, keys: new Set() }];
  let awaitsValue = false;
  for (let start = (LINE.lastIndex = 0); start < block.length; start = LINE.lastIndex) {
    const line = LINE.exec(block);
    if (!line || levels.length > MAX_LEVELS) return undefined;
    if (line[1] === undefined) continue;
    const [indent, dash, key, value] = [line[1].length, line[2], line[3], line[4]];
    if (key === undefined && !(dash && value)) return undefined;
    if (!enter(levels, indent, dash !== undefined, awaitsValue)) return undefined;
    awaitsValue = value === undefined;
    if (key === undefined) continue;
    if (dash) levels.push({ indent: indent + dash.length, keys: new Set() });
    const keys = levels.at(-1)?.keys;
    if (!keys || keys.has(key) || SPECIAL_KEY.test(key)) return undefined;
    keys.add(key);
    if (levels.length === 1) found.push({ key, start });
  }
  return found;
}

/** Opens the level that a line starts, or goes back to the one that it continues. False if there is none. */
function enter(levels: Level[], indent: number, isItem: boolean, awaitsValue: boolean): boolean {
  const inner = levels.at(-1)?.indent ?? 0;
  if (awaitsValue && (isItem ? indent >= inner : indent > inner)) {
    levels.push(isItem ? { indent } : { indent, keys: new Set() });
    return true;
  }
  for (let level = levels.at(-1); level && level.indent >= indent; level = levels.at(-1)) {
    if (level.indent === indent && isItem === !level.keys) return true;
    levels.pop();
  }
  return false;
}

const typed = (scalar: string) =>
  NULL.test(scalar) ? null : /^["']/.test(scalar) ? scalar.slice(1, -1) : scalar;

/** The `typed` reading of a field that is plainly one scalar, or a list of them. */
export function plainValue(source: string): string | null | (string | null)[] | undefined {
  if (source.length > MAX_LENGTH) return undefined;
  const scalar = SCALAR_FIELD.exec(source)?.[1];
  if (scalar !== undefined) return typed(scalar);
  const list = LIST_FIELD.exec(source);
  if (!list) return undefined;
  const items = list[1] ? list[1].match(/\w[^,\]]*/g) : source.match(/(?<=\n *- ).*[^ \r\n]/g);
  return items?.map(typed) ?? [];
}
