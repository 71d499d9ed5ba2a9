/** Puts a bundle's files on disk and takes them off it, and keeps the manifest true. */
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { type BundleFile, bytesOf, isHere } from "../../core/bundle/files.ts";
import { captionOf } from "../../core/bundle/generated.ts";
import { says, textIn } from "../../core/bundle/incoming.ts";
import type { Remark } from "../../core/bundle/source.ts";
import { OkfError } from "../../core/errors.ts";
import type { Chunks } from "../../core/log/blobs.ts";
import { parseFile } from "../../core/okf/file.ts";
import { folderOf } from "../../core/okf/paths.ts";
import { isSystemError, reasonOf } from "../system-error.ts";
import { afterWriting, baseOf, readBases, writeBases } from "./bases.ts";
import { digestOf, digestOfFile } from "./contents.ts";
import { Disk, type Staged, type Written } from "./disk.ts";
import { type Entry, sameCaption } from "./manifest.ts";
import type { Names } from "./names.ts";
import type { Pass } from "./pass.ts";
import type { MaterializeOptions, MaterializeReport } from "./reports.ts";
import { inodeOf } from "./signature.ts";
import { isGone } from "./survey.ts";
import { FolderRules } from "./walk.ts";

interface Write {
  readonly file: BundleFile;
  readonly chunks: Chunks;
  readonly name: string;
  readonly digest: string;
  /** The entry of the file that is there. */
  readonly old?: Entry;
}

/** Whatever it cannot do, it reports and leaves in the manifest's backlog. */
export class Emitter {
  readonly #written: string[] = [];
  readonly #removed: string[] = [];
  readonly #inTheWay = new Set<string>();
  readonly #awaited = new Set<string>();
  readonly #failed = new Map<string, Remark>();
  readonly #pass: Pass;
  readonly #options: MaterializeOptions;
  readonly #disk: Disk;
  readonly #rules: FolderRules;
  #names?: Names;

