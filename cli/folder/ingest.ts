/** Turns what was done to a working folder's files into ops. It changes no file. */
import { batchesOf, changeEach } from "../../core/bundle/batches.ts";
import { holdersFirst, readIncoming } from "../../core/bundle/incoming.ts";
import { OkfError } from "../../core/errors.ts";
import { folderOf, isMarkdown } from "../../core/okf/paths.ts";
import { isSystemError, reasonOf } from "../system-error.ts";
import { afterIngesting, type Base, readBases, revOf, writeBases } from "./bases.ts";
import { sourceFile } from "./contents.ts";
import { deleteAll, deletionsOf } from "./deletions.ts";
import { carryOut, type Creation, Interpreter, type Revision } from "./edits.ts";
import type { Entry } from "./manifest.ts";
import { pair, type Pairing, type Sighting } from "./pairing.ts";
import type { Pass } from "./pass.ts";
import type { IngestOptions, IngestReport } from "./reports.ts";
import { sight } from "./sighting.ts";
import { inodeOf, signatureOf } from "./signature.ts";
import type { Survey } from "./survey.ts";
import type { Found } from "./walk.ts";

/** A file that changed less than a tick of the system's clock ago can change again and keep its timestamps. */
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;

interface Item {
  readonly sighting: Sighting;
  readonly intent: Creation | Revision;
  readonly digest: string;
}

export class Ingest {
  readonly #pass: Pass;
  readonly #options: IngestOptions;
  readonly #report: IngestReport;
  /** When the survey began. */
  readonly #began: number;

