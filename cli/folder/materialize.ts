/** Brings a working folder's files into line with the vault. It touches only those that have to change. */
import { batchesOf } from "../../core/bundle/batches.ts";
import { type BundleFile, filesOf, readPages } from "../../core/bundle/files.ts";
import { type Caption, captionOf, indexText, logText } from "../../core/bundle/generated.ts";
import { type Contents, type Layout, layoutOf, LOG_PATH } from "../../core/bundle/layout.ts";
import type { PageId } from "../../core/ids.ts";
import { folderOf, foldPath } from "../../core/okf/paths.ts";
import { rememberDeleted } from "./deletions.ts";
import { Emitter } from "./emitter.ts";
import type { Entry } from "./manifest.ts";
import type { Pass } from "./pass.ts";
import type { MaterializeOptions, MaterializeReport } from "./reports.ts";

/** Past this many changed pages, to lay out all files is cheaper than to ask whether any has moved. */
const MANY = 256;
/** What a crash leaves written and unrecorded, the next pass recognises. */
const SAVED_EVERY = 4096;

export async function materialize(pass: Pass, options: MaterializeOptions): Promise<MaterializeReport> {
  const { manifest, replica } = pass;
  const { backlog } = manifest;
  const emitter = new Emitter(pass, options);
  const { cursor, pages: changed } = await replica.pages.changesSince(
    options.restore ? undefined : backlog.cursor,
  );
  const due = new Set([...(changed ?? []), ...backlog.pages]);
  for (const { page } of options.keepStamps ? [] : manifest.unstamped) if (page) due.add(page);
  // A page that never got a file has no entry to say which index listed it.
  const everyIndex = !changed || changed.some((id) => backlog.pages.has(id) && !manifest.fileOf(id));

  if (changed && due.size <= MANY) await writeNewcomers(pass, emitter, changed);
  const reshaped = everyIndex || backlog.folders.size > 0 || due.size > MANY || (await anyMoved(pass, due));
  let layout = reshaped ? layoutOf(await replica.pages.list()) : undefined;
  for (const { id, path } of layout?.files ?? [])
    if (!changed || manifest.fileOf(id)?.path !== path) due.add(id);
  if (layout) for (const id of await removeObsolete(pass, emitter, layout, due)) due.delete(id);
  await writePages(pass, emitter, [...due], layout);

  // While a file is held up, the indexes follow its page, and its entry cannot tell when they have to change.
  const heldUp = [...backlog.pages].flatMap((id) => manifest.fileOf(id) ?? []);
  const unsettled = await foldersOf(pass, heldUp);
  for (const folder of unsettled) backlog.folders.add(folder);
  if (backlog.folders.size > 0) layout ??= layoutOf(await replica.pages.list());
  if (layout) await writeIndexes(pass, emitter, layout, everyIndex);
  for (const folder of unsettled) backlog.folders.add(folder);
  const log = manifest.entries.get(LOG_PATH);
  if (layout?.log ?? (log && !log.page && cursor !== backlog.cursor)) {
    await emitter.write([[{ path: LOG_PATH, text: await logText(replica) }, generated(log)]]);
  }
  backlog.cursor = cursor;
  await emitter.save();
  return emitter.report;
}

const generated = (entry: Entry | undefined) => (entry?.page ? undefined : entry);

/** Where these files are, and where their pages are. */
async function foldersOf({ replica }: Pass, entries: readonly Entry[]): Promise<string[]> {
  const pages = await replica.pages.getMany(entries.flatMap(({ page }) => page ?? []));
  return [...entries, ...pages].map(({ path }) => folderOf(path));
}

async function anyMoved({ manifest, replica }: Pass, ids: ReadonlySet<PageId>): Promise<boolean> {
  return (await replica.pages.getMany([...ids])).some(({ id, path, deleted }) => {
    const entries = manifest.entriesOf(id).filter(({ copy }) => !copy);
    return deleted ? manifest.entriesOf(id).length > 0 : entries.length !== 1 || entries[0]?.path !== path;
  });
}

