import ignore, { type Ignore } from "ignore";
import { fileNameOf, folderOf } from "../okf/paths.ts";
import type { Remark } from "./source.ts";

/** In the order in which their rules apply, so that `.okfignore` can take back what `.gitignore` names. */
export const IGNORE_FILES = [".gitignore", ".okfignore"];

interface Scope {
  /** Empty, or ending in `/`. */
  readonly folder: string;
  readonly rules: Ignore;
}

/** Tells which files are outside the bundle. */
export class IgnoreRules {
  readonly #read: (path: string) => string | undefined;
  /** For each folder: the rules that hold in it, nearest first. */
  readonly #scopes = new Map<string, readonly Scope[]>();
  readonly #folders = new Map<string, Remark | undefined>([["", undefined]]);

  /** `read` gives the text of an ignore file, if there is one at that path. */
  constructor(read: (path: string) => string | undefined) {
    this.#read = read;
  }

  /** Why this file is outside, if it is. Its folders are taken to be inside. */
  reason(path: string, isFolder = false): string | undefined {
    const name = fileNameOf(path);
    if (name.startsWith(".")) return "hidden";
    if (name === "node_modules") return "installed packages";
    for (const { folder, rules } of this.#scopesIn(folderOf(path))) {
      const { ignored, unignored } = rules.test(
        path.slice(folder.length).normalize() + (isFolder ? "/" : ""),
      );
      if (ignored) return `named in ${folder}.gitignore or .okfignore`;
      if (unignored) break;
    }
    return undefined;
  }

  /** The outermost of this file and its folders that is outside. A folder's path ends in `/`. */
  outside(path: string, isFolder = false): Remark | undefined {
    const folder = folderOf(path);
    if (!this.#folders.has(folder)) this.#folders.set(folder, this.outside(folder, true));
    const above = this.#folders.get(folder);
    const message = above ? undefined : this.reason(path, isFolder);
    return message ? { path: isFolder ? `${path}/` : path, message } : above;
  }

  #scopesIn(folder: string): readonly Scope[] {
    let scopes = this.#scopes.get(folder);
    if (!scopes) {
      const prefix = folder && `${folder}/`;
      const text = IGNORE_FILES.flatMap((name) => this.#read(prefix + name) ?? []).join("\n");
      const rules =
        text && ignore({ allowRelativePaths: true }).add(text.replaceAll("\uFEFF", "").normalize());
      scopes = [
        ...(rules ? [{ folder: prefix, rules }] : []),
        ...(folder ? this.#scopesIn(folderOf(folder)) : []),
      ];
      this.#scopes.set(folder, scopes);
    }
    return scopes;
  }
}
