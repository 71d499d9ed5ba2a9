/** The tools that change pages. */
import * as z from "zod";
import { OkfError } from "../../core/errors.ts";
import { createPage } from "../../core/intents/create.ts";
import { findPage, pageAtPath } from "../../core/intents/find.ts";
import { moveFolder, movePage } from "../../core/intents/move.ts";
import { verifyPage } from "../../core/intents/verify.ts";
import { type Content, SET_KEYS } from "../../core/okf/content.ts";
import { addEntry, removeEntry, setFields, withBody } from "../../core/okf/fields.ts";
import type { Value } from "../../core/okf/yaml.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Desk } from "./desk.ts";
import { assertSameVerifications, generatedBy } from "./provenance.ts";
import { clip, inline, lines, spelled } from "./reply.ts";
import { PENDING, revise, withText } from "./revise.ts";
import { append, replaceSection, replaceText } from "./text-edits.ts";
import { note, page, rev, tool } from "./tool.ts";

const markdown = z.string().max(2_000_000);
const values = z.record(z.string(), z.unknown());
const pairsOf = (given: Record<string, unknown> = {}) => Object.entries(given) as [string, Value][];

function required<T>(value: T | undefined, name: string, action: string): T {
  if (value === undefined) throw new OkfError("usage", `${action} needs "${name}". Pass it.`);
  return value;
}

/** Tells an agent at once of a link that it got wrong. */
async function missingLinks({ catalog }: Desk, saved: Page, written: string): Promise<string | false> {
  const missing = (await catalog.outgoing({ ...saved, fields: [], body: written })).flatMap(({ to }) =>
    to.kind === "missing" ? spelled(to.path) : [],
  );
  return (
    missing.length > 0 &&
    `It links to pages that do not exist: ${inline([...new Set(missing)].join(", "), 500)}`
  );
}

export const create = tool(
  "writes",
  "Makes a page. Search first, in case it exists. Link with [text](/folder/page.md).",
  {
    path: z.string().min(1).max(2000).describe("Such as findings/slow-joins.md"),
    type: z
      .string()
      .max(200)
      .optional()
      .describe("What kind of thing it is about; reuse a type that list shows"),
    title: z.string().max(1000).optional(),
    text: markdown.default(""),
    fields: values.optional().describe("More frontmatter: description, tags, sources, status, stale_after…"),
    note,
  },
  async (desk, { text, fields, note, ...given }) => {
    const finish = (content: Content) => {
      assertSameVerifications({ fields: [], body: "" }, content);
      return generatedBy(desk, content);
    };
    const body = text && !text.endsWith("\n") ? `${text}\n` : text;
    const { id } = await createPage(
      desk.replica,
      { ...given, body, fields: pairsOf(fields) },
      { finish, note },
    );
    const made = await findPage(desk.replica, id);
    return lines(
      `Created ${spelled(made.path)}.`,
      `rev: ${desk.show(made)}`,
      await missingLinks(desk, made, made.body),
      made.pending && PENDING,
    );
  },
);

export const edit = tool(
  "writes",
  "Changes a page's text, relative to the rev that you read, and merges with what others did meanwhile. " +
    "append: add text at the end of the page or of a section (needs no rev). " +
    "replace_section: replace what is under a heading, subsections included. " +
    'replace_text: replace "old", which must match "expected" times. replace_all: replace the whole text.',
  {
    page,
    action: z.enum(["append", "replace_section", "replace_text", "replace_all"]),
    rev: rev.optional(),
    text: markdown,
    section: z.string().max(1000).optional().describe("A heading's words, or its #anchor"),
    old: z.string().min(1).max(20_000).optional(),
    expected: z.int().min(1).default(1),
    note,
  },
  async (desk, args) => {
    const { action, text, section, old, expected } = args;
    if (action !== "append") required(args.rev, "rev", action);
    if (action !== "replace_text" && old !== undefined)
      throw new OkfError("usage", 'Only replace_text takes "old".');
    if (action === "replace_all" && section !== undefined)
      throw new OkfError("usage", "For one section, use replace_section.");
    const reply = await revise(desk, args, (content) => {
      const { body } = content;
      if (action === "replace_all") return withBody(content, text);
      if (action === "append") return withText(content, append(body, text, section));
      if (action === "replace_section")
        return withText(content, replaceSection(body, required(section, "section", action), text));
      return withText(content, replaceText(body, required(old, "old", action), text, expected, section));
    });
    return lines(
      reply,
      text.includes("[") && (await missingLinks(desk, await findPage(desk.replica, args.page), text)),
    );
  },
);

