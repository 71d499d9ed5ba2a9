import type { PageId } from "../ids.ts";
import { Directory, type Named, type Resolution, resolveLink } from "../okf/directory.ts";
import { linksOf } from "../okf/field-links.ts";
import type { Link } from "../okf/links.ts";
import { byPath } from "../okf/paths.ts";
import type { Reference } from "../okf/references.ts";
import type { Replica } from "../replica.ts";
import type { Page } from "../vault/page.ts";
import { type Counted, countFacet } from "./facets.ts";
import { suggest, type Suggestion } from "./fuzzy.ts";
import { Indexer, type Progress } from "./indexer.ts";
import { referrersOf, resolveAll } from "./nearby.ts";
import { type Filters, parseQuery } from "./query.ts";
import { rank } from "./ranking.ts";
import type { Reading } from "./reading.ts";
import { type Atlas, contextOf, type Graph, graphOf, type Wanted, wantedPages } from "./relations.ts";
import { type Paging, type Results, search } from "./search.ts";
import type { Snippet } from "./snippet.ts";
import { namedBy, type Summary, summaryAt } from "./summary.ts";
import { idTerm } from "./terms.ts";

export interface Backlink extends Named {
  readonly context: Snippet;
}

/** Saves that follow each other within this many milliseconds are indexed as one. */
const SETTLING = 300;
/** To resolve more than this at once, it is quicker to load all names. */
const MANY_LINKS = 200;
const isLong = ({ done, total }: Progress) => done < total && total > 256;

const catalogs = new WeakMap<Replica, Catalog>();

/**
 * All that is derived from a vault's pages: summaries, links and search. It lives in the replica's cache, which
 * processes share. Every question first brings it up to date, so that an answer includes the asker's own changes.
 */
export class Catalog {
  readonly #replica: Replica;
  readonly #indexer: Indexer;
  readonly #directory = new Directory();
  /** What `#directory` holds of each segment: its names, less so many struck ones. */
  #entered = new Map<string, { names: readonly Named[]; struck: number }>();
  readonly #followers = new Set<(progress: Progress) => void>();
  #progress: Progress = { done: 0, total: 0 };
  #updated: Promise<unknown> = Promise.resolve();
  #answered: Promise<unknown> = Promise.resolve();
  #closed = false;

  private constructor(replica: Replica) {
    this.#replica = replica;
    this.#indexer = new Indexer(replica);
  }

  /** A replica's one catalog. Reads nothing. */
  static of(replica: Replica): Catalog {
    const catalog = catalogs.get(replica) ?? new Catalog(replica);
    catalogs.set(replica, catalog);
    return catalog;
  }

  /** `done` equals `total` while nothing is being indexed. */
  get progress(): Progress {
    return this.#progress;
  }

  /** Resolves once all that was committed before the call is indexed. */
  update(onProgress?: (progress: Progress) => void): Promise<void> {
    const report = (progress: Progress) => {
      this.#progress = progress;
      for (const listener of [onProgress, ...this.#followers]) listener?.(progress);
      return !this.#closed;
    };
    const run = async () => {
      try {
        if (!this.#closed) await this.#indexer.catchUp(report);
      } finally {
        const { done, total } = this.#progress;
        if (done < total) report({ done: total, total });
      }
    };
    const updated = this.#updated.then(run, run);
    this.#updated = updated;
    return updated;
  }

  /**
   * Keeps up in the background from here on. During a long build, questions are then answered at once from what
   * is indexed so far: ask again when `onProgress` says that it is done. Returns how to stop.
   */
  follow(onProgress: (progress: Progress) => void = () => undefined): () => void {
    // A failure here is met again, and thrown, by the next question.
    const update = () => void this.update().catch(() => undefined);
    let cancel: (() => void) | undefined;
    const unsubscribe = this.#replica.subscribe(() => {
      cancel?.();
      cancel = this.#replica.ports.clock.after(SETTLING, update);
    });
    this.#followers.add(onProgress);
    update();
    return () => {
      this.#followers.delete(onProgress);
      unsubscribe();
      cancel?.();
    };
  }

  /** Gives up any indexing. Await it before closing the replica. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#updated, this.#answered]);
  }

  /** Ranked, with snippets. `QUERY_SYNTAX` says what `query` may be. */
  search(query: string, options: Filters & Paging = {}): Promise<Results> {
    return this.#read((reading) =>
      search(reading, this.#replica.pages, parseQuery(query, options), options, this.#now),
    );
  }

  /** By path. `query` may have filters, and words, which are not confirmed as phrases here. */
  summaries(filters: Filters & { readonly query?: string } = {}): Promise<Summary[]> {
    return this.#read(async (reading) => {
      const query = parseQuery(filters.query ?? "", filters);
      const { slots, loose } = await rank(reading, query, this.#now);
      const summaries = await this.#summarize(reading, loose ? [] : slots);
      return summaries.sort(byPath);
    });
  }

