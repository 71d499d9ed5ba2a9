/** What OKF's fields mean for a page: its name, standing, trust and freshness. */
import type { Content } from "./content.ts";
import { firstTitle } from "./titles.ts";
import { fileNameOf, withoutMarkdownExtension } from "./paths.ts";
import { entriesOf, type Fields, fieldText, fieldTexts, fieldValue, textOf } from "./values.ts";
import { isMapping, listOf, type Value } from "./yaml.ts";

export const TRUST_TIERS = ["unverified", "machine-confirmed", "human-reviewed"] as const;
export type Trust = (typeof TRUST_TIERS)[number];

export const typeOf = (content: Fields): string | undefined => fieldText(content, "type");

/** The `title` field, else a top heading that opens the text, else the file's name. On one line. */
export function titleOf(page: Content & { readonly path: string }): string {
  const title = fieldText(page, "title") ?? firstTitle(page.body);
  return title?.replace(/\s+/g, " ") ?? withoutMarkdownExtension(fileNameOf(page.path));
}

export const aliasesOf = (content: Fields): string[] => [
  ...fieldTexts(content, "aliases"),
  ...fieldTexts(content, "alias"),
];

export const tagsOf = (content: Fields): readonly string[] =>
  content.fields.find(({ key }) => key === "tags")?.entries ?? entriesOf(content, "tags");

/** `draft`, `stable`, `deprecated`, or whatever else the page says, which is not to be taken for stable. */
export function statusOf(content: Fields): string {
  const status = fieldValue(content, "status", "typed") ?? "stable";
  return textOf(status)?.toLowerCase() ?? "unknown";
}

/** The link to the page that takes a deprecated page's place. */
export const successorOf = (content: Fields): string | undefined =>
  statusOf(content) === "deprecated" ? fieldText(content, "superseded_by") : undefined;

const INSTANT = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:[Zz]|([-+]\d\d):?(\d\d)?)?)?$/;

/** Milliseconds since 1970 for an ISO 8601 time, read the same on every engine: UTC unless it names an offset. */
export function instantOf(value: Value | undefined): number | undefined {
  const [, date, time = "00:00", hours, minutes = "00"] = INSTANT.exec(textOf(value) ?? "") ?? [];
  if (!date || new Date(date).getUTCDate() !== Number(date.slice(-2))) return undefined;
  const instant = Date.parse(`${date}T${time}${hours ? `${hours}:${minutes}` : "Z"}`);
  return Number.isNaN(instant) ? undefined : instant;
}

/** As OKF writes a time. Milliseconds are kept, since they order a verification against an edit. */
export const spellInstant = (instant: number): string =>
  new Date(instant).toISOString().replace(".000Z", "Z");

export interface Act {
  readonly by?: string;
  readonly at?: number;
}

const actOf = (value: Value | undefined): Act =>
  isMapping(value) ? { by: textOf(value.by), at: instantOf(value.at) } : {};

/** Who produced the content, and when. OKF 0.1 has only the time, as `timestamp`. */
export function generatedOf(content: Fields): Act {
  const generated = fieldValue(content, "generated", "typed");
  return generated === undefined ? { at: instantOf(fieldText(content, "timestamp")) } : actOf(generated);
}

export interface Verification extends Act {
  readonly by: string;
  /** False where the content changed after it, or where its time is missing so that nobody can tell. */
  readonly counts: boolean;
}

export function verificationsOf(content: Fields): Verification[] {
  const acts = listOf(fieldValue(content, "verified", "typed")).map(actOf);
  const changed = acts.length > 0 ? generatedOf(content).at : undefined;
  return acts.flatMap(({ by, at }) =>
    by ? { by, at, counts: (at ?? -Infinity) >= (changed ?? -Infinity) } : [],
  );
}

export function trustOf(content: Fields): Trust {
  const counted = verificationsOf(content).filter(({ counts }) => counts);
  if (counted.length === 0) return "unverified";
  return counted.some(({ by }) => by.startsWith("human:")) ? "human-reviewed" : "machine-confirmed";
}

/** From when the page is stale: undefined for never, and 0 for a `stale_after` that cannot be read. */
export function staleFrom(content: Fields): number | undefined {
  const value = fieldValue(content, "stale_after", "typed") ?? null;
  return value === null ? undefined : (instantOf(value) ?? 0);
}

export const isStale = (content: Fields, now: number): boolean => now >= (staleFrom(content) ?? Infinity);
