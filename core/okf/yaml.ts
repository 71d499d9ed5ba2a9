/** The YAML library, within limits that no ordinary frontmatter comes near. */
import { constructFromEvents, CORE_SCHEMA, EVENT_ID, FAILSAFE_SCHEMA, nullCoreTag } from "js-yaml";
import { type Event, parseEvents, YAMLException } from "js-yaml";

export type Value = string | number | boolean | null | readonly Value[] | Mapping;
export interface Mapping {
  readonly [key: string]: Value | undefined;
}

/** `core` is YAML 1.2's reading. In `typed`, every scalar but null is the text typed: `1.10` stays "1.10". */
export type Reading = "core" | "typed";

const SCHEMAS = { core: CORE_SCHEMA, typed: FAILSAFE_SCHEMA.withTags(nullCoreTag) };
const MAX_DEPTH = 64;
const MAX_HANGING_BRACKETS = 16;
/** Nodes and characters, with every alias written out. */
const MAX_EXPANDED_SIZE = 2 * 1024 * 1024;

export const isList = (value: Value | undefined): value is readonly Value[] => Array.isArray(value);

export const isMapping = (value: Value | undefined): value is Mapping =>
  typeof value === "object" && value !== null && !isList(value);

/** OKF lets a single item stand for a list of one. */
export const listOf = (value: Value | undefined): readonly Value[] =>
  isList(value) ? value : value === undefined || value === null ? [] : [value];

/** Throws `YAMLException`. */
export function parseYaml(source: string, reading: Reading): { events: Event[]; value: Value } {
  const events = eventsOf(source, MAX_HANGING_BRACKETS);
  if (source.includes("*")) limitAliases(source, events);
  const [value = null, ...others] = constructFromEvents(events, { source, schema: SCHEMAS[reading] });
  if (others.length > 0)
    YAMLException.throwAt(source, source.search(/^(?:---|\.\.\.)/m), "a second document starts");
  return { events, value: value as Value };
}

/**
 * People close a long list with a bracket under its key, as in JSON. Most parsers allow that and this one does
 * not, so the line break before it is read as a space, which moves no offset.
 */
function eventsOf(source: string, allowance: number): Event[] {
  try {
    return parseEvents(source, { maxDepth: MAX_DEPTH });
  } catch (error) {
    const at =
      error instanceof YAMLException && error.reason === "deficient indentation" && error.mark?.position;
    if (!at || allowance === 0 || !/[\]}]/.test(source.charAt(at))) throw error;
    const from = source.slice(0, at).trimEnd().length;
    return eventsOf(source.slice(0, from).padEnd(at) + source.slice(at), allowance - 1);
  }
}

/** Undefined for a source that does not parse, which another writer's op can hold. */
export function readYaml(source: string, reading: Reading): Value | undefined {
  try {
    return parseYaml(source, reading).value;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // A tag such as `!!int` has a meaning only in the core schema.
    return reading === "typed" ? readYaml(source, "core") : undefined;
  }
}

function limitAliases(source: string, events: readonly Event[]): void {
  const sizes = new Map<string, number>();
  const open: { anchor: string; start: number }[] = [];
  let size = 0;
  for (const event of events) {
    const anchor = "anchorStart" in event ? source.slice(event.anchorStart, event.anchorEnd) : "";
    if (event.type === EVENT_ID.ALIAS) {
      size += sizes.get(anchor) ?? 0;
      if (size > MAX_EXPANDED_SIZE)
        YAMLException.throwAt(source, event.anchorStart, "its aliases expand too far");
    } else if (event.type === EVENT_ID.SCALAR) {
      sizes.set(anchor, 1 + event.valueEnd - event.valueStart);
      size += 1 + event.valueEnd - event.valueStart;
    } else if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) sizes.set(closed.anchor, size - closed.start);
    } else {
      // An alias inside the node that it names never ends.
      sizes.set(anchor, Infinity);
      open.push({ anchor, start: size++ });
    }
  }
}