  /** In the order of `ids`, without those of deleted or unknown pages. */
  summariesOf(ids: readonly PageId[]): Promise<Summary[]> {
    return this.#read(async (reading) => {
      const slots = new Map<PageId, number>();
      await Promise.all(
        ids.map((id) => reading.postings(idTerm(id), true, () => (slot) => slots.set(id, slot))),
      );
      return this.#summarize(
        reading,
        ids.flatMap((id) => slots.get(id) ?? []),
      );
    });
  }

  /** Pages whose title, alias or path is roughly what was typed, the closest first. */
  suggest(typed: string, limit = 10): Promise<Suggestion[]> {
    return this.withAtlas(() => suggest(this.#directory.pages, typed, limit));
  }

  /** The most used first. */
  tags(): Promise<Counted[]> {
    return this.#read((reading) => countFacet(reading, "tag"));
  }

  types(): Promise<Counted[]> {
    return this.#read((reading) => countFacet(reading, "type"));
  }

  /** Where each reference leads from the page at `from`. `readHref` and `readWikilink` make references. */
  async resolve(from: string, references: readonly Reference[]): Promise<Resolution[]> {
    const within = (names: Directory) => references.map((reference) => resolveLink(names, from, reference));
    // During a long build all paths are known, though not yet all titles.
    if (!(await this.#settle())) return within(new Directory(await this.#replica.pages.list()));
    if (references.length > MANY_LINKS) return this.withAtlas(({ names }) => within(names));
    return this.#indexer.read((reading) => resolveAll(reading, from, references));
  }

  /** A page's links to other places, in order. */
  async outgoing(page: Page): Promise<{ link: Link; to: Resolution }[]> {
    const links = linksOf(page).filter(({ target, unused }) => target !== "" && !unused);
    const found = await this.resolve(page.path, links);
    return links.map((link, index) => ({ link, to: found[index] ?? { kind: "outside" } }));
  }

  /** Each batch is sorted by path. The batches go by when their pages were indexed. */
  backlinks(
    { id }: Pick<Named, "id">,
    { offset = 0, limit = 50 }: Paging = {},
  ): Promise<{ total: number; pages: Backlink[] }> {
    return this.#read(async (reading) => {
      const { slots, names } = await referrersOf(reading, id);
      const shown = (await reading.summaries(slots.slice(offset, offset + limit))).map(namedBy).sort(byPath);
      const sources = await this.#replica.pages.getMany(shown.map((named) => named.id));
      const contexts = new Map(sources.map((source) => [source.id, contextOf(source, id, names)]));
      const pages = shown.map((named) => ({
        ...named,
        context: contexts.get(named.id) ?? { text: "", marks: [] },
      }));
      return { total: slots.length, pages };
    });
  }

  /** The pages that links ask for and nobody has written, the most asked for first. */
  wanted(): Promise<Wanted[]> {
    return this.withAtlas(wantedPages);
  }

  graph(): Promise<Graph> {
    return this.withAtlas(graphOf);
  }

  /** Runs `body` with every page's names. They hold still meanwhile, so it must not ask the catalog anything else. */
  withAtlas<T>(body: (atlas: Atlas) => T | Promise<T>): Promise<T> {
    const run = () =>
      this.#read(async (reading) => {
        await this.#enterNames(reading);
        return body({ reading, names: this.#directory, bySlot: await reading.names() });
      });
    const answered = this.#answered.then(run, run);
    this.#answered = answered;
    return answered;
  }

  get #now(): number {
    return this.#replica.ports.clock.now();
  }

  async #read<T>(body: (reading: Reading) => Promise<T>): Promise<T> {
    await this.#settle();
    return this.#indexer.read(body);
  }

  /** Waits to be up to date, and says so, unless it follows and that proves to be a long build. */
  async #settle(): Promise<boolean> {
    if (this.#followers.size === 0) return this.update().then(() => true);
    if (isLong(this.#progress)) return false;
    return new Promise((resolve, reject) => {
      const watch = (progress: Progress) => isLong(progress) && resolve(false);
      this.#followers.add(watch);
      void this.update()
        .then(() => resolve(true), reject)
        .finally(() => this.#followers.delete(watch));
    });
  }

  async #summarize(reading: Reading, slots: readonly number[]): Promise<Summary[]> {
    const now = this.#now;
    return (await reading.summaries(slots)).map((summary) => summaryAt(summary, now));
  }

  async #enterNames(reading: Reading): Promise<void> {
    const loaded = await Promise.all(reading.placed.map((placed) => reading.namesIn(placed)));
    const before = this.#entered;
    this.#entered = new Map();
    for (const [index, { segment }] of reading.placed.entries()) {
      const known = before.get(segment.id);
      const names = known?.names ?? loaded[index] ?? [];
      if (!known) for (const page of names) this.#directory.add(page);
      for (const page of segment.struck.slice(known?.struck).flatMap((slot) => names[slot] ?? []))
        this.#directory.remove(page);
      this.#entered.set(segment.id, { names, struck: segment.struck.length });
      before.delete(segment.id);
    }
    for (const { names } of before.values()) for (const page of names) this.#directory.remove(page);
  }
}