  constructor(pass: Pass, options: MaterializeOptions) {
    [this.#pass, this.#options] = [pass, options];
    [this.#disk, this.#rules] = [new Disk(pass.home), new FolderRules(pass.home.dir)];
  }

  get report(): MaterializeReport {
    const [pending, awaited, failed] = [[...this.#inTheWay], [...this.#awaited], [...this.#failed.values()]];
    return { written: this.#written, removed: this.#removed, pending, awaited, failed };
  }

  /** Whether its folder is there, and nothing has or had its name. */
  isVacant(path: string): boolean {
    const { home, manifest } = this.#pass;
    const name = this.#nameOf(path);
    return (
      !manifest.entries.has(name) &&
      existsSync(join(home.dir, folderOf(name), sep)) &&
      !existsSync(join(home.dir, name))
    );
  }

  #nameOf(path: string): string {
    return (this.#names ??= this.#pass.manifest.names()).nameOf(path);
  }

  /** `moved`: its page lives on, so if the file is missing, ingest must first find out where it went. */
  async remove(entry: Entry, moved: boolean): Promise<boolean> {
    const { home, manifest } = this.#pass;
    const { name, path, page } = entry;
    const done = await this.#attempt({ path, page }, async () => {
      if (this.#rules.outside(name)) return true;
      if (isGone(home.dir, name)) return !moved || this.#options.restore;
      const removed = await this.#disk.remove(entry);
      if (removed) this.#removed.push(path);
      else this.#inTheWay.add(path);
      return removed;
    });
    if (done) manifest.delete(entry);
    return done;
  }

  /** Each file comes with the entry for its path, if there is one. */
  async write(files: readonly (readonly [BundleFile, Entry | undefined])[]): Promise<void> {
    const writes: Write[] = [];
    for (const [file, entry] of files) {
      await this.#attempt({ ...file, page: file.page?.id }, () => this.#plan(file, entry, writes));
    }
    const staging = writes.map(({ chunks }) => this.#disk.stage(chunks));
    await Promise.allSettled(staging);
    for (const [index, write] of writes.entries()) {
      await this.#attempt({ ...write.file, page: write.file.page?.id }, async () => {
        const staged = await staging[index];
        if (staged && (await this.#install(write, staged))) return true;
        this.#inTheWay.add(write.file.path);
        return false;
      });
    }
  }

  /** The manifest may vouch only for files that a power cut would leave. */
  async save(): Promise<void> {
    this.#disk.settle();
    await this.#pass.manifest.save();
  }

  /** False if the file cannot be brought up to date yet. */
  async #plan(file: BundleFile, entry: Entry | undefined, writes: Write[]): Promise<boolean> {
    const { home, manifest, replica } = this.#pass;
    const { restore, keepStamps } = this.#options;
    const name = entry?.name ?? this.#nameOf(file.path);
    if (this.#rules.outside(name)) return !file.page;
    const bytes = file.attachment ? undefined : Buffer.from(file.text);
    const digest = file.attachment?.digest ?? digestOf(bytes ?? "");
    const current = entry?.digest === digest;
    const gone = entry && (restore ?? !current) && isGone(home.dir, name);
    if (gone && !restore) return false;
    const lacksOnlyStamp = entry && !gone && !current && keepStamps && this.#lacksOnlyStamp(file, entry);
    if (entry && !gone && (current || lacksOnlyStamp)) {
      const next = { ...entry, caption: captionFor(file), unstamped: current ? undefined : (true as const) };
      if (next.unstamped !== entry.unstamped || !sameCaption(next, entry)) manifest.put(next);
      // A copy's tip, or a plain note's tips, can change under the same text.
      if (current) await this.#shown(file);
      return true;
    }
    if (!(await isHere(replica, file))) {
      this.#awaited.add(file.path);
      return false;
    }
    writes.push({
      file,
      chunks: bytes ? [bytes] : bytesOf(replica, file),
      name,
      digest,
      old: gone ? undefined : entry,
    });
    return true;
  }

  #lacksOnlyStamp({ page, text, conflict }: BundleFile, { name, digest }: Entry): boolean {
    if (!page || conflict || text === undefined) return false;
    const bytes = readFileSync(join(this.#pass.home.dir, name));
    const { content, stamp } = parseFile(textIn(bytes) ?? "");
    return (stamp?.id ?? page.id) === page.id && says({ content }, page) && digestOf(bytes) === digest;
  }

  async #install({ file, name, digest, old }: Write, staged: Staged): Promise<boolean> {
    const written = old
      ? await this.#disk.replace(old, staged)
      : (this.#disk.create(name, staged) ?? (await this.#equal(name, digest)));
    if (!written) return false;
    this.#written.push(file.path);
    const { path, page, conflict } = file;
    this.#pass.manifest.put({
      ...written,
      path,
      page: page?.id,
      copy: conflict && true,
      digest,
      caption: captionFor(file),
    });
    await this.#shown(file);
    return true;
  }

  /** A file that nobody tracks, and that has the very bytes that are wanted there. */
  async #equal(name: string, digest: string): Promise<Written | undefined> {
    const file = join(this.#pass.home.dir, name);
    const stats = lstatSync(file);
    if (!stats.isFile()) throw new OkfError("exists", "a folder or a symbolic link has its name");
    const equal = !this.#pass.manifest.entries.has(name) && (await digestOfFile(file, stats)) === digest;
    return equal ? { name, inode: inodeOf(stats) } : undefined;
  }

  async #shown({ path, page, conflict }: BundleFile): Promise<void> {
    if (!page) return;
    const subject = { path, page: page.id, copy: conflict && (true as const) };
    const base = baseOf(conflict ? { ...page, tips: [conflict.tip] } : page, page.claim);
    const bases = await readBases(this.#pass.manifest, subject);
    const last = bases.shown.at(-1);
    if (!last || JSON.stringify(last) !== JSON.stringify(base))
      writeBases(this.#pass.manifest, subject, afterWriting(bases, base));
  }

  async #attempt(
    { path, page }: Pick<Entry, "path" | "page">,
    action: () => Promise<boolean | undefined>,
  ): Promise<boolean> {
    try {
      if (await action()) return true;
    } catch (error) {
      if (!isSystemError(error) && !(error instanceof OkfError)) throw error;
      this.#failed.set(path, { path, message: `It cannot be written: ${reasonOf(error)}.` });
    }
    const { backlog } = this.#pass.manifest;
    if (page) backlog.pages.add(page);
    else backlog.folders.add(folderOf(path));
    return false;
  }
}

const captionFor = ({ page, conflict }: BundleFile) => (page && !conflict ? captionOf(page) : undefined);
