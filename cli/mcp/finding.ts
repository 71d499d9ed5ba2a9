/** The tools that find pages. */
import * as z from "zod";
import { OkfError } from "../../core/errors.ts";
import { findPage } from "../../core/intents/find.ts";
import type { Named } from "../../core/okf/directory.ts";
import { TRUST_TIERS } from "../../core/okf/facts.ts";
import { byPath, foldPath, isInside, joinPath, tidyPath } from "../../core/okf/paths.ts";
import { QUERY_SYNTAX } from "../../core/search/query.ts";
import { counted } from "../../core/wording.ts";
import type { Desk } from "./desk.ts";
import { inline, lines, listing, spelled, summaryLine } from "./reply.ts";
import { page, paging, tool } from "./tool.ts";

const filter = z.string().max(1000).optional();

export const search = tool(
  "reads",
  `Full-text search, best first. With filters alone it lists what they match. ${QUERY_SYNTAX}`,
  {
    query: z.string().max(1000).default(""),
    ...{ type: filter, tag: filter, folder: filter },
    trust: z.enum([...TRUST_TIERS, "machine", "human"]).optional(),
    stale: z.boolean().optional(),
    ...paging(10),
  },
  async ({ catalog }, { query, ...options }) => {
    const { hits, total, exact, loose } = await catalog.search(query, options);
    const { offset, limit } = options;
    const items = hits.map((hit) =>
      lines(summaryLine(hit), hit.snippet.text && `  ${inline(hit.snippet.text, 240)}`),
    );
    const none = "No page matches. Try fewer words or filters; list shows the types and tags in use.";
    return lines(
      !exact &&
        hits.length < limit &&
        "Too many pages have these words to check all for the phrase. Add a rarer word.",
      loose && hits.length > 0 && "No page has every word. These have some of them.",
      !exact && hits.length === limit && `Up to ${total} pages match.`,
      listing(items, { offset, total: exact ? total : hits.length === limit, none }),
    );
  },
);

async function vocabulary({ catalog }: Desk): Promise<string> {
  const [types, tags] = [await catalog.types(), await catalog.tags()];
  const spell = (what: string, all: typeof types) =>
    all.length > 0 &&
    `${what}: ${all
      .slice(0, 15)
      .map(({ name, count }) => `${inline(name, 40)} (${count})`)
      .join(", ")}${all.length > 15 ? ` and ${all.length - 15} more` : ""}`;
  return lines(spell("Types", types), spell("Tags", tags));
}

export const list = tool(
  "reads",
  "The folders and pages directly in a folder. At the root, also the commonest types and tags. Start here.",
  { folder: z.string().max(2000).default(""), ...paging(40) },
  async (desk, { folder: typed, offset, limit }) => {
    const folder = tidyPath(typed);
    const depth = folder ? folder.split("/").length : 0;
    const { folders, files } = await desk.catalog.withAtlas(({ names }) => {
      if (folder && !names.hasFolder(foldPath(folder))) {
        throw new OkfError("not-found", `There is no folder ${JSON.stringify(folder)}. List its parent.`);
      }
      const folders = new Map<string, number>();
      const files: Named[] = [];
      for (const each of names.pages) {
        if (!isInside(each.path, folder)) continue;
        const [name = "", below] = each.path.split("/").slice(depth);
        if (below === undefined) files.push(each);
        else folders.set(name, (folders.get(name) ?? 0) + 1);
      }
      return { folders, files };
    });
    const heads = [...folders.keys()]
      .sort()
      .map((name) => `${spelled(joinPath(folder, name))}/ (${counted(folders.get(name) ?? 0, "file")})`);
    const [from, to] = [offset, offset + limit].map((at) => Math.max(0, at - heads.length));
    const summaries = await desk.catalog.summariesOf(
      files
        .sort(byPath)
        .slice(from, to)
        .map(({ id }) => id),
    );
    const items = [...heads.slice(offset, offset + limit), ...summaries.map(summaryLine)];
    return lines(
      listing(items, {
        offset,
        total: heads.length + files.length,
        none: "The vault is empty. Create a page.",
      }),
      !folder && offset === 0 && (await vocabulary(desk)),
    );
  },
);

export const links = tool(
  "reads",
  "A page's neighbours: the pages that it links to, and its backlinks with their context. Takes a wanted path too.",
  { page, direction: z.enum(["both", "out", "in"]).default("both"), ...paging(25) },
  async ({ replica, catalog }, { page: name, direction, offset, limit }) => {
    const found = await findPage(replica, name).catch(async (error: unknown) => {
      const unwritten = (await catalog.wanted()).find(
        ({ path }) => foldPath(path) === foldPath(tidyPath(name)),
      );
      if (unwritten) return unwritten;
      throw error;
    });
    if ("referrers" in found) {
      const items = found.referrers.slice(offset, offset + limit).map(({ path }) => `<- ${spelled(path)}`);
      return lines(
        `${spelled(found.path)} is not written yet. These link to it:`,
        listing(items, { offset, total: found.referrers.length, none: "" }),
      );
    }
    const targets = (direction === "in" ? [] : await catalog.outgoing(found)).flatMap(({ to }) => {
      if (to.kind === "page") return `-> ${spelled(to.page.path)}: ${inline(to.page.title ?? "", 120)}`;
      return to.kind === "outside"
        ? []
        : `-> ${spelled(to.path)} (${to.kind === "folder" ? "a folder" : "not written yet"})`;
    });
    const out = [...new Set(targets)];
    const shown = out.slice(offset, offset + limit);
    const range = { offset: Math.max(0, offset - out.length), limit: limit - shown.length };
    const back = direction === "out" ? { total: 0, pages: [] } : await catalog.backlinks(found, range);
    const items = [
      ...shown,
      ...back.pages.map(({ path, context }) => `<- ${spelled(path)}: ${inline(context.text, 160)}`),
    ];
    const counts = [
      direction !== "in" && `${out.length} out`,
      direction !== "out" && `${back.total} in`,
    ].filter(Boolean);
    return lines(
      `Links of ${spelled(found.path)}: ${counts.join(", ")}`,
      listing(items, { offset, total: out.length + back.total, none: "" }),
    );
  },
);

export const wanted = tool(
  "reads",
  "The pages that links ask for and nobody has written, the most asked for first. " +
    "If a page on the subject exists under another name, adding the wanted name to its aliases satisfies [[wikilinks]].",
  paging(20),
  async ({ catalog }, { offset, limit }) => {
    const all = await catalog.wanted();
    const items = all.slice(offset, offset + limit).map(({ path, referrers }) => {
      const some = referrers.slice(0, 2).map((referrer) => spelled(referrer.path));
      return `${spelled(path)}: wanted by ${referrers.length} (${some.join(", ")}${referrers.length > 2 ? ", …" : ""})`;
    });
    return listing(items, {
      offset,
      total: all.length,
      none: "No page is wanted: every link leads somewhere.",
    });
  },
);
