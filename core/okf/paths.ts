/** A path is a file's whole name from the vault's root, in NFC, with `/` between its parts and none before. */
import { toUtf8 } from "../bytes.ts";
import { foldCase, isAscii } from "./case-fold.ts";

const MAX_PATH_BYTES = 1024;
export const MAX_PATH_DEPTH = 64;

export type PathFault = "unsafe-path" | "path-too-long" | "path-too-deep";

/** An empty part, a part that starts with a dot, or a NUL. Other awkward names are escaped where they are written. */
const UNSAFE = /(?:^|\/)(?:[./]|$)|\0/;
const CONFLICT_SUFFIX = /\.conflict-[0-9a-f]{8,}(?=(?:\.[^./]*)?$)/i;

/** Two paths name one file if they fold to the same. */
export const foldPath = (path: string): string => foldCase(path);

export function pathFault(path: string): PathFault | undefined {
  const ascii = isAscii(path);
  if ((ascii ? path : toUtf8(path)).length > MAX_PATH_BYTES) return "path-too-long";
  if (UNSAFE.test(path) || !(ascii || (path.isWellFormed() && path === path.normalize("NFC"))))
    return "unsafe-path";
  return path.split("/").length > MAX_PATH_DEPTH ? "path-too-deep" : undefined;
}

export const isMarkdown = (path: string): boolean => /\.md$/i.test(path);

export const withoutMarkdownExtension = (path: string): string => path.replace(/\.md$/i, "");

/** Empty for a file at the root. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const joinPath = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** At any depth, whatever the case. The root is the empty folder. */
export const isInside = (path: string, folder: string): boolean =>
  folder === "" || foldPath(path).startsWith(`${foldPath(folder)}/`);

/** Whether OKF gives the name a meaning of its own, so that the file needs no `type`. */
export const isIndexOrLog = (path: string): boolean => /(?:^|\/)(?:index|log)\.md$/.test(path);

/** Puts `suffix` before the extension. */
export const withSuffix = (path: string, suffix: string): string =>
  path.replace(/(?:\.[^./]*)?$/, (extension) => suffix + extension);

/** Undoes one `withSuffix` of a conflicted copy. */
export const withoutConflictSuffix = (path: string): string => path.replace(CONFLICT_SUFFIX, "");

/** A path from the root as somebody typed it, without a slash or `./` before it or a slash after. */
export const tidyPath = (typed: string): string =>
  typed.normalize("NFC").replace(/^(?:\.?\/)+|^\.$|\/$/g, "");

export const byPath = (left: { readonly path: string }, right: { readonly path: string }): number =>
  left.path < right.path ? -1 : 1;
