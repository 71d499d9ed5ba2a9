/** Links in the frontmatter: OKF's path fields, and any value that is one `[[wikilink]]`. */
import { EVENT_ID, getScalarValue, SCALAR_STYLE } from "js-yaml";
import type { Content, Field } from "./content.ts";
import { type Link, linksIn } from "./links.ts";
import { readHref, readWikilink, type Reference } from "./references.ts";
import { textOf } from "./values.ts";
import { isMapping, listOf, parseYaml, readYaml } from "./yaml.ts";

const PATH_KEYS = ["resource", "computation", "superseded_by"];
/** These hold a `resource` of their own, or a list of such. */
const HOLDER_KEYS = ["sources", "executor", "attester"];
/** Spares the parser every field that has only URLs. */
const MAY_LINK = /(?:resource|computation|superseded_by)["']?:(?! *["']?https?:)|["']\[\[/;

/** The frontmatter's links, then the body's. */
export const linksOf = ({ fields, body }: Content): Link[] => [
  ...fields.flatMap(linksInField),
  ...linksIn(body),
];

/** A link's offsets take in its whole scalar, with the quotes. */
function linksInField({ key, source }: Field): Link[] {
  const mapping = MAY_LINK.test(source) ? readYaml(source, "typed") : undefined;
  if (!isMapping(mapping)) return [];
  const held = HOLDER_KEYS.flatMap((name) => listOf(mapping[name])).filter(isMapping);
  const paths = new Set(
    [...PATH_KEYS.map((name) => mapping[name]), ...held.map((item) => item.resource)].map(textOf),
  );
  return parseYaml(source, "core").events.flatMap((event) => {
    if (event.type !== EVENT_ID.SCALAR || event.style > SCALAR_STYLE.DOUBLE_QUOTED) return [];
    const value = getScalarValue(source, event);
    const inside = /^\[\[([^[\]\n]+)\]\]$/.exec(value)?.[1];
    const reference = inside ? readWikilink(inside) : paths.has(value) ? readPath(value) : undefined;
    const quote = event.style === SCALAR_STYLE.PLAIN ? 0 : 1;
    const [start, end] = [event.valueStart - quote, event.valueEnd + quote];
    return reference ? { ...reference, field: key, start, end, targetStart: start, targetEnd: end } : [];
  });
}

/** A source's `resource` may be a description, such as "all queries in project X". */
const readPath = (value: string): Reference | undefined =>
  /\s/.test(value) && !/^\.{0,2}\/|\.\w{1,5}$/.test(value) ? undefined : readHref(value, "field");
