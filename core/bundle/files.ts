/** A vault as the files of an OKF bundle. Replicas that hold the same records make the same bytes. */
import { toUtf8 } from "../bytes.ts";
import type { PageId } from "../ids.ts";
import type { Chunks } from "../log/blobs.ts";
import { emitFile } from "../okf/file.ts";
import { isIndexOrLog, withoutConflictSuffix } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import type { Attachment, Conflict, Page } from "../vault/page.ts";
import { batchesOf } from "./batches.ts";
import { type Caption, captionOf, indexText, logText } from "./generated.ts";
import { copyPath, layoutOf, LOG_PATH } from "./layout.ts";

export type BundleFile = {
  readonly path: string;
  /** Absent for a generated file. */
  readonly page?: Page;
  /** The file shows this tip, which the page's text leaves out. */
  readonly conflict?: Conflict;
} & (
  | { readonly text: string; readonly attachment?: undefined }
  | { readonly text?: undefined; readonly attachment: Attachment }
);

/** A page's own file, then one for each open conflict. */
export async function filesOf({ pages }: Replica, page: Page, path = page.path): Promise<BundleFile[]> {
  const { id, version: rev, attachment } = page;
  const files: BundleFile[] = [
    attachment ? { path, page, attachment } : { path, page, text: emitFile(page, { id, rev }) },
  ];
  for (const [index, conflict] of page.conflicts.entries()) {
    // Numbered, not named after its tip, so that an edit to the copy does not rename it.
    let copy = path;
    do copy = copyPath(copy, id, String(index + 1).padStart(2, "0"));
    while (await pages.at(copy));
    const { attachment, body } = conflict;
    files.push({
      path: copy,
      page,
      conflict,
      ...(attachment ? { attachment } : { text: emitFile({ ...page, body }) }),
    });
  }
  return files;
}

export async function* readPages({ pages }: Replica, ids: readonly PageId[]): AsyncIterable<Page> {
  for (const batch of batchesOf(ids)) yield* await pages.getMany(batch);
}

export type OnProgress = (done: number, total: number) => void;

export async function* bundleFiles(replica: Replica, onProgress?: OnProgress): AsyncIterable<BundleFile> {
  const { files, displaced, indexes, log } = layoutOf(await replica.pages.list());
  const captions = new Map<PageId, Caption>();
  for await (const page of readPages(
    replica,
    files.map(({ id }) => id),
  )) {
    captions.set(page.id, captionOf(page));
    if (!page.deleted) yield* await filesOf(replica, page, displaced.get(page.id));
    onProgress?.(captions.size, files.length);
  }
  for (const [path, folder] of indexes) yield { path, text: indexText(folder, (id) => captions.get(id)) };
  if (log) yield { path: LOG_PATH, text: await logText(replica) };
}

/** One file of the bundle, without making the others. */
export async function fileAt(replica: Replica, path: string): Promise<BundleFile | undefined> {
  const page = await replica.pages.at(path);
  if (page) return (await filesOf(replica, page))[0];
  const original = withoutConflictSuffix(path);
  if (original !== path) {
    const beside = (await fileAt(replica, original))?.page;
    const files = beside ? await filesOf(replica, beside) : [];
    if (files[0] && beside && copyPath(original, beside.id) === path) return { ...files[0], path };
    return files.find((file) => file.path === path);
  }
  if (!isIndexOrLog(path)) return undefined;
  const { indexes, log } = layoutOf(await replica.pages.list());
  if (path === LOG_PATH && log) return { path, text: await logText(replica) };
  const folder = indexes.get(path);
  if (!folder) return undefined;
  const captions = new Map<PageId, Caption>();
  for await (const child of readPages(
    replica,
    folder.files.map(({ id }) => id),
  ))
    captions.set(child.id, captionOf(child));
  return { path, text: indexText(folder, (id) => captions.get(id)) };
}

/** Fails with `not-found` for an attachment whose bytes have yet to come. */
export const bytesOf = (replica: Replica, file: BundleFile): Chunks =>
  file.attachment ? replica.readAttachment(file.attachment) : [toUtf8(file.text)];

/** Whether this replica holds all of a file's bytes. */
export const isHere = async ({ ports }: Replica, { attachment }: BundleFile): Promise<boolean> =>
  !attachment || (await ports.blobs.size(attachment.blob)) !== undefined;
