import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { join } from "node:path";
import { IgnoreRules } from "../../core/bundle/ignore.ts";
import type { Remark } from "../../core/bundle/source.ts";
import { MAX_PATH_DEPTH } from "../../core/okf/paths.ts";
import { configDir } from "../config.ts";
import { STATE_DIR } from "../replica/home.ts";
import { ifPresent, isSystemError, reasonOf } from "../system-error.ts";

import { type FileStats, slim } from "./signature.ts";

export interface Found {
  /** From the root, with `/` between its parts. */
  readonly name: string;
  readonly stats: FileStats;
}

export interface Listing {
  readonly files: Found[];
  readonly skipped: Remark[];
  readonly failed: Remark[];
}

/** The rules of a folder on disk, which also keep out other vaults and this user's keys. */
export class FolderRules extends IgnoreRules {
  readonly #root: string;
  readonly #config = ifPresent(() => realpathSync.native(configDir()));

  constructor(root: string) {
    super((name) =>
      ifPresent(() => (lstatSync(join(root, name)).isFile() ? readFileSync(join(root, name), "utf8") : "")),
    );
    this.#root = root;
  }

  override reason(name: string, isFolder = false): string | undefined {
    const reason = super.reason(name, isFolder);
    if (reason ?? !isFolder) return reason;
    if (join(this.#root, name) === this.#config) return "okfhub's config directory";
    return existsSync(join(this.#root, name, STATE_DIR)) ? "another vault" : undefined;
  }
}

/** The regular files at or under `starts`, without reading any. No symbolic link is followed. */
export function walk(root: string, starts: Iterable<string> = [""], rules = new FolderRules(root)): Listing {
  const listing: Listing = { files: [], skipped: [], failed: [] };
  const visit = (name: string, depth: number) => {
    try {
      const stats = lstatSync(`${root}/${name}`);
      const isFolder = stats.isDirectory();
      const message = name && (rules.reason(name, isFolder) ?? oddity(stats));
      if (message) listing.skipped.push({ path: isFolder ? `${name}/` : name, message });
      else if (!isFolder) listing.files.push({ name, stats: slim(stats) });
      else if (depth >= MAX_PATH_DEPTH) listing.failed.push({ path: `${name}/`, message: TOO_DEEP });
      else {
        const prefix = name && `${name}/`;
        for (const child of readdirSync(`${root}/${name}`))
          if (child !== STATE_DIR) visit(prefix + child, depth + 1);
      }
    } catch (error) {
      if (!name || !isSystemError(error)) throw error;
      if (!isSystemError(error, "ENOENT")) listing.failed.push(unreadable(name, error));
      else if (name.includes("\uFFFD"))
        listing.failed.push({ path: name, message: "Its name is not UTF-8. Rename it." });
    }
  };
  for (const name of starts) {
    if (!name || (isReally(root, name) && !rules.outside(name)))
      visit(name, name ? name.split("/").length : 0);
  }
  return listing;
}

const TOO_DEEP = `It is more than ${MAX_PATH_DEPTH} folders deep. Move it up.`;

function oddity(stats: Stats): string | undefined {
  if (stats.isFile() || stats.isDirectory()) return undefined;
  return stats.isSymbolicLink() ? "a symbolic link" : "not a regular file";
}

export const unreadable = (path: string, error: unknown): Remark => ({
  path,
  message: `It cannot be read: ${reasonOf(error)}.`,
});

/** Whether something has exactly this name: not in another case, and not by way of a symbolic link. */
export function isReally(root: string, name: string): boolean {
  try {
    return realpathSync.native(join(root, name)) === join(root, name);
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}
