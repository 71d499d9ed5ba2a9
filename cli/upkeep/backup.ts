import {
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { OkfError } from "../../core/errors.ts";
import { generationDir, generations, successorDir } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { syncDirectory } from "../store/durable.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { ifPresent } from "../system-error.ts";
import { assertSound } from "./damage.ts";

/** Has `write` make a file of the same name in a directory aside, and then puts it in place, durably. */
async function replaceFile(path: string, write: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = join(`${path}.partial`, basename(path));
  rmSync(dirname(temporary), { recursive: true, force: true });
  mkdirSync(dirname(temporary), { recursive: true });
  await write(temporary);
  const descriptor = openSync(temporary, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  renameSync(temporary, path);
  rmSync(dirname(temporary), { recursive: true });
  syncDirectory(dirname(path));
}

/** Blobs never change, so only those that `to` lacks are copied. Returns how many. */
async function copyBlobs(from: Home, to: Home): Promise<number> {
  const root = join(from.state, "blobs");
  const entries = ifPresent(() => readdirSync(root, { recursive: true, withFileTypes: true })) ?? [];
  const names = entries
    .flatMap((entry) => (entry.isFile() ? relative(root, join(entry.parentPath, entry.name)) : []))
    .filter((name) => !name.startsWith(`incoming${sep}`) && !existsSync(join(to.state, "blobs", name)));
  for (const name of names) {
    await replaceFile(join(to.state, "blobs", name), (path) =>
      copyFile(join(root, name), path, constants.COPYFILE_FICLONE),
    );
  }
  return names.length;
}

/**
 * Copies a replica's stores and blobs while others go on writing to it. Each store is one snapshot, and is put in
 * place only after the blobs that it names, so a copy that is cut short leaves the last one whole.
 */
export async function copyReplica(from: Home, to: Home): Promise<{ blobs: number }> {
  assertSound(from);
  if (generationDir(from) === generationDir(to))
    throw new OkfError("usage", "A replica cannot be its own backup.");
  const known = generations.read(from);
  const dirsOf = (home: Home) => [
    home.state,
    ...known.successors.map(({ vault }) => successorDir(home, vault)),
  ];
  let blobs = 0;
  for (const [index, dir] of dirsOf(from).entries()) {
    if (!existsSync(join(dir, "store"))) continue;
    const target = dirsOf(to)[index] ?? "";
    const store = new LmdbStore(join(dir, "store"));
    await replaceFile(join(target, "store", "data.mdb"), async (path) => {
      await store.copyTo(dirname(path)).finally(() => store.close());
      blobs += await copyBlobs(from, to);
      // Both speak of the store that is being replaced.
      for (const stale of ["cache", join("store", "lock.mdb")])
        rmSync(join(target, stale), { recursive: true, force: true });
    });
  }
  generations.write(to, known);
  return { blobs };
}