/** So that a page that has just been made need not wait for the layout of all others, which seldom moves it. */
async function writeNewcomers(
  { manifest, replica }: Pass,
  emitter: Emitter,
  ids: readonly PageId[],
): Promise<void> {
  const pages = await replica.pages.getMany(ids.filter((id) => manifest.entriesOf(id).length === 0));
  const vacant = pages.filter(
    ({ deleted, attachment, path }) => !deleted && !attachment && emitter.isVacant(path),
  );
  const files = await Promise.all(vacant.map((page) => filesOf(replica, page)));
  await emitter.write(files.flat().map((file) => [file, undefined]));
}

/** Comes before any write, since a name may pass from one page to another. Returns the pages that must wait. */
async function removeObsolete(
  { manifest }: Pass,
  emitter: Emitter,
  layout: Layout,
  due: Set<PageId>,
): Promise<PageId[]> {
  const paths = new Map(layout.files.map(({ id, path }) => [id, path]));
  const waiting: PageId[] = [];
  for (const entry of [...manifest.entries.values()]) {
    const { page, path, copy } = entry;
    const wanted = page && paths.get(page);
    if (!page) {
      if (path === LOG_PATH ? !layout.log : !layout.indexes.has(path)) await emitter.remove(entry, false);
    } else if (copy ? !wanted : wanted !== path) {
      if (!(await emitter.remove(entry, wanted !== undefined))) waiting.push(page);
      else if (wanted) due.add(page);
      else rememberDeleted(manifest, entry);
    }
  }
  return waiting;
}

async function writePages(
  pass: Pass,
  emitter: Emitter,
  ids: readonly PageId[],
  layout: Layout | undefined,
): Promise<void> {
  const { manifest, replica, onProgress } = pass;
  const placed = layout && new Map(layout.files.map(({ id, path }) => [id, path]));
  let done = 0;
  for (const batch of batchesOf(ids)) {
    const writes: [BundleFile, Entry | undefined][] = [];
    for (const id of batch) manifest.backlog.pages.delete(id);
    for (const page of await replica.pages.getMany(batch)) {
      const path = placed ? placed.get(page.id) : manifest.fileOf(page.id)?.path;
      // If it has come or gone since the layout was made, the feed names it next time.
      if (page.deleted ?? path === undefined) continue;
      const files = await filesOf(replica, page, path);
      const entries = manifest.entriesOf(page.id);
      if (!manifest.fileOf(page.id)) manifest.backlog.folders.add(folderOf(files[0]?.path ?? ""));
      for (const entry of entries)
        if (!files.some((file) => file.path === entry.path)) await emitter.remove(entry, false);
      for (const file of files) writes.push([file, entries.find((entry) => entry.path === file.path)]);
    }
    await emitter.write(writes);
    onProgress?.((done += batch.length), ids.length);
    if (done % SAVED_EVERY === 0) await emitter.save();
  }
}

async function writeIndexes(pass: Pass, emitter: Emitter, layout: Layout, all: boolean): Promise<void> {
  const { manifest } = pass;
  const stale = new Set([""]);
  for (let folder of manifest.backlog.folders)
    for (; folder; folder = folderOf(folder)) stale.add(foldPath(folder));
  const indexes = [...layout.indexes].filter(([, { path }]) => all || stale.has(foldPath(path)));
  const entries = new Map([...manifest.generated].map((entry) => [entry.path, entry]));
  for (const batch of batchesOf(indexes)) {
    const writes: [BundleFile, Entry | undefined][] = [];
    for (const [path, folder] of batch) {
      const captions = await captionsIn(pass, folder);
      writes.push([{ path, text: indexText(folder, (id) => captions.get(id)) }, entries.get(path)]);
    }
    await emitter.write(writes);
  }
  const { pending, failed } = emitter.report;
  manifest.backlog.folders.clear();
  for (const path of [...pending, ...failed.map(({ path }) => path)])
    if (layout.indexes.has(path)) manifest.backlog.folders.add(folderOf(path));
}

/** From the manifest, so that one changed title costs no reading of its neighbours. */
async function captionsIn(
  { manifest, replica }: Pass,
  { files }: Contents,
): Promise<Map<PageId, Caption | undefined>> {
  const known = (id: PageId) => (manifest.backlog.pages.has(id) ? undefined : manifest.fileOf(id)?.caption);
  const captions = new Map(files.map(({ id }) => [id, known(id)]));
  const lacking = files.flatMap(({ id }) => (captions.get(id) ? [] : id));
  for await (const page of readPages(replica, lacking)) captions.set(page.id, captionOf(page));
  return captions;
}
