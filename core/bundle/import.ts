import { fromUtf8 } from "../bytes.ts";
import type { Draft } from "../change/draft.ts";
import { messageOf, OkfError } from "../errors.ts";
import { collect } from "../log/blobs.ts";
import { fileNameOf, joinPath, tidyPath } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import { MAX_TEXT_BYTES } from "../vault/ops.ts";
import { batchesOf, changeEach } from "./batches.ts";
import type { OnProgress } from "./files.ts";
import { IGNORE_FILES, IgnoreRules } from "./ignore.ts";
import { createFrom, derivedId, holdersFirst, type Incoming, readIncoming, says } from "./incoming.ts";
import type { Remark, Source, SourceFile } from "./source.ts";

/** A browser reads each file in another process, so one at a time would mostly wait. */
const READS_AT_ONCE = 64;

export interface ImportOptions {
  /** The vault's folder to put the files in. */
  readonly into?: string;
  /** Where a page is at a file's path, make the file its next revision rather than a conflicted copy. */
  readonly replace?: boolean;
  readonly onProgress?: OnProgress;
}

export interface ImportReport {
  /** How many were made. */
  pages: number;
  attachments: number;
  replaced: number;
  /** The files that the vault held already. */
  unchanged: number;
  /** What is outside the bundle. */
  readonly skipped: Remark[];
  /** Files that came in, but not as their author may expect. */
  readonly warnings: Remark[];
  /** Files that did not come in. */
  readonly failed: Remark[];
}

interface Outcome {
  readonly count: "pages" | "attachments" | "replaced" | "unchanged";
  /** Its path, where that is not the file's. */
  readonly beside?: string;
}

/** Copies files into a vault. A file that cannot come in is reported, and the rest goes on. */
export async function importFiles(
  replica: Replica,
  source: Source | readonly SourceFile[],
  { into = "", replace = false, onProgress }: ImportOptions = {},
): Promise<ImportReport> {
  const { files, skipped = [], failed = [] } = "files" in source ? source : { files: source };
  const sorted = await sortOut(files);
  const counts = { pages: 0, attachments: 0, replaced: 0, unchanged: 0 };
  const report: ImportReport = {
    ...counts,
    skipped: [...skipped, ...sorted.outside],
    warnings: [],
    failed: [...failed],
  };
  const folder = tidyPath(into);
  let done = 0;
  for (const batch of batchesOf(holdersFirst(sorted.inside), ({ size }) => size)) {
    const incoming: Incoming[] = [];
    for (let start = 0; start < batch.length; start += READS_AT_ONCE) {
      const some = batch.slice(start, start + READS_AT_ONCE);
      for (const read of await Promise.all(some.map((file) => attemptRead(replica, file, folder)))) {
        if ("message" in read) report.failed.push(read);
        else if (!read.generated) incoming.push(read);
      }
      onProgress?.((done += some.length), sorted.inside.length);
    }
    const bringIn = (draft: Draft, file: Incoming) => importFile(draft, file, replace);
    for (const [file, outcome] of await changeEach(replica, incoming, bringIn)) tally(report, file, outcome);
  }
  return report;
}

async function attemptRead(replica: Replica, file: SourceFile, folder: string): Promise<Incoming | Remark> {
  try {
    return await readIncoming(replica, { ...file, path: joinPath(folder, file.path) });
  } catch (error) {
    if (error instanceof OkfError && error.code === "no-key") throw error;
    return { path: file.path, message: messageOf(error) };
  }
}

async function sortOut(files: readonly SourceFile[]) {
  const texts = new Map<string, string>();
  for (const file of files) {
    if (!IGNORE_FILES.includes(fileNameOf(file.path)) || file.size > MAX_TEXT_BYTES) continue;
    texts.set(file.path, fromUtf8(await collect(file.read())));
  }
  const rules = new IgnoreRules((path) => texts.get(path));
  const outside = new Set(files.flatMap(({ path }) => rules.outside(path) ?? []));
  return { outside, inside: files.filter(({ path }) => !rules.outside(path)) };
}

async function importFile(draft: Draft, file: Incoming, replace: boolean): Promise<Outcome> {
  const holder = await draft.at(file.path);
  if (holder && says(file, holder)) return { count: "unchanged" };
  if (holder && replace && Boolean(holder.attachment) === Boolean(file.attachment)) {
    await (file.attachment
      ? draft.replaceAttachment(holder, file.attachment)
      : draft.save(holder, file.content));
    return { count: "replaced" };
  }
  const stamped = file.fault ? undefined : file.stamp?.id;
  const id = stamped && !(await draft.get(stamped)) ? stamped : derivedId(file);
  const earlier = await draft.get(id);
  // These very bytes came in before, and have been edited since or stand beside another page.
  if (earlier && !earlier.deleted && earlier.claim === file.path) return { count: "unchanged" };
  const made = await createFrom(draft, file, earlier ? undefined : id);
  return {
    count: file.attachment ? "attachments" : "pages",
    beside: holder && (await draft.get(made))?.path,
  };
}

function tally(report: ImportReport, { path, warnings }: Incoming, outcome: Outcome | OkfError): void {
  if (outcome instanceof OkfError) return void report.failed.push({ path, message: outcome.message });
  report[outcome.count]++;
  if (outcome.count !== "unchanged") report.warnings.push(...warnings);
  if (!outcome.beside) return;
  report.warnings.push({ path, message: `Another page has this path, so it came in as ${outcome.beside}.` });
}
