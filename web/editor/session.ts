import { ChangeSet, type ChangeSpec, Text } from "@codemirror/state";
import { messageOf, OkfError } from "../../core/errors.ts";
import type { PageId, RevisionId } from "../../core/ids.ts";
import { lineEndOf } from "../../core/okf/lines.ts";
import { diff } from "../../core/text/diff.ts";
import { applyPatch, type Patch } from "../../core/text/patch.ts";
import { wordDiff } from "../../core/text/words.ts";
import type { Draft } from "../../core/change/draft.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Pages } from "../../core/view/pages.ts";
import type { Journal } from "./journal.ts";
import { Pace } from "./pace.ts";
import { Source } from "./source.ts";

type Tips = readonly RevisionId[];

/** What a session needs of the vault. */
export interface Bodies {
  get: Pages["get"];
  includes: Pages["includes"];
  patchBody: Draft["patchBody"];
}

export interface SessionState {
  readonly saved: boolean;
  /** Why the last save failed. */
  readonly failure?: string;
  /** The author's text overlaps somebody else's, which the page shows instead. The editor stays with the author's. */
  readonly apart: boolean;
}

/** Where the text is shown. */
export interface Surface {
  /** Shows others' changes. They are not to be reported back as typing. */
  receive(changes: ChangeSet): void;
  /** An input method is at work, and the text must hold still. Call `refresh` when it is done. */
  composing(): boolean;
  report(state: SessionState): void;
}

const RETRY = 5000;

/** One author's editing of one page's body. The text on the surface is always `#base` with `#typed` applied. */
export class Session {
  readonly #id: PageId;
  readonly #lineEnd: string;
  readonly #bodies: Bodies;
  readonly #journal: Journal;
  readonly #surface: Surface;
  readonly #pace = new Pace();
  /** `#base` is these tips' text, with `#saving` applied while a save is on its way. */
  #tips: Tips;
  #saving: Patch | undefined;
  /** What this session last saved. */
  #own: Tips = [];
  #base: Source;
  #typed: ChangeSet;
  #failure: string | undefined;
  #apart = false;
  #closed = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Saving and taking in both move the base, so they take turns. */
  #turn = Promise.resolve();

  /** Takes a page that was read, so there is no session, and nothing to save, where reading failed. */
  constructor(page: Page, bodies: Bodies, journal: Journal, surface: Surface) {
    this.#id = page.id;
    this.#lineEnd = lineEndOf(page.frame?.[0] ?? "");
    this.#bodies = bodies;
    this.#journal = journal;
    this.#surface = surface;
    this.#tips = page.tips;
    this.#base = new Source(page.body, this.#lineEnd);
    this.#typed = ChangeSet.empty(this.#base.plainLength);
  }

  /** The text for the surface. */
  get doc(): Text {
    return this.#typed.apply(docOf(this.#base.plain));
  }

  /** The body as it would be stored, unsaved typing included. */
  get body(): string {
    return patched(this.#base, this.#base.patchFor(this.#typed));
  }

  type(changes: ChangeSet): void {
    this.#typed = this.#typed.compose(changes);
    const wait = this.#pace.typed(Date.now());
    this.#saveIn(this.#note() ? wait : 0);
  }

  /** Never rejects: a failure is reported to the surface, and the save is tried again. */
  save(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#store();
      await this.#takeIn();
    });
  }

  /** Takes in what others have changed. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#takeIn());
  }

  /** False if there is typing that could not be saved. It stays in the journal. */
  async close(): Promise<boolean> {
    this.#closed = true;
    await this.save();
    clearTimeout(this.#timer);
    this.#journal.release();
    return this.#typed.empty;
  }

  async #store(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#typed.empty) return;
    const base = this.#base;
    const patch = base.patchFor(this.#typed);
    const typed = this.#advance(patch);
    this.#pace.saved(Date.now());
    try {
      this.#saving = patch;
      this.#own = this.#tips = await this.#bodies.patchBody({ id: this.#id, tips: this.#tips }, patch);
      this.#failure = undefined;
    } catch (error) {
      [this.#base, this.#typed, this.#failure] = [base, typed.compose(this.#typed), messageOf(error)];
      this.#saveIn(RETRY);
    }
    this.#saving = undefined;
    this.#note();
  }

  /** Moves the typing into the base, and returns it. */
  #advance(patch: Patch): ChangeSet {
    const [before, typed] = [this.#base, this.#typed];
    this.#base = new Source(patched(before, patch), this.#lineEnd);
    this.#typed = ChangeSet.empty(this.#base.plainLength);
    if (this.#base.plainLength === typed.newLength) return typed;
    // The typing brought a stray CR up against a line end, of which it is a part from here on.
    const fused = changesBetween(typed.apply(docOf(before.plain)).toString(), this.#base.plain);
    this.#surface.receive(fused);
    return typed.compose(fused);
  }

  async #takeIn(): Promise<void> {
    if (this.#closed) return;
    const page = await this.#bodies.get(this.#id);
    if (!page) return;
    const same = page.tips.toSorted().join() === this.#tips.toSorted().join();
    this.#apart = page.conflicts.length > 0 && !(await this.#bodies.includes(this.#id, page.tips, this.#own));
    if (!same && !this.#apart && !this.#surface.composing()) this.#rebase(page);
    this.#note();
  }

  /** Changes that touch unsaved typing wait for its save, after which the vault's own merge decides. */
  #rebase(page: Page): void {
    const base = new Source(page.body, this.#lineEnd);
    const theirs = changesBetween(this.#base.plain, base.plain);
    if (touch(this.#typed, theirs)) return;
    const arriving = theirs.map(this.#typed);
    [this.#tips, this.#base, this.#typed] = [page.tips, base, this.#typed.map(theirs, true)];
    if (!arriving.empty) this.#surface.receive(arriving);
  }

  /** Brings the journal and the surface up to date. False if the journal had no room. */
  #note(): boolean {
    const patches = [this.#saving ?? [], this.#base.patchFor(this.#typed)].filter(({ length }) => length > 0);
    const saved = patches.length === 0;
    this.#surface.report({ saved, failure: this.#failure, apart: this.#apart });
    if (saved) this.#journal.clear();
    return saved || this.#journal.keep({ page: this.#id, tips: this.#tips, patches });
  }

  #saveIn(wait: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.save(), wait);
  }

  /** A page that cannot be read for the moment is read again at the next change or save. */
  #inTurn(job: () => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn.then(job).catch(console.error));
  }
}

const docOf = (plain: string) => Text.of(plain.split("\n"));

function patched({ stored }: Source, patch: Patch): string {
  const text = applyPatch(stored, patch);
  if (text === undefined)
    throw new OkfError("corrupt", "The editor lost its place. Copy your text, then reload.");
  return text;
}

/** Finer than a patch, which spans short stretches of unchanged text: the cursor may be in one. */
function changesBetween(before: string, after: string): ChangeSet {
  const changes: ChangeSpec[] = [];
  for (const [at, remove, insert] of diff(before, after)) {
    let from = at;
    for (const { kind, text } of wordDiff(before.slice(at, at + remove), insert)) {
      if (kind === "added") changes.push({ from, insert: text });
      if (kind === "removed") changes.push({ from, to: from + text.length });
      if (kind !== "added") from += text.length;
    }
  }
  return ChangeSet.of(changes, before.length, "\n");
}

function touch(ours: ChangeSet, theirs: ChangeSet): boolean {
  let touched = false;
  ours.iterChangedRanges((from, to) => (touched ||= theirs.touchesRange(from, to) !== false));
  return touched;
}