export const setFieldsTool = tool(
  "writes",
  "Changes frontmatter, and leaves every other line as it is. To replace or remove a value, pass the rev that you read.",
  {
    page,
    rev: rev.optional(),
    set: values.optional().describe("Values by key. null removes a key"),
    add_tags: z.array(z.string().min(1)).default([]),
    remove_tags: z.array(z.string().min(1)).default([]),
    add_sources: z
      .array(z.looseObject({ resource: z.string(), id: z.string().optional(), title: z.string().optional() }))
      .default([]),
    note,
  },
  (desk, args) => {
    const pairs = pairsOf(args.set);
    for (const [key] of pairs) {
      if (key === "generated") throw new OkfError("forbidden", '"generated" is set for you. Leave it out.');
      if (key !== "verified" && SET_KEYS.includes(key))
        required(args.rev, "rev", `Unlike add_${key}, setting ${key}`);
    }
    return revise(desk, args, (content) => {
      let edited = setFields(
        content,
        pairs.map(([key, value]) => [key, value ?? undefined]),
      );
      for (const tag of args.remove_tags) edited = removeEntry(edited, "tags", tag);
      for (const tag of args.add_tags) edited = addEntry(edited, "tags", tag);
      for (const source of args.add_sources) edited = addEntry(edited, "sources", source as Value);
      return edited;
    });
  },
);

export const move = tool(
  "writes",
  "Moves or renames a page or a folder, and rewrites every link to it.",
  {
    from: z.string().min(1).max(2000).describe("A page, or a folder with a slash after it"),
    to: z
      .string()
      .min(1)
      .max(2000)
      .describe("The path afterwards, or for a page a folder with a slash after it"),
    note,
  },
  async ({ replica }, { from, to, note = clip(`Move ${from}`, 400) }) => {
    const { moved, relinked, skipped } = from.endsWith("/")
      ? await moveFolder(replica, from, to, { note })
      : await movePage(replica, (await findPage(replica, from)).id, to, { note });
    const [first] = moved;
    return lines(
      first && moved.length === 1
        ? `Moved ${spelled(first.from)} to ${spelled(first.to)}.`
        : `Moved ${moved.length} files.`,
      `Pages whose links were rewritten: ${relinked.length}.`,
      skipped.length > 0 &&
        `You may not change these, which still link to the old place: ${inline(skipped.join(", "), 1000)}`,
      first && (await pageAtPath(replica, first.to))?.pending && PENDING,
    );
  },
);

export const deleteTool = tool(
  "writes",
  "Puts a page in the trash, if it is still as you read it.",
  { page, rev, note },
  async ({ replica, catalog }, { page: name, rev, note }) => {
    const found = await findPage(replica, name);
    if (found.version !== rev)
      throw new OkfError("invalid", "Nothing was deleted: the page is not as of that rev. Read it again.");
    const { total } = await catalog.backlinks(found, { limit: 0 });
    await replica.change((draft) => draft.delete(found), { note });
    return lines(
      `Deleted ${spelled(found.path)}. undelete brings it back.`,
      total > 0 && `Pages that still link to it: ${total}.`,
      (await replica.pages.get(found.id))?.pending && PENDING,
    );
  },
);

export const undelete = tool(
  "writes",
  "Takes a page out of the trash.",
  { page, note },
  async ({ replica }, args) => {
    const { id, path, deleted } = await findPage(replica, args.page, { deleted: true });
    if (!deleted) return `${spelled(path)} is not in the trash.`;
    await replica.change((draft) => draft.undelete(id), args);
    const back = await findPage(replica, id);
    return lines(`Restored ${spelled(back.path)}.`, back.pending && PENDING);
  },
);

export const verify = tool(
  "writes",
  "Signs that you have checked the page, as of that rev, against its sources. It is then machine-confirmed, never human-reviewed.",
  { page, rev },
  async (desk, { page: name, rev }) => {
    const found = await findPage(desk.replica, name);
    const { by } = await verifyPage(desk.replica, await desk.readingOf(found, rev), desk.actor);
    const signed = await findPage(desk.replica, found.id);
    return lines(
      `Verified ${spelled(found.path)} as ${by}.`,
      `rev: ${desk.show(signed)}`,
      signed.pending && PENDING,
    );
  },
);
