/** Copies a bundle out. Each function returns the files that it had to leave out, and overwrites nothing. */
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundleFiles, bytesOf, isHere, type OnProgress } from "../../core/bundle/files.ts";
import type { Remark } from "../../core/bundle/source.ts";
import { OkfError } from "../../core/errors.ts";
import type { Chunks } from "../../core/log/blobs.ts";
import type { Replica } from "../../core/replica.ts";
import { isSystemError, reasonOf } from "../system-error.ts";
import { Names } from "./names.ts";

const NOT_HERE = "Its bytes have not reached this replica. Sync, and export again.";

/** Leaves the whole file, or none. */
async function writeNew(path: string, chunks: Chunks): Promise<void> {
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, "wx");
  try {
    for await (const chunk of chunks) writeFileSync(descriptor, chunk);
  } catch (error) {
    rmSync(path);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

export async function exportToFolder(
  replica: Replica,
  dir: string,
  onProgress?: OnProgress,
): Promise<Remark[]> {
  const [names, failed] = [new Names(), [] as Remark[]];
  mkdirSync(dir, { recursive: true });
  for await (const file of bundleFiles(replica, onProgress)) {
    const { path } = file;
    try {
      if (await isHere(replica, file)) await writeNew(join(dir, names.nameOf(path)), bytesOf(replica, file));
      else failed.push({ path, message: NOT_HERE });
    } catch (error) {
      if (!isSystemError(error)) throw error;
      failed.push({ path, message: `It cannot be written: ${reasonOf(error)}.` });
    }
  }
  return failed;
}

export async function exportToZip(
  replica: Replica,
  file: string,
  onProgress?: OnProgress,
): Promise<Remark[]> {
  if (existsSync(file))
    throw new OkfError("exists", `${file} exists already. Choose another name, or remove it.`);
  const { exportZip } = await import("../../core/bundle/zip.ts");
  const failed: Remark[] = [];
  await writeNew(
    file,
    exportZip(replica, { onProgress, onMissing: (path) => failed.push({ path, message: NOT_HERE }) }),
  );
  return failed;
}
