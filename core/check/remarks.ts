/** What OKF asks of the optional fields, and of footnotes. */
import type { Content } from "../okf/content.ts";
import { instantOf, isStale, statusOf, typeOf } from "../okf/facts.ts";
import { proseOf } from "../okf/prose.ts";
import { fieldText, fieldValue, textOf } from "../okf/values.ts";
import { isMapping, listOf, type Mapping } from "../okf/yaml.ts";

export interface Remark {
  readonly rule:
    "frontmatter" | "type" | "index" | "log" | "stamp" | "tags" | "field" | "stale" | "link" | "footnote";
  readonly message: string;
  /** Where it is: in this field's source, or else in the body. With neither, it is about the whole file. */
  readonly field?: string;
  readonly offset?: number;
}

const STATUSES = ["draft", "stable", "deprecated"];
const A_TIME = "a time such as 2026-06-30T14:00:00Z";

const itemsOf = (content: Content, key: string): Mapping[] =>
  listOf(fieldValue(content, key, "typed")).map((item) => (isMapping(item) ? item : {}));

export function* fieldRemarks(content: Content, now: number): Generator<Remark> {
  const about = (field: string, problem: string): Remark => ({
    rule: "field",
    field,
    message: `"${field}" ${problem}.`,
  });
  for (const key of ["generated", "verified"]) {
    const acts = itemsOf(content, key);
    if (acts.some(({ by }) => !textOf(by))) yield about(key, 'needs a "by", such as human:kim');
    const timed = key === "verified" ? acts : acts.filter(({ at }) => at !== undefined);
    if (timed.some(({ at }) => instantOf(at) === undefined)) yield about(key, `needs as its "at" ${A_TIME}`);
  }
  if (itemsOf(content, "sources").some(({ resource }) => !textOf(resource))) {
    yield about("sources", 'needs a "resource" in each entry');
  }
  if (!STATUSES.includes(statusOf(content))) yield about("status", `should be one of ${STATUSES.join(", ")}`);
  if (typeOf(content) === "Attested Computation" && !fieldText(content, "runtime")) {
    yield about("type", 'is Attested Computation, which needs a "runtime"');
  }
  if (!isStale(content, now)) return;
  const after = fieldText(content, "stale_after");
  yield instantOf(after) === undefined
    ? about("stale_after", `is not ${A_TIME}, so the page counts as stale`)
    : { rule: "stale", field: "stale_after", message: `It has been stale since ${after}.` };
}

const FOOTNOTE = /(`+)[^`\n]*\1|\\.|\[\^([^\s[\]]+)\](:?)/g;

/** A page that gives its sources ids is held to them. Any other may use footnotes as plain Markdown does. */
export function* footnoteRemarks(content: Content): Generator<Remark> {
  const { body } = content;
  if (!body.includes("[^")) return;
  const ids = new Set(itemsOf(content, "sources").flatMap(({ id }) => textOf(id) ?? []));
  const [cited, defined] = [new Map<string, number>(), new Set<string>()];
  for (const [from, to] of proseOf(body)) {
    for (const { 2: label, 3: colon, index } of body.slice(from, to).matchAll(FOOTNOTE)) {
      if (label === undefined) continue;
      if (colon && (body[from + index - 1] ?? "\n") === "\n") defined.add(label);
      else if (!cited.has(label)) cited.set(label, from + index);
    }
  }
  for (const [label, offset] of cited) {
    if (ids.has(label) || (ids.size === 0 && defined.has(label))) continue;
    const lacks = ids.size > 0 ? 'is the id of no entry in "sources"' : "has no definition and no source";
    yield { rule: "footnote", offset, message: `The footnote [^${label}] ${lacks}.` };
  }
}
