/** Changes a working folder's files: atomically, inside the folder, and never at the cost of unknown bytes. */
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { OkfError } from "../../core/errors.ts";
import type { Chunks } from "../../core/log/blobs.ts";
import { fileNameOf, folderOf, foldPath, joinPath, withSuffix } from "../../core/okf/paths.ts";
import type { Home } from "../replica/home.ts";
import { randomName, syncDirectory } from "../store/durable.ts";
import { ifPresent, isSystemError } from "../system-error.ts";
import { digestOfFile } from "./contents.ts";
import type { Entry } from "./manifest.ts";
import { inodeOf, signatureOf } from "./signature.ts";
import { isReally } from "./walk.ts";

const datasync = promisify(fs.fdatasync);

/** A file that is ready to be put in place. */
export interface Staged {
  readonly file: string;
  readonly stats: fs.Stats;
}

export type Written = Pick<Entry, "name" | "signature" | "inode">;

/** Lasts for one pass, under the folder's lock. */
export class Disk {
  readonly #root: string;
  readonly #scratch: string;
  /** The folders that are known to be real and inside the root, and how the file system spells each. */
  readonly #folders = new Map([["", ""]]);
  readonly #unsynced = new Set<string>();
  #count = 0;

  constructor({ dir, state }: Home) {
    [this.#root, this.#scratch] = [dir, join(state, "scratch")];
  }

  /** Resolves once the bytes are durable. Several files that are staged at once share the wait. */
  async stage(chunks: Chunks): Promise<Staged> {
    const file = this.#scratchFile();
    const descriptor = fs.openSync(file, "wx");
    try {
      for await (const chunk of chunks) fs.writeFileSync(descriptor, chunk);
      // The system's own timestamps are coarse. No later write gets this one, however soon it comes.
      fs.futimesSync(descriptor, new Date(), new Date());
      await datasync(descriptor);
      return { file, stats: fs.fstatSync(descriptor) };
    } catch (error) {
      fs.rmSync(file);
      throw error;
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Undefined if something has that name already. */
  create(wanted: string, staged: Staged): Written | undefined {
    const name = joinPath(this.#folder(folderOf(wanted)), fileNameOf(wanted));
    return this.#place(staged.file, name) ? this.#written(name, staged) : undefined;
  }

  /** Undefined, and nothing is changed, if the file no longer holds what its entry says. */
  async replace(entry: Entry, staged: Staged): Promise<Written | undefined> {
    const [file, aside] = [join(this.#root, entry.name), this.#scratchFile()];
    const before = await this.#intact(entry);
    if (!before) return undefined;
    fs.chmodSync(staged.file, before.mode);
    // Under a second name the old file can be looked at once more, after nobody can open it any longer.
    const linked = hardLink(file, aside);
    if (!linked) fs.renameSync(file, aside);
    else if (fs.lstatSync(file).ino !== before.ino) return undefined;
    fs.renameSync(staged.file, file);
    const written = this.#written(entry.name, staged);
    return (await this.#release(entry, aside, written)) ? written : undefined;
  }

  /** False, and nothing is changed, if the file no longer holds what its entry says. Removes emptied folders. */
  async remove(entry: Entry): Promise<boolean> {
    if (!(await this.#intact(entry))) return false;
    const aside = this.#scratchFile();
    fs.renameSync(join(this.#root, entry.name), aside);
    if (!(await this.#release(entry, aside))) return false;
    let folder = folderOf(entry.name);
    for (; folder && removeIfEmpty(join(this.#root, folder)); folder = folderOf(folder)) {
      this.#folders.clear();
      this.#folders.set("", "");
      this.#unsynced.delete(folder);
    }
    this.#unsynced.add(folder);
    return true;
  }

  /** Makes what was done so far durable, and drops what was staged in vain. */
  settle(): void {
    for (const folder of this.#unsynced) ifPresent(() => syncDirectory(join(this.#root, folder)));
    this.#unsynced.clear();
    if (this.#count > 0) fs.rmSync(this.#scratch, { recursive: true, force: true });
    this.#count = 0;
  }

  #scratchFile(): string {
    if (this.#count === 0) {
      fs.rmSync(this.#scratch, { recursive: true, force: true });
      fs.mkdirSync(this.#scratch);
    }
    return `${this.#scratch}/${this.#count++}`;
  }

  async #intact({ name, signature, digest }: Entry): Promise<fs.Stats | undefined> {
    const file = join(this.#root, name);
    const stats = isReally(this.#root, name) ? fs.lstatSync(file) : undefined;
    if (!stats?.isFile()) return undefined;
    return signatureOf(name, stats) === signature || (await digestOfFile(file, stats)) === digest
      ? stats
      : undefined;
  }

  /** Whether the file that was set aside may go. If somebody wrote to it at the last moment, it is put back. */
  async #release({ name, digest }: Entry, aside: string, successor?: Written): Promise<boolean> {
    if ((await digestOfFile(aside, fs.lstatSync(aside))) === digest) return true;
    const file = join(this.#root, name);
    const now = fs.lstatSync(file, { throwIfNoEntry: false });
    if (now && signatureOf(name, now) === successor?.signature) fs.renameSync(aside, file);
    else if (!this.#place(aside, name))
      this.#place(aside, withSuffix(name, `.conflict-${randomName().slice(0, 8)}`));
    return false;
  }

  /** Unlike a rename, it replaces nothing. */
  #place(source: string, name: string): boolean {
    const file = `${this.#root}/${name}`;
    if (hardLink(source, file)) fs.unlinkSync(source);
    else if (fs.lstatSync(file, { throwIfNoEntry: false })) return false;
    else fs.renameSync(source, file);
    return true;
  }

  #written(name: string, staged: Staged): Written {
    const stats = fs.lstatSync(`${this.#root}/${name}`);
    const untouched = stats.mtimeMs === staged.stats.mtimeMs && stats.size === staged.stats.size;
    this.#unsynced.add(folderOf(name));
    return { name, signature: untouched ? signatureOf(name, stats) : undefined, inode: inodeOf(stats) };
  }

  /** Makes the folder if need be, and returns its true name. */
  #folder(wanted: string): string {
    let name = this.#folders.get(wanted);
    if (name !== undefined) return name;
    const parent = this.#folder(folderOf(wanted));
    const path = join(this.#root, parent, fileNameOf(wanted));
    if (!fs.lstatSync(path, { throwIfNoEntry: false })) {
      fs.mkdirSync(path);
      this.#unsynced.add(parent);
    }
    const real = fs.lstatSync(path).isDirectory() ? fs.realpathSync.native(path) : "";
    if (
      dirname(real) !== join(this.#root, parent) ||
      foldPath(basename(real)) !== foldPath(fileNameOf(wanted))
    ) {
      throw new OkfError("invalid-path", `${wanted} is a file or a symbolic link here, not a folder`);
    }
    this.#folders.set(wanted, (name = joinPath(parent, basename(real))));
    return name;
  }
}

/** False if the name is taken, or if the file system has no hard links. */
function hardLink(existing: string, name: string): boolean {
  try {
    fs.linkSync(existing, name);
    return true;
  } catch (error) {
    if (isSystemError(error, "EEXIST", "EPERM", "ENOTSUP", "ENOSYS", "EISDIR")) return false;
    throw error;
  }
}

function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}
