import { existsSync, mkdirSync, type Stats, watch as watchDirectory } from "node:fs";
import { join, sep } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import type { OnProgress } from "../../core/bundle/files.ts";
import { IGNORE_FILES } from "../../core/bundle/ignore.ts";
import { fileNameOf } from "../../core/okf/paths.ts";
import type { Replica } from "../../core/replica.ts";
import type { Home } from "../replica/home.ts";
import { isSystemError } from "../system-error.ts";
import { Rhythm, type WatchReport } from "./rhythm.ts";
import { FolderRules } from "./walk.ts";
import { WorkingFolder } from "./working-folder.ts";

export interface WatchOptions {
  /** After each pass that did something, or met a trouble that has not just been told. */
  readonly onReport?: (report: WatchReport) => void;
  /** Of the first pass. */
  readonly onProgress?: OnProgress;
}

/** Keeps a working folder and its replica in step, both ways. Resolves once they are so for the first time. */
export async function watchFolder(
  replica: Replica,
  home: Home,
  options: WatchOptions = {},
): Promise<{ close(): Promise<void> }> {
  const folder = new WorkingFolder(replica, home);
  const rhythm = new Rhythm(folder, replica.ports.clock, (report) => options.onReport?.(report));
  let files: Promise<FSWatcher>;
  const startWatching = async (): Promise<FSWatcher> => {
    const watcher = watchFiles(home.dir, (name, structural) => {
      if (!IGNORE_FILES.includes(fileNameOf(name))) return rhythm.touched(name, structural);
      files = files.then((stale) => stale.close()).then(startWatching);
      void files.then(() => rhythm.touched("", true));
    });
    // What cannot be read, the passes report.
    watcher.on(
      "error",
      (error) => isSystemError(error, "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG") || rhythm.failed(error),
    );
    await new Promise<void>((ready) => watcher.once("ready", ready));
    return watcher;
  };
  files = startWatching();
  mkdirSync(join(home.state, "blobs"), { recursive: true });
  const blobs = watchDirectory(join(home.state, "blobs"), () => rhythm.vaultChanged());
  const unsubscribe = replica.subscribe(() => rhythm.vaultChanged());
  const close = async () => {
    unsubscribe();
    blobs.close();
    await (await files).close();
    await rhythm.stop();
    await folder.close();
  };
  try {
    await files;
    await rhythm.start(options.onProgress);
  } catch (error) {
    await close();
    throw error;
  }
  return { close };
}

/** `structural`: the name came or went. */
function watchFiles(root: string, listener: (name: string, structural: boolean) => void): FSWatcher {
  const rules = new FolderRules(root);
  const nameOf = (path: string) => path.slice(join(root, sep).length).replaceAll(sep, "/");
  const seen = new Set<string>();
  const ignored = (path: string, stats?: Stats) => {
    // Told of a name that came and went unseen, as an editor's temporary file does, chokidar would look at every
    // file in its folder.
    if (!stats) return !seen.has(path) && !existsSync(path);
    seen.add(path);
    const name = nameOf(path);
    if (name === "" || IGNORE_FILES.includes(fileNameOf(name))) return false;
    return rules.outside(name, stats.isDirectory()) !== undefined;
  };
  return watch(root, { ignored, ignoreInitial: true, followSymlinks: false, atomic: false }).on(
    "all",
    (event, path) => {
      if (event.startsWith("unlink")) seen.delete(path.replaceAll(sep, "/"));
      listener(nameOf(path), event !== "change");
    },
  );
}
