/** How a working folder differs from its manifest, told from names and timestamps alone. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Remark } from "../../core/bundle/source.ts";
import { folderOf } from "../../core/okf/paths.ts";
import { isSystemError } from "../system-error.ts";
import type { Entry, Manifest } from "./manifest.ts";
import { signatureOf, withSignature } from "./signature.ts";
import { FolderRules, type Found, isReally, walk } from "./walk.ts";

export interface Survey {
  /** The files that the manifest lacks, or that may have changed. */
  readonly touched: readonly Found[];
  readonly missing: readonly Entry[];
  readonly skipped: readonly Remark[];
  readonly failed: readonly Remark[];
}

interface Known {
  /** Of all the manifest's entries. */
  readonly checksum: number;
  load(): Promise<Manifest>;
}

/** With `names`, looks only at those files and folders. Loads the manifest only if they differ from it. */
export async function survey(root: string, known: Known, names?: readonly string[]): Promise<Survey> {
  const rules = new FolderRules(root);
  const starts = new Set(names ?? [""]);
  const outermost = [...starts].filter((name) => !name || !isUnder(folderOf(name), starts));
  const { files, skipped, failed } = walk(root, outermost, rules);
  const checksum = files.reduce((sum, { name, stats }) => withSignature(sum, signatureOf(name, stats)), 0);
  if (checksum === known.checksum) return { touched: [], missing: [], skipped, failed };

  const manifest = await known.load();
  const touched = files.filter(
    ({ name, stats }) => manifest.entries.get(name)?.signature !== signatureOf(name, stats),
  );
  const present = new Set(files.map(({ name }) => name));
  // What is merely out of sight has not been deleted.
  const unseen = new Set([...skipped, ...failed].map(({ path }) => path.replace(/\/$/, "")));
  const missing: Entry[] = [];
  for (const entry of [...starts].every((name) => present.has(name)) ? [] : manifest.entries.values()) {
    const { name } = entry;
    if (present.has(name) || !isUnder(name, starts) || isUnder(name, unseen)) continue;
    if (isGone(root, name) && !rules.outside(name)) missing.push(entry);
  }
  return { touched, missing, skipped, failed };
}

const isUnder = (name: string, folders: ReadonlySet<string>): boolean =>
  folders.has(name) || (name !== "" && isUnder(folderOf(name), folders));

/** A name that lives on only in another case is gone. One that a symbolic link has taken is not. */
export function isGone(root: string, name: string): boolean {
  try {
    for (let part = name; part; part = folderOf(part)) {
      if (lstatSync(join(root, part), { throwIfNoEntry: false })?.isSymbolicLink()) return false;
    }
    return !lstatSync(join(root, name)).isFile() || !isReally(root, name);
  } catch (error) {
    return isSystemError(error, "ENOENT", "ENOTDIR");
  }
}
