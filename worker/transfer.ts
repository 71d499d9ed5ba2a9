/** Files into and out of a vault, as the browser has them. */
import { importFiles, type ImportReport } from "../core/bundle/import.ts";
import { sourceOf } from "../core/bundle/source.ts";
import type { Replica } from "../core/replica.ts";
import type { Checkpoint } from "../core/view/pages.ts";
import { replicaAt } from "../core/view/snapshot.ts";
import { blobOf } from "./media.ts";

/** A zip, or files with their paths. */
export type Upload = Blob | readonly { readonly path: string; readonly file: Blob }[];

const zips = () => import("../core/bundle/zip.ts");

export async function importUpload(
  replica: Replica,
  upload: Upload,
  into: string,
  onProgress: (done: number, total: number) => void,
): Promise<ImportReport> {
  const source =
    upload instanceof Blob
      ? await (await zips()).zipSources(upload)
      : upload.map(({ path, file }) => sourceOf(path, file));
  return importFiles(replica, source, { into, onProgress });
}

/** The vault, or the vault as of `heads`. `missing` names the attachments whose bytes have not reached this browser. */
export async function exportZip(
  replica: Replica,
  heads?: Checkpoint["heads"],
): Promise<{ zip: Blob; missing: string[] }> {
  const missing: string[] = [];
  const version = heads ? await replicaAt(replica, heads) : replica;
  const chunks = (await zips()).exportZip(version, { onMissing: (path) => missing.push(path) });
  return { zip: await blobOf(chunks, "application/zip"), missing };
}
