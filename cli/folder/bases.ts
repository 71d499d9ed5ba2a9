/**
 * What the author of a file had before them. An edit is the difference from that, never from the page as it is
 * by now, so that a stale file reverts nobody.
 */
import { claimOf, type Incoming } from "../../core/bundle/incoming.ts";
import type { PageId } from "../../core/ids.ts";
import { emitFile } from "../../core/okf/file.ts";
import { Table } from "../../core/store/table.ts";
import { diff } from "../../core/text/patch.ts";
import type { Page, Shown } from "../../core/vault/page.ts";
import type { Pages } from "../../core/vault/pages.ts";
import { versionOf } from "../../core/vault/version.ts";
import { type Entry, keyOf, type Manifest } from "./manifest.ts";

export interface Base extends Shown {
  /** The path that the page claimed. */
  readonly claim: string;
}

export interface Bases {
  /** What the folder wrote or ingested, the latest last. */
  readonly shown: readonly Base[];
  /** How many of those came before the file's last edit here. */
  readonly past: number;
  /** For each `_rev` that edited files have carried, the last of them. An editor goes on saving with the same one. */
  readonly edits: readonly (readonly [rev: string, base: Base])[];
  /** The page was deleted by deleting its file here, so the file's return brings it back. */
  readonly deletedHere?: true;
}

const KEPT_SHOWN = 48;
const KEPT_EDITS = 8;
/** How far back a page's history is searched for the fields that a `_rev` stands for. */
const SEARCHED_OPS = 256;

/** As JSON, which is several times quicker to write than so many small strings. */
const rows = new Table<string>("bases");

type Subject = Pick<Entry, "path" | "copy"> & { readonly page: PageId };

const keyFor = ({ page, copy, path }: Subject) =>
  copy ? keyOf(page, /\.conflict-\w+(?=(?:\.[^./]*)?$)/.exec(path)?.[0] ?? "") : page;

export async function readBases(manifest: Manifest, subject: Subject): Promise<Bases> {
  const row = await manifest.row(rows, keyFor(subject));
  return row === undefined ? { shown: [], past: 0, edits: [] } : (JSON.parse(row) as Bases);
}

export const writeBases = (manifest: Manifest, subject: Subject, bases: Bases | undefined): void =>
  manifest.putRow(rows, keyFor(subject), bases && JSON.stringify(bases));

export const baseOf = ({ id, version, tips, frame, fields }: Shown, claim: string): Base => ({
  id,
  version,
  tips,
  frame,
  fields,
  claim,
});

function appended({ shown, past }: Bases, base: Base) {
  if (shown.length < KEPT_SHOWN) return { shown: [...shown, base], past };
  // The first since the last edit is what an editor that never reloads still shows.
  return { shown: [...shown.toSpliced(past > 0 ? 0 : KEPT_SHOWN / 4, 1), base], past: Math.max(0, past - 1) };
}

export const afterWriting = (bases: Bases, base: Base): Bases => ({
  ...appended(bases, base),
  edits: bases.edits.filter(([rev]) => rev !== base.version),
});

/** `rev` is the one that the file carries. */
export function afterIngesting(bases: Bases, base: Base, rev: string | undefined): Bases {
  const others = bases.edits.filter(([other]) => other !== rev);
  const edits = rev === undefined ? others : [...others.slice(1 - KEPT_EDITS), [rev, base] as const];
  return { ...appended({ ...bases, past: bases.shown.length }, base), edits };
}

export const revOf = ({ stamp }: Incoming, id: PageId): string | undefined =>
  stamp?.id === id ? stamp.rev : undefined;

/** Undefined if the file names no version of this page that the folder or the vault knows. */
export async function stampedBase(
  pages: Pages,
  page: Page,
  bases: Bases,
  file: Incoming,
): Promise<Base | undefined> {
  const rev = revOf(file, page.id);
  if (rev === undefined || !file.content) return undefined;
  const known = new Map(bases.edits).get(rev) ?? bases.shown.findLast(({ version }) => version === rev);
  const tips = known ? undefined : await pages.tipsOf(page.id, rev);
  if (!tips) return known;

  // It was written by another folder, or long ago. Its fields are whichever hash to its version.
  const named = (other: Omit<Base, "id" | "version" | "tips">) =>
    baseOf({ ...other, id: page.id, tips, version: versionOf(tips, other.claim, other) }, other.claim);
  const likely = [
    page,
    ...[page.claim, claimOf(file.path, page.id)].map((claim) => ({ ...file.content, claim })),
  ];
  const found = likely.map(named).find(({ version }) => version === rev);
  if (found) return found;
  for (const { by } of await pages.history(page.id, { limit: SEARCHED_OPS })) {
    const past = await pages.asOf(page.id, by.op);
    if (past && named(past).version === rev) return named(past);
  }
  return named(bases.shown.at(-1) ?? page);
}

/** `reverts`: the file goes back on something that its author may not have seen. */
export async function nearestBase(
  pages: Pages,
  page: Page,
  bases: Bases,
  file: Incoming,
): Promise<{ base: Base; reverts?: true }> {
  const [latest, ...older] = bases.shown.slice(bases.past).reverse();
  if (!latest) return { base: baseOf(page, page.claim), reverts: true };
  if (!file.content || older.length === 0) return { base: latest };
  const text = emitFile(file.content);
  let [nearest, least] = [latest, Infinity];
  for (const base of [latest, ...older]) {
    const patch = diff(emitFile({ ...base, body: await pages.text(page.id, base.tips) }), text);
    const distance = patch.reduce((sum, [, removed, inserted]) => sum + removed + inserted.length, 0);
    if (distance < least) [nearest, least] = [base, distance];
  }
  return least === 0 && nearest !== latest ? { base: latest, reverts: true } : { base: nearest };
}
