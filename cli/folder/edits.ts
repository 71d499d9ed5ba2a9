/** What one file means for the vault, and the ops that say so. */
import { claimOf, createFrom, derivedId, type Incoming, says } from "../../core/bundle/incoming.ts";
import type { Remark } from "../../core/bundle/source.ts";
import type { Draft } from "../../core/change/draft.ts";
import type { PageId } from "../../core/ids.ts";
import type { Page } from "../../core/vault/page.ts";
import {
  type Base,
  baseOf,
  type Bases,
  nearestBase,
  readBases,
  revOf,
  stampedBase,
  wasCurrent,
} from "./bases.ts";
import { formerPage } from "./deletions.ts";
import type { Entry } from "./manifest.ts";
import type { Sighting } from "./pairing.ts";
import type { Pass } from "./pass.ts";

export interface Creation {
  readonly kind: "create";
  readonly file: Incoming;
  readonly id?: PageId;
  /** Its stamp is another file's. */
  readonly copied: boolean;
}

export interface Revision {
  readonly kind: "revise";
  readonly page: Page;
  readonly bases: Bases;
  /** Absent for a move alone. */
  readonly edit?: {
    readonly file: Incoming;
    readonly base: Base;
    readonly reverts?: true;
    readonly differs: boolean;
  };
  readonly move?: { readonly from: string; readonly to: string };
  readonly undelete: boolean;
  /** The base is a conflict's tip, which is to become the page's text. */
  readonly chosen?: boolean;
}

export type Intent = Creation | Revision | { readonly kind: "refuse"; readonly remark: Remark };

/** Decides about the files of one ingest, of which no two may be the same page. */
export class Interpreter {
  readonly #pass: Pass;
  /** The `_id` at each path. */
  readonly #stamps: ReadonlyMap<string, PageId | undefined>;
  readonly #taken = new Set<PageId>();
  /** A folder's first files get the ids that they would get on any other device. */
  readonly #first: boolean;

  constructor(pass: Pass, sightings: readonly Sighting[]) {
    this.#pass = pass;
    this.#stamps = new Map(sightings.map(({ path, id }) => [path, id]));
    this.#first =
      pass.manifest.backlog.cursor === undefined ||
      pass.manifest.entries.size === pass.manifest.generated.size;
  }

