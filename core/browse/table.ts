/** Pages as a sorted table, handed out a screenful at a time. */
import { TRUST_TIERS } from "../okf/facts.ts";
import type { Replica } from "../replica.ts";
import { Catalog } from "../search/catalog.ts";
import type { Filters } from "../search/query.ts";
import type { Summary } from "../search/summary.ts";
import { compareNames } from "./order.ts";

export interface TableQuery {
  readonly filters: Filters & { readonly query?: string };
  /** One of `OWN_COLUMNS`, or a frontmatter key after a dot. */
  readonly sort: string;
  readonly descending: boolean;
}

interface Table {
  readonly key: string;
  readonly rows: readonly Summary[];
  /** The frontmatter keys that have no column of their own, the most used first. */
  readonly fields: readonly string[];
}

const MAX_FIELDS = 12;

const OWN_COLUMNS = new Map<string, (page: Summary) => string | number | undefined>([
  ["title", (page) => page.title],
  ["type", (page) => page.type],
  ["status", (page) => page.status],
  ["trust", (page) => TRUST_TIERS.indexOf(page.trust)],
  ["tags", (page) => page.tags[0]],
  ["changed", (page) => page.changed.at],
  ["description", (page) => page.description],
]);

function cellOf(page: Summary, column: string): string | number | undefined {
  const own = OWN_COLUMNS.get(column);
  if (own) return own(page);
  const text = page.fields.find(([key]) => `.${key}` === column)?.[1];
  return text === undefined || Number.isNaN(Number(text)) ? text : Number(text);
}

/** Empty cells come last, whichever way the rest go. Numbers come before words. */
function sorted(pages: readonly Summary[], { sort, descending }: TableQuery): Summary[] {
  const cells = pages.map((page) => ({ page, cell: cellOf(page, sort) }));
  cells.sort(({ cell: left }, { cell: right }) => {
    if (left === undefined || right === undefined)
      return Number(left === undefined) - Number(right === undefined);
    const sign = descending ? -1 : 1;
    if (typeof left === "string") return sign * (typeof right === "string" ? compareNames(left, right) : 1);
    return sign * (typeof right === "string" ? -1 : left - right);
  });
  return cells.map(({ page }) => page);
}

function commonFields(pages: readonly Summary[]): string[] {
  const uses = new Map<string, number>();
  for (const { fields } of pages) for (const [key] of fields) uses.set(key, (uses.get(key) ?? 0) + 1);
  return [...uses]
    .sort(([, left], [, right]) => right - left)
    .slice(0, MAX_FIELDS)
    .map(([key]) => key);
}

/** The last table that was asked for, so that scrolling it sorts nothing. */
const tables = new WeakMap<Replica, Table>();

export async function rows(replica: Replica, query: TableQuery, from: number, count: number) {
  const catalog = Catalog.of(replica);
  const { cursor } = await replica.pages.changesSince(undefined);
  const { done, total } = catalog.progress;
  const key = JSON.stringify([query, cursor, total - done]);
  let table = tables.get(replica);
  if (table?.key !== key) {
    const pages = (await catalog.summaries(query.filters)).filter(({ attachment }) => !attachment);
    tables.set(replica, (table = { key, rows: sorted(pages, query), fields: commonFields(pages) }));
  }
  return {
    total: table.rows.length,
    fields: table.fields,
    first: from,
    rows: table.rows.slice(from, from + count),
  };
}
