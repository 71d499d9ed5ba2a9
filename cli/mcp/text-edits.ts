/** The edits that an agent can make to a body. Each leaves every other byte as it is, or throws. */
import { OkfError } from "../../core/errors.ts";
import { type Heading, headingsOf, sectionOf } from "../../core/okf/headings.ts";
import { lineCounter, lineEndOf, withLineEnds } from "../../core/okf/lines.ts";
import { inline } from "./reply.ts";

const MOST_NAMED = 30;

/** Never guesses between two headings with the same words. */
export function findSection(body: string, name: string): Heading {
  const headings = headingsOf(body);
  const section = headings.find(({ anchor }) => `#${anchor}` === name) ?? sectionOf(body, name);
  const named = (some: Heading[], spell: (heading: Heading) => string) =>
    some
      .slice(0, MOST_NAMED)
      .map((heading) => JSON.stringify(inline(spell(heading), 80)))
      .join(", ");
  if (!section) {
    const known =
      headings.length > 0
        ? `Its sections are ${named(headings, ({ text }) => text)}.`
        : "It has no headings.";
    throw new OkfError("not-found", `The page has no section ${JSON.stringify(inline(name))}. ${known}`);
  }
  const twins = headings.filter(({ text }) => text === section.text);
  if (twins.length === 1 || name === `#${section.anchor}`) return section;
  const anchors = named(twins, ({ anchor }) => `#${anchor}`);
  throw new OkfError(
    "invalid",
    `${twins.length} sections have that heading. Name one of them, in order: ${anchors}.`,
  );
}

const withoutBlankEnds = (text: string) => text.replace(/^(?:[ \t]*\r?\n)+/, "").trimEnd();

/** Puts whole lines in place of a range that starts and ends at a line's start, or at the end of the body. */
function place(body: string, from: number, to: number, text: string): string {
  return body.slice(0, from) + withLineEnds(text, lineEndOf(body)) + body.slice(to);
}

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;

/** After the last text of the section or page: as a paragraph, or as more of the list or table that is there. */
export function append(body: string, text: string, section?: string): string {
  const end = section === undefined ? body.length : findSection(body, section).end;
  const lastText = body.slice(0, end).trimEnd().length;
  const [lastLine, added] = [
    body.slice(body.lastIndexOf("\n", lastText - 1) + 1, lastText),
    withoutBlankEnds(text),
  ];
  if (!added) throw new OkfError("invalid", "There is nothing to append. Give some text.");
  if (lastText === 0) return place(body, end, end, `${added}\n`);
  const continues = [LIST_ITEM, /^\|/].some((kind) => kind.test(lastLine) && kind.test(added));
  const at = body.indexOf("\n", lastText) + 1 || body.length;
  const gap = (body[at - 1] === "\n" ? "" : "\n") + (continues ? "" : "\n");
  return place(body, at, at, `${gap}${added}\n${at === end && end < body.length ? "\n" : ""}`);
}

/** Subsections are part of it. The heading stays, unless `text` opens with one that is no deeper. */
export function replaceSection(body: string, section: string, text: string): string {
  const { level, start, textStart, end } = findSection(body, section);
  const fresh = withoutBlankEnds(text);
  const [first] = headingsOf(fresh);
  const after = end < body.length ? "\n" : "";
  if (first?.start === 0 && first.level <= level) return place(body, start, end, `${fresh}\n${after}`);
  const before = body[textStart - 1] === "\n" ? "" : "\n";
  return place(body, textStart, end, before + (fresh && `\n${fresh}\n`) + after);
}

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Line ends match whatever their kind. Replaces every match, if there are as many as expected. */
export function replaceText(
  body: string,
  old: string,
  text: string,
  expected: number,
  section?: string,
): string {
  const { start, end } = section === undefined ? { start: 0, end: body.length } : findSection(body, section);
  const scope = body.slice(start, end);
  const pattern = new RegExp(old.split(/\r?\n/).map(literally).join("\\r?\\n"), "g");
  const found = [...scope.matchAll(pattern)];
  if (found.length === expected) {
    const fresh = withLineEnds(text, lineEndOf(body));
    return body.slice(0, start) + scope.replace(pattern, () => fresh) + body.slice(end);
  }
  if (found.length === 0)
    throw new OkfError("not-found", `"old" is not in the text. ${nearMiss(scope, old)}`);
  const lineAt = lineCounter(body);
  const places = found.slice(0, 10).map(({ index }) => lineAt(start + index));
  throw new OkfError(
    "invalid",
    `"old" matches ${found.length} times, not ${expected} (lines ${places.join(", ")} of the text). ` +
      `Quote more around it, name a section, or pass expected=${found.length}.`,
  );
}

function nearMiss(scope: string, old: string): string {
  const words = old.match(/[\p{L}\p{N}]+/gu)?.slice(0, 40);
  const near = words && new RegExp(words.join("[^\\p{L}\\p{N}]{1,20}"), "iu").exec(scope)?.[0];
  return near
    ? `The page has ${JSON.stringify(near)}. Copy it exactly.`
    : "Read the page and copy it exactly. For frontmatter, use set_fields.";
}
