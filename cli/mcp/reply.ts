/** Replies go into a model's context, so each is bounded, and says how to get the rest. */
import { spellInstant } from "../../core/okf/facts.ts";
import type { Summary } from "../../core/search/summary.ts";

/** In characters. */
export const MAX_REPLY = 12_000;

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** Somebody's text as a part of one line, so that it cannot pass for another line of the reply. */
export const inline = (text: string, length = 200): string =>
  clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), length);

/** A path as it can be given back to a tool. */
export const spelled = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

export const when = (time: number): string => spellInstant(time - (time % 1000));

export const lines = (...parts: readonly (string | false | undefined)[]): string =>
  parts.filter(Boolean).join("\n");

interface Listing {
  readonly offset: number;
  /** How many there are in all, or else whether there are more than those given. */
  readonly total: number | boolean;
  readonly none: string;
}

/** `items` start at `offset`. As many as fit are shown. */
export function listing(items: readonly string[], { offset, total, none }: Listing): string {
  if (items.length === 0) return offset > 0 ? `There is nothing at offset ${offset}. Start from 0.` : none;
  let size = 0;
  const shown = items.filter((item, index) => (size += item.length + 1) <= MAX_REPLY || index === 0);
  const next = offset + shown.length;
  const more = shown.length < items.length || (typeof total === "number" ? next < total : total);
  const range = `${offset + 1}-${next}${typeof total === "number" ? ` of ${total}` : ""}`;
  return lines(...shown, more && `(${range}. For more, pass offset=${next}.)`);
}

/** Mentions trust, status and staleness only where they are not the usual. */
export function summaryLine({ path, title, type, status, trust, stale, attachment }: Summary): string {
  if (attachment) return `${spelled(path)} [attachment]`;
  const marks = [type, status !== "stable" && status, trust !== "unverified" && trust, stale && "stale"];
  return `${spelled(path)}: ${inline(title, 120)} [${inline(marks.filter(Boolean).join(", ") || "plain note", 120)}]`;
}
