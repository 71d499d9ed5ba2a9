/** A template is any page in a folder named `templates`. Dates are by this device's calendar. */
import { OkfError } from "../errors.ts";
import type { PageId } from "../ids.ts";
import type { Content } from "../okf/content.ts";
import { titleOf } from "../okf/facts.ts";
import { setFields } from "../okf/fields.ts";
import { emitFile, parseFile } from "../okf/file.ts";
import { fileNameOf, folderOf, isIndexOrLog, joinPath, withoutMarkdownExtension } from "../okf/paths.ts";
import { fieldValues } from "../okf/values.ts";
import { isList, isMapping, type Value } from "../okf/yaml.ts";
import type { Replica } from "../replica.ts";
import { localTime } from "../wording.ts";
import { createPage } from "./create.ts";

const TEMPLATE = /(?:^|\/)_?templates\/.*\.md$/i;
const FRONTMATTER = /^\uFEFF?---\r?\n[^]*?\n---/;
const DAILY_TEMPLATE = /\/(?:daily|journal)[^/]*$/i;
const DAILY_NOTE = /(?:^|\/)\d{4}-\d\d-\d\d\.md$/;
/** What a template says about itself is not true of a page made from it. */
const OWN_KEYS = ["title", "aliases", "generated", "verified"];

/** The template's text and fields, with `{{title}}`, `{{date}}` and `{{time}}` filled in. */
function filled(template: Content, title: string, now: number): { body: string; fields: [string, Value][] } {
  const values: Record<string, string> = {
    title,
    date: localTime(now).slice(0, 10),
    time: localTime(now).slice(11, 16),
  };
  const fill = (text: string) =>
    text.replace(/\{\{ ?(title|date|time) ?\}\}/g, (_, name: string) => values[name] ?? "");
  const within = (value: Value): Value => {
    if (isList(value)) return value.map(within);
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, each = null]) => [key, within(each)]));
    return typeof value === "string" ? fill(value) : value;
  };
  // A bare {{date}} is not text to YAML. Values go in after parsing, so that a title cannot break the frontmatter.
  const quote = (block: string) => block.replace(/(?<=[:-] )\{\{[^"\r\n\\]*(?=\r?\n)/g, '"$&"');
  const { content } = parseFile(emitFile(template).replace(FRONTMATTER, quote));
  const fields = [...fieldValues(content)].filter(([key]) => !OWN_KEYS.includes(key));
  return { body: fill(content.body), fields: fields.map(([key, value]) => [key, within(value)]) };
}

async function templateAt(replica: Replica, path: string): Promise<Content> {
  const template = await replica.pages.at(path);
  if (!template)
    throw new OkfError("not-found", `The template ${JSON.stringify(path)} is gone. Choose another.`);
  return template;
}

export async function listTemplates(replica: Replica): Promise<{ path: string; name: string }[]> {
  return (await replica.pages.list())
    .filter(({ path, attachment }) => TEMPLATE.test(path) && !attachment && !isIndexOrLog(path))
    .map(({ path }) => ({ path, name: withoutMarkdownExtension(fileNameOf(path)) }));
}

/** Gives a page those of a template's fields that it lacks. Returns the template's text, for the editor to insert. */
export async function applyTemplate(replica: Replica, path: string, id: PageId): Promise<string> {
  const template = await templateAt(replica, path);
  return replica.change(async (draft) => {
    const page = await draft.get(id);
    if (!page) throw new OkfError("not-found", "This page is gone. Open another.");
    const { body, fields } = filled(template, titleOf(page), replica.ports.clock.now());
    const held = fieldValues(page);
    await draft.save(
      page,
      setFields(
        page,
        fields.filter(([key]) => !held.has(key)),
      ),
    );
    return body;
  });
}

/** Returns the page's path. */
export async function createFromTemplate(
  replica: Replica,
  template: string | undefined,
  title: string,
  path?: string,
) {
  const content = template === undefined ? { fields: [], body: "" } : await templateAt(replica, template);
  return (await createPage(replica, { ...filled(content, title, replica.ports.clock.now()), title, path }))
    .path;
}

/** The path of today's note, which is made if need be: beside the latest daily note, or else in `journal/`. */
export async function dailyNote(replica: Replica): Promise<string> {
  const today = localTime(replica.ports.clock.now()).slice(0, 10);
  const paths = (await replica.pages.list()).map(({ path }) => path);
  const dated = paths.filter((path) => DAILY_NOTE.test(path) && !TEMPLATE.test(path));
  const latest = dated.sort((a, b) => (fileNameOf(a) < fileNameOf(b) ? -1 : 1)).at(-1);
  const path = joinPath(latest === undefined ? "journal" : folderOf(latest), `${today}.md`);
  const template = paths.find((each) => TEMPLATE.test(each) && DAILY_TEMPLATE.test(each));
  return (await replica.pages.at(path))?.path ?? createFromTemplate(replica, template, today, path);
}
