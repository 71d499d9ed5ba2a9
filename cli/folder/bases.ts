/**
 * What the author of a file had before them. An edit is the difference from that, never from the page as it is
 * by now, so that a stale file reverts nobody.
 */
import { claimOf, type Incoming } from "../../core/bundle/incoming.ts";
import type { PageId } from "../../core/ids.ts";
import { emitFile } from "../../core/okf/file.ts";
import { Table } from "../../core/store/table.ts";
import { wordDiff } from "../../core/text/words.ts";
import type { Page, Shown } from "../../core/vault/page.ts";
import { versionOf } from "../../core/vault/version.ts";
import type { Pages } from "../../core/view/pages.ts";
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

/** False for a base from before a compaction, or from a branch that was set aside. */
const holds = async (pages: Pages, base: Base) =>
  (await pages.tipsOf(base.id, versionOf(base.tips, base.claim, base))) !== undefined;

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
  if (known && (await holds(pages, known))) return known;
  const tips = await pages.tipsOf(page.id, rev);
  if (!tips) return undefined;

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

/**
 * For a `_rev` that has no base: whether it is that of the last file that the folder showed before a compaction,
 * with no edit here since. With any other, there is no telling what its author had not seen.
 */
export async function wasCurrent(pages: Pages, { shown, past, edits }: Bases, rev: string): Promise<boolean> {
  const version = new Map(edits).get(rev)?.version ?? rev;
  for (const base of shown.slice(past).reverse())
    if (!(await holds(pages, base))) return base.version === version;
  return false;
}

/** `reverts`: the file goes back on something that its author may not have seen. */
export async function nearestBase(
  pages: Pages,
  page: Page,
  bases: Bases,
  file: Incoming,
): Promise<{ base: Base; reverts?: true }> {
  const recent: Base[] = [];
  for (const base of bases.shown.slice(bases.past)) if (await holds(pages, base)) recent.unshift(base);
  const [latest] = recent;
  if (latest && (recent.length === 1 || !file.content)) return { base: latest };
  const { base, distance } = await nearestOf(pages, latest ? recent : await versionsOf(pages, page), file);
  if (latest && distance === 0 && base !== latest) return { base: latest, reverts: true };
  return base
    ? { base, ...(bases.shown.length === 0 && { reverts: true }) }
    : { base: baseOf(page, page.claim) };
}

/** For want of any record of what a file's author saw: the page's last versions, and its first. */
async function versionsOf(pages: Pages, page: Page): Promise<Base[]> {
  const events = page.attachment ? [] : (await pages.history(page.id)).filter(({ verdict }) => !verdict);
  const versions = [baseOf(page, page.claim)];
  for (const { by } of [...events.slice(1, KEPT_SHOWN), ...events.slice(KEPT_SHOWN).slice(-1)]) {
    const past = await pages.asOf(page.id, by.op);
    if (past) versions.push(baseOf(past, page.claim));
  }
  return versions;
}

/** By whole words, so that a word in the place of somebody else's counts as both. Of equals, the first. */
async function nearestOf(pages: Pages, candidates: readonly Base[], { content }: Incoming) {
  let nearest: { base?: Base; distance: number } = { distance: Infinity };
  if (!content) return nearest;
  const text = emitFile(content);
  for (const base of candidates) {
    const spans = wordDiff(emitFile({ ...base, body: await pages.text(base.id, base.tips) }), text);
    const distance = spans.reduce((sum, span) => sum + (span.kind === "same" ? 0 : span.text.length), 0);
    if (distance < nearest.distance) nearest = { base, distance };
  }
  return nearest;
}
