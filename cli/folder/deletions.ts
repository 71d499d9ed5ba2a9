/** Files that have left a working folder. */
import { batchesOf, changeEach } from "../../core/bundle/batches.ts";
import { filesOf } from "../../core/bundle/files.ts";
import type { Incoming } from "../../core/bundle/incoming.ts";
import type { Draft } from "../../core/change/draft.ts";
import { OkfError } from "../../core/errors.ts";
import type { PageId } from "../../core/ids.ts";
import { Table } from "../../core/store/table.ts";
import type { Page } from "../../core/vault/page.ts";
import { versionOf } from "../../core/vault/version.ts";
import { type Bases, readBases, writeBases } from "./bases.ts";

import { digestOf } from "./contents.ts";
import { type Entry, keyOf, type Manifest } from "./manifest.ts";
import type { Pass } from "./pass.ts";
import type { IngestReport } from "./reports.ts";

export interface Deletion {
  readonly entry: Entry;
  readonly page: Page;
  readonly bases: Bases;
}

/** Deleted pages by the bytes of their last file, for those that have no stamp to be known by. */
const formerRows = new Table<PageId>("former");

/** A file that the user deleted is known again wherever it comes back, and any other only at its own path. */
export function rememberDeleted(
  manifest: Manifest,
  { page, digest, path, copy }: Entry,
  byUser = false,
): void {
  if (!copy && digest !== digestOf(""))
    manifest.putRow(formerRows, byUser ? keyOf(digest) : keyOf(digest, path), page);
}

/** The deleted page whose file had these very bytes. */
export async function formerPage(
  { manifest, replica }: Pass,
  { digest, path }: Incoming,
): Promise<Page | undefined> {
  const id =
    (await manifest.row(formerRows, keyOf(digest, path))) ?? (await manifest.row(formerRows, keyOf(digest)));
  const page = id && (await replica.pages.get(id));
  if (!page?.deleted) return undefined;
  return page.claim === path || (await readBases(manifest, { page: page.id, path })).deletedHere
    ? page
    : undefined;
}

/** The entries whose loss asks for an op. The others, whose files were due to go anyway, are forgotten. */
export async function deletionsOf(
  { manifest, replica }: Pass,
  entries: readonly Entry[],
): Promise<Deletion[]> {
  const deletions: Deletion[] = [];
  for (const entry of entries) {
    const page = entry.page && (await replica.pages.get(entry.page));
    const bases = page && (await readBases(manifest, { ...entry, page: page.id }));
    const tips = bases?.shown.at(-1)?.tips;
    const file = page && (await filesOf(replica, page)).find(({ path }) => path === entry.path);
    const stands = file && (!file.conflict || tips?.includes(file.conflict.tip));
    if (page && bases && stands && !page.deleted) deletions.push({ entry, page, bases });
    else {
      manifest.delete(entry);
      if (page?.deleted) rememberDeleted(manifest, entry);
      if (page) manifest.backlog.pages.add(page.id);
    }
  }
  return deletions;
}

export async function deleteAll(
  { manifest, replica }: Pass,
  deletions: readonly Deletion[],
  report: IngestReport,
): Promise<void> {
  const deleted = new Set(deletions.flatMap(({ entry, page }) => (entry.copy ? [] : page.id)));
  const carryOut = async (draft: Draft, { entry, page, bases }: Deletion) => {
    const shown = bases.shown.at(-1) ?? page;
    const [tip] = shown.tips;
    if (!entry.copy) await draft.delete({ id: page.id, version: versionOf(shown.tips, page.claim, shown) });
    else if (tip && !deleted.has(page.id)) await draft.resolve(page.id, tip, "page");
  };
  for (const batch of batchesOf(deletions, () => 0)) {
    for (const [{ entry, page, bases }, outcome] of await changeEach(replica, batch, carryOut)) {
      if (outcome instanceof OkfError) {
        report.pending.push({ path: entry.path, message: outcome.message });
        continue;
      }
      manifest.delete(entry);
      rememberDeleted(manifest, entry, true);
      writeBases(
        manifest,
        { ...entry, page: page.id },
        entry.copy ? undefined : { ...bases, deletedHere: true },
      );
      report.changes.push({
        kind: entry.copy ? "resolved" : "deleted",
        path: entry.copy ? page.path : entry.path,
      });
    }
    await manifest.save();
  }
}
