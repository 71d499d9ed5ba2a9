/** Reports in words. */
import type { Remark } from "../../core/bundle/source.ts";
import { counted } from "../../core/wording.ts";
import { type Line, type Output, styled } from "../output.ts";
import type { FileChange, IngestReport, MaterializeReport } from "./reports.ts";

/** `--json` has them all. */
const LISTED = 12;

export const spellRemark = ({ path, line, message }: Remark): string =>
  `${path}${line ? `:${line}` : ""}: ${message}`;

export const abridged = <T extends Line>(lines: readonly T[], indent = ""): (T | string)[] =>
  lines.length > LISTED + 1
    ? [...lines.slice(0, LISTED), `${indent}and ${lines.length - LISTED} more, which --json lists`]
    : [...lines];

/** Nothing if there are no items. */
export const section = (heading: string, items: readonly string[]): Line[] =>
  items.length > 0
    ? [
        styled("bold", heading),
        ...abridged(
          items.map((item) => `  ${item}`),
          "  ",
        ),
      ]
    : [];

export const changeLines = (changes: readonly FileChange[]): Line[] =>
  abridged(
    changes.map(({ kind, path, from }) => [
      styled("cyan", kind.padEnd(9)),
      from ? `${from} -> ${path}` : path,
    ]),
  );

/** What the user should know, whatever the command was. */
export function troubles(ingested?: IngestReport, written?: MaterializeReport): string[] {
  const { waiting = [], pending = [], warnings = [] } = ingested ?? {};
  const explained = new Set(pending.map(({ path }) => path));
  const stale = (written?.pending ?? []).filter((path) => !explained.has(path));
  const missing = waiting.length === 1 ? `${waiting.join()} is` : `${counted(waiting.length, "file")} are`;
  return [
    ...abridged([...pending, ...(written?.failed ?? [])].map(spellRemark)),
    ...abridged(warnings.map(spellRemark)),
    ...abridged(
      stale.map((path) => `${path}: It has changes that are not ingested, so it was left as it is.`),
    ),
    ...(waiting.length > 0
      ? [
          `${missing} missing. Delete from the vault with \`okfhub ingest --yes\`, or restore with \`okfhub materialize\`.`,
        ]
      : []),
  ];
}

/** Runs one pass under a progress bar. */
export async function withProgress<T>(
  out: Output,
  label: string,
  pass: (update: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const progress = out.progress(label);
  try {
    return await pass((done, total) => progress.update(done, total));
  } finally {
    progress.end();
  }
}
