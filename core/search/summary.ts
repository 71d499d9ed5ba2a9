import type { PageId, WriterId } from "../ids.ts";
import { type Field, SET_KEYS } from "../okf/content.ts";
import type { Named } from "../okf/directory.ts";
import {
  aliasesOf,
  staleFrom,
  statusOf,
  tagsOf,
  titleOf,
  type Trust,
  trustOf,
  typeOf,
} from "../okf/facts.ts";
import { fieldText, fieldValues, textOf } from "../okf/values.ts";
import { listOf } from "../okf/yaml.ts";
import type { Page } from "../vault/page.ts";

/** What lists, tables and results show of a page or an attachment. Long texts are cut short. */
export interface Summary {
  readonly id: PageId;
  readonly path: string;
  readonly title: string;
  readonly aliases: readonly string[];
  readonly type?: string;
  readonly description?: string;
  readonly tags: readonly string[];
  readonly status: string;
  readonly trust: Trust;
  readonly stale: boolean;
  readonly changed: { readonly at: number; readonly writer: WriterId };
  readonly attachment: boolean;
  /** The other fields that are a scalar or a list of them, as typed. */
  readonly fields: readonly (readonly [key: string, text: string])[];
}

/** Staleness depends on when one asks. */
export type StoredSummary = Omit<Summary, "stale"> & { readonly staleFrom?: number };

const MAX_TEXT = 500;
const MAX_ITEMS = 200;
const SHOWN_APART = new Set([...SET_KEYS, "type", "title", "description", "status", "aliases"]);
const NESTED = /^[^\n]*:[ \t]*\r?\n +[\w-]+:\s/;

const cut = (text: string) => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}…` : text);

function scalarsOf(fields: readonly Field[]): [string, string][] {
  const flat = fields.filter(({ key, source }) => !SHOWN_APART.has(key) && !(key && NESTED.test(source)));
  return [...fieldValues({ fields: flat.slice(0, MAX_ITEMS) }, "typed")].flatMap(
    ([key, value]): [string, string][] => {
      const text = listOf(value)
        .flatMap((item) => textOf(item) ?? [])
        .join(", ");
      return text && !SHOWN_APART.has(key) ? [[key, cut(text)]] : [];
    },
  );
}

export function summarize(page: Page): StoredSummary {
  const [type, description] = [typeOf(page), fieldText(page, "description")];
  return {
    id: page.id,
    path: page.path,
    title: cut(titleOf(page)),
    aliases: aliasesOf(page).slice(0, MAX_ITEMS).map(cut),
    type: type && cut(type),
    description: description && cut(description),
    tags: tagsOf(page).slice(0, MAX_ITEMS).map(cut),
    status: cut(statusOf(page)),
    trust: trustOf(page),
    staleFrom: staleFrom(page),
    changed: { at: page.changed.at, writer: page.changed.writer },
    attachment: page.attachment !== undefined,
    fields: scalarsOf(page.fields),
  };
}

export const namedBy = ({ id, path, title, aliases }: StoredSummary): Named => ({
  id,
  path,
  title,
  ...(aliases.length > 0 && { aliases }),
});

export const summaryAt = ({ staleFrom = Infinity, ...summary }: StoredSummary, now: number): Summary => ({
  ...summary,
  stale: now >= staleFrom,
});