  constructor(pass: Pass, options: IngestOptions, report: IngestReport, began: number) {
    [this.#pass, this.#options, this.#report, this.#began] = [pass, options, report, began];
  }

  async run({ touched, missing }: Survey): Promise<void> {
    const { manifest, replica, onProgress } = this.#pass;
    const sightings = holdersFirst(await this.#sight(touched, missing));
    const pairing = pair(manifest, sightings, missing);
    const interpreter = new Interpreter(this.#pass, sightings);
    const overwritten = await deletionsOf(this.#pass, pairing.overwritten);
    let done = 0;
    for (const batch of batchesOf(sightings, ({ stats }) => stats.size)) {
      const items: Item[] = [];
      for (const sighting of batch) {
        const item = await this.#reading(sighting, () => this.#interpret(sighting, pairing, interpreter));
        if (item) items.push(item);
        onProgress?.(++done, sightings.length);
      }
      for (const [item, outcome] of await changeEach(replica, items, (draft, { intent }) =>
        carryOut(draft, intent),
      )) {
        if (outcome instanceof OkfError)
          this.#report.pending.push({ path: item.sighting.path, message: outcome.message });
        else await this.#record(item, outcome, pairing);
      }
      await manifest.save();
    }
    // To move a file over another is as deliberate as to edit it, and passes no guard.
    await deleteAll(
      this.#pass,
      overwritten.filter(({ entry }) => manifest.entries.get(entry.name) !== entry),
      this.#report,
    );
    await this.#guard(
      pairing.missing,
      missing.filter(({ page }) => !page),
    );
    await manifest.save();
  }

  /** Leaves out the files that were touched and not changed, and those that may be only half written. */
  async #sight(touched: readonly Found[], missing: readonly Entry[]): Promise<Sighting[]> {
    const { home, manifest, replica } = this.#pass;
    const names = manifest.names();
    const hasPages = (await replica.pages.count()).pages > 0;
    const sightings: Sighting[] = [];
    for (const found of touched) {
      const entry = manifest.entries.get(found.name);
      const path = entry?.path ?? names.pathOf(found.name);
      if ((!isMarkdown(path) || (entry && found.stats.size === 0)) && this.#defers(found)) continue;
      const comparable = entry ?? (missing.length > 0 || (hasPages && isMarkdown(path)));
      const sighting: Sighting | undefined = comparable
        ? await this.#reading(found, () => sight(home.dir, found, path))
        : { ...found, path };
      if (entry && entry.digest === sighting?.digest) manifest.put({ ...entry, ...this.#marks(found) });
      else if (sighting) sightings.push(sighting);
    }
    return sightings;
  }

  async #interpret(
    sighting: Sighting,
    pairing: Pairing,
    interpreter: Interpreter,
  ): Promise<Item | undefined> {
    const { home, manifest, replica } = this.#pass;
    const { name, path } = sighting;
    const origin = pairing.origins.get(sighting);
    const page = origin?.page && (await replica.pages.get(origin.page));
    const same = page && origin.digest === sighting.digest;
    const file = same ? undefined : await readIncoming(replica, sourceFile(home.dir, sighting, path));
    const digest = file?.digest ?? sighting.digest ?? "";
    if (digest !== (sighting.digest ?? digest)) return void this.#report.deferred.push(name);
    if (file?.generated && !page) {
      manifest.backlog.folders.add(folderOf(path));
      return void manifest.put({ name, path, digest, ...this.#marks(sighting) });
    }
    // An attachment that has become a page, by being saved as UTF-8, makes way for that page.
    const promoted = page?.attachment && file?.content && origin;
    if (promoted) await deleteAll(this.#pass, await deletionsOf(this.#pass, [origin]), this.#report);
    const intent =
      page && !promoted
        ? await interpreter.ofKnown(origin, page, path, file, pairing.chosen.get(sighting))
        : file && (await interpreter.ofUnknown(file));
    if (intent?.kind === "refuse") return void this.#report.pending.push(intent.remark);
    if (!intent || (intent.kind === "create" && intent.copied && this.#defers(sighting))) return undefined;
    return { sighting, intent, digest };
  }

  async #record(
    { sighting, intent, digest }: Item,
    { id, base }: Awaited<ReturnType<typeof carryOut>>,
    pairing: Pairing,
  ) {
    const { manifest } = this.#pass;
    const { name, path } = sighting;
    const [origin, chosen] = [pairing.origins.get(sighting), pairing.chosen.get(sighting)];
    for (const entry of [origin, chosen]) if (entry && entry.name !== name) manifest.delete(entry);
    const entry = {
      name,
      path,
      page: id,
      copy: origin?.copy,
      digest,
      caption: origin?.caption,
      ...this.#marks(sighting),
    };
    manifest.put(entry);
    if (manifest.backlog.cursor !== undefined) manifest.backlog.pages.add(id);
    const file = intent.kind === "create" ? intent.file : intent.edit?.file;
    const shown: Base | undefined =
      base ?? (intent.kind === "revise" && intent.move ? movedBase(intent) : undefined);
    if (shown)
      writeBases(
        manifest,
        entry,
        afterIngesting(await readBases(manifest, entry), shown, file && revOf(file, id)),
      );
    this.#tell(path, intent, origin);
  }

  #tell(path: string, intent: Creation | Revision, origin: Entry | undefined): void {
    const { changes, warnings } = this.#report;
    if (intent.kind === "create") {
      changes.push({ kind: intent.copied ? "copied" : "created", path });
      return void warnings.push(...intent.file.warnings);
    }
    const { page, undelete, move, edit, chosen } = intent;
    if (page.deleted && !undelete) return void warnings.push({ path, message: STAYS_DELETED });
    if (undelete) changes.push({ kind: "restored", path });
    if (move) changes.push({ kind: "moved", path, from: origin?.path ?? move.from });
    if (chosen) changes.push({ kind: "resolved", path });
    else if (edit?.differs) changes.push({ kind: "edited", path });
    if (edit?.differs) warnings.push(...edit.file.warnings);
  }

  async #guard(missing: readonly Entry[], generated: readonly Entry[]): Promise<void> {
    const { manifest } = this.#pass;
    const { deletions: allowed = 0 } = this.#options;
    const { deferred, waiting } = this.#report;
    if (allowed === "later") return void deferred.push(...[...missing, ...generated].map(({ name }) => name));
    const deletions = await deletionsOf(this.#pass, missing);
    const remaining = manifest.entries.size - deletions.length - generated.length;
    if (
      deletions.length > 0 &&
      allowed !== "all" &&
      (deletions.length > allowed || deletions.length >= remaining)
    ) {
      for (const { entry } of deletions) waiting.push(entry.name);
      return;
    }
    await deleteAll(this.#pass, deletions, this.#report);
    for (const entry of generated) manifest.delete(entry);
  }

  /** Whether to leave a file until it has lain still for a while. */
  #defers({ name, stats }: Found): boolean {
    const young = Math.abs(Date.now() - stats.mtimeMs) < (this.#options.patience ?? 0);
    if (young) this.#report.deferred.push(name);
    return young;
  }

  #marks({ name, stats }: Found): Pick<Entry, "signature" | "inode"> {
    const settled =
      Math.abs(this.#began - stats.ctimeMs) > (stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
    return { signature: settled ? signatureOf(name, stats) : undefined, inode: inodeOf(stats) };
  }

  /** Undefined, with a remark, if the file cannot be read or its bytes cannot be stored. */
  async #reading<T>({ name }: Found, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (error.code === "ENOENT") this.#report.deferred.push(name);
      else this.#report.pending.push({ path: name, message: `It cannot be taken in: ${reasonOf(error)}.` });
      return undefined;
    }
  }
}

const STAYS_DELETED =
  "Its page was deleted, and this is the file as it was then. Use `okfhub undelete` to bring it back.";

function movedBase({ bases, move }: Revision): Base | undefined {
  const last = bases.shown.at(-1);
  return last && move && { ...last, claim: move.to };
}