  /** For a file that was `origin`. Without `file`, its bytes are the same. */
  async ofKnown(origin: Entry, page: Page, path: string, file?: Incoming, chosen?: Entry): Promise<Intent> {
    const { manifest, replica } = this.#pass;
    const bases = await readBases(manifest, { ...(chosen ?? origin), page: page.id });
    const fault =
      file?.fault && !page.attachment && (file.attachment ?? bases.shown.at(-1)?.frame) && file.fault;
    if (fault)
      return {
        kind: "refuse",
        remark: { ...fault, message: `${fault.message} Until then, the page stays as it was.` },
      };
    const [from, to] = [claimOf(origin.path, page.id), claimOf(path, page.id)];
    const move = from === to || origin.copy ? undefined : { from, to };
    const stamped = file && !origin.copy ? await stampedBase(replica.pages, page, bases, file) : undefined;
    return { ...(await this.#revision(page, bases, file, stamped)), move, chosen: chosen !== undefined };
  }

  /** For a file that the manifest has no trace of. */
  async ofUnknown(file: Incoming): Promise<Intent> {
    const { manifest, replica } = this.#pass;
    const stamp = file.fault ? undefined : file.stamp?.id;
    const stamped = stamp && (await replica.pages.get(stamp));
    const revision = stamped && !stamped.attachment ? await this.#ofStamped(file, stamped) : undefined;
    if (revision) return revision;
    if (stamp && !stamped && this.#take(stamp)) return { kind: "create", file, id: stamp, copied: false };

    const former = await formerPage(this.#pass, file);
    if (former && this.#take(former.id)) {
      const bases = await readBases(manifest, { ...file, page: former.id });
      const move = former.claim === file.path ? undefined : { from: former.claim, to: file.path };
      return { ...(await this.#revision(former, bases, file)), move };
    }
    const holder = await replica.pages.at(file.path);
    if (holder && says(file, holder) && this.#take(holder.id)) return this.#binding(file, holder, holder);

    const id = this.#first ? derivedId(file) : undefined;
    const derived = id && (await replica.pages.get(id));
    if (derived && !derived.deleted && derived.claim === file.path && this.#take(derived.id)) {
      const creation = (await replica.pages.history(derived.id)).at(-1);
      const original = creation && (await replica.pages.asOf(derived.id, creation.by.op));
      if (original) return this.#binding(file, derived, original);
    }
    return { kind: "create", file, id: derived ? undefined : id, copied: stamp !== undefined };
  }

  /** Undefined if the file is a copy of the page, not the page. */
  async #ofStamped(file: Incoming, page: Page): Promise<Revision | undefined> {
    const { manifest, replica } = this.#pass;
    const bases = await readBases(manifest, { ...file, page: page.id });
    const base = await stampedBase(replica.pages, page, bases, file);
    const [from, to] = [base?.claim ?? page.claim, claimOf(file.path, page.id)];
    if (manifest.fileOf(page.id)) {
      // An editor has saved it where it was before somebody moved the page.
      return from === to && to !== page.claim ? this.#revision(page, bases, file, base) : undefined;
    }
    const outranked = file.path !== page.path && this.#stamps.get(page.path) === page.id;
    if (outranked || !this.#take(page.id)) return undefined;
    return {
      ...(await this.#revision(page, bases, file, base)),
      move: from === to ? undefined : { from, to },
    };
  }

  async #revision(page: Page, bases: Bases, file?: Incoming, stamped?: Base): Promise<Revision> {
    const { pages } = this.#pass.replica;
    const returned = page.deleted?.writer === this.#pass.replica.writer && bases.deletedHere === true;
    if (!file) return { kind: "revise", page, bases, undelete: returned };
    const { base, reverts } = stamped ? { base: stamped } : await nearestBase(pages, page, bases, file);
    const shown = page.attachment ? page : { ...base, body: await pages.text(page.id, base.tips) };
    const differs = !says(file, shown);
    const undelete = returned || (page.deleted !== undefined && differs);
    const rev = stamped ? undefined : revOf(file, page.id);
    const unfounded =
      rev !== undefined && file.content?.body !== shown.body && !(await wasCurrent(pages, bases, rev));
    // A text that cites no tip replaces none: it stands beside the page's, as a conflict.
    const edit = { file, base: unfounded ? { ...base, tips: [] } : base, reverts, differs };
    return { kind: "revise", page, bases, edit, undelete };
  }

  /** The file is a version of a page that came some other way. */
  #binding(file: Incoming, page: Page, version: Page): Revision {
    const edit = { file, base: baseOf(version, page.claim), differs: false };
    return { kind: "revise", page, bases: { shown: [], past: 0, edits: [] }, edit, undelete: false };
  }

  /** False if the page has a file already. */
  #take(id: PageId): boolean {
    return !this.#pass.manifest.fileOf(id) && this.#taken.size < this.#taken.add(id).size;
  }
}

/** Returns the page, and what the file's author has before them if that has changed. */
export async function carryOut(
  draft: Draft,
  intent: Creation | Revision,
): Promise<{ id: PageId; base?: Base }> {
  const current = async (id: PageId) => {
    const page = await draft.get(id);
    return { id, base: page && baseOf(page, page.claim) };
  };
  if (intent.kind === "create") return current(await createFrom(draft, intent.file, intent.id));
  const { page, edit, move } = intent;
  const { id } = page;
  if (intent.undelete) await draft.undelete(id);
  const live = intent.undelete || !page.deleted;
  if (move && live) await draft.move(id, move.to, { was: move.from, collide: true });
  if (!edit) return { id };
  const { file, base, reverts } = edit;
  const shown = file.attachment
    ? { ...base, tips: await draft.replaceAttachment(base, file.attachment) }
    : await draft.save(base, file.content, { reverts });
  if (!intent.chosen) return { id, base: baseOf(shown, move?.to ?? base.claim) };
  const open = (await draft.get(id))?.conflicts.find(({ tip }) => shown.tips.includes(tip));
  if (open) await draft.resolve(id, open.tip, "tip");
  return open ? current(id) : { id, base: baseOf(shown, base.claim) };
}
