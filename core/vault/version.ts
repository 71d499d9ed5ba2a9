import { hash } from "../../wasm/hash.ts";
import type { RevisionId, Version } from "../ids.ts";
import { type Frame, SET_KEYS } from "../okf/content.ts";
import { membersOf } from "./fields.ts";
import type { PageState } from "./state.ts";

const TIP_DIGITS = 12;

interface Versioned {
  readonly frame?: Frame;
  readonly fields: readonly { key: string; source: string | null; entries?: readonly string[] }[];
}

/** A set counts by its entries, however they are spelled, so that the rules need not read YAML. */
export function versionOf(tips: readonly RevisionId[], path: string, { frame, fields }: Versioned): Version {
  const said = fields.flatMap(({ key, source, entries = [] }) => {
    if (!SET_KEYS.includes(key)) return source === null ? [] : [[source]];
    return entries.length > 0 ? [[key, ...[...new Set(entries)].sort()]] : [];
  });
  const digest = hash("version", JSON.stringify([path, frame ?? null, said])).slice(0, 8);
  const names = tips.toSorted().map((tip) => tip.slice(0, TIP_DIGITS));
  return `${names.join(".")}-${digest}` as Version;
}

export function versionOfState(state: PageState, tips = state.tips): Version {
  const fields = state.fields.map((field) => ({
    key: field.key,
    source: field.value,
    entries: membersOf(field).map(({ entry }) => entry),
  }));
  return versionOf(tips, state.path.value, { frame: state.frame, fields });
}

/** The starts of the tips' ids. Undefined for a text that is no version. */
export const tipPrefixes = (version: string): string[] | undefined =>
  /^([0-9a-f]{12}(?:\.[0-9a-f]{12})*)-[0-9a-f]{8}$/.exec(version)?.[1]?.split(".");
