import { standingOf } from "../governance/governance.ts";
import type { OpKey, PageId, RevisionId, WriterId } from "../ids.ts";
import type { Store } from "../ports.ts";
import type { Authorship, Listed, Page } from "../vault/page.ts";
import { isAncestor } from "../vault/tips.ts";
import { tipPrefixes } from "../vault/version.ts";
import { listPages } from "./claims.ts";
import type { Flag } from "./flags.ts";
import type { AuditEntry, PageEvent, Paging, RecentQuery } from "./history.ts";
import { changedSince, type Ledger } from "./ledger.ts";
import { mergeTips, readPage, readPageAt } from "./present.ts";
import { graphOf } from "./revisions.ts";
import { checkpointOps, countRows, ONLY, pendingRows, revisionRows, trashRows } from "./rows.ts";
import type { View } from "./view.ts";

export interface Checkpoint {
  readonly name: string;
  readonly note?: string;
  /** Each writer's last counter. */
  readonly heads: readonly (readonly [WriterId, number])[];
  readonly by: Authorship;
}

/** What showing a page does not need is loaded when it is first used. */
const history = () => import("./history.ts");

/** A vault's pages as one replica's writer sees them: with its own changes that still wait for review. */
export class Pages {
  readonly #ledger: Ledger;
  readonly #cache: Store;

  constructor(ledger: Ledger, cache: Store) {
    this.#ledger = ledger;
    this.#cache = cache;
  }

  /** Finds a deleted page too. */
  get(id: PageId): Promise<Page | undefined> {
    return this.#ledger.read((view) => readPage(view, id));
  }

  /** All at one moment. Leaves out the ids that are unknown. */
  getMany(ids: readonly PageId[]): Promise<Page[]> {
    return this.#ledger.read((view) => readPages(view, ids));
  }

  /** The live page at a path, whatever its case and composition. */
  at(path: string): Promise<Page | undefined> {
    return this.#ledger.read((view) => readPageAt(view, path));
  }

  /** Every live page and attachment, by path. Reads no bodies. */
  list(): Promise<Listed[]> {
    return this.#ledger.read(listPages);
  }

  count(): Promise<{ pages: number; attachments: number }> {
    return this.#ledger.read(async (view) => {
      if (!(await pendingRows.get(view.reader, view.writer))) {
        return (await countRows.get(view.reader, ONLY)) ?? { pages: 0, attachments: 0 };
      }
      const listed = await listPages(view);
      const attachments = listed.filter(({ attachment }) => attachment).length;
      return { pages: listed.length - attachments, attachments };
    });
  }

  /** For whatever follows the pages. Without `pages` the cursor is of no use: start over from `list`. */
  changesSince(cursor: number | undefined): Promise<{ cursor: number; pages?: PageId[] }> {
    return this.#ledger.read(async (view) => ({
      cursor: view.meta.commits,
      pages: cursor === undefined ? undefined : await changedSince(view, cursor),
    }));
  }

  /** The body that these tips merge to. */
  text(id: PageId, tips: readonly RevisionId[]): Promise<string> {
    return this.#ledger.read(async (view) => (await mergeTips(view, id, tips)).text);
  }

  /** Whether each of `revisions` is one of the tips, or an ancestor of one. */
  includes(id: PageId, tips: readonly RevisionId[], revisions: readonly RevisionId[]): Promise<boolean> {
    return this.#ledger.read(async (view) => {
      for (const revision of revisions.filter((each) => !tips.includes(each))) {
        const under = await Promise.all(tips.map((tip) => isAncestor(graphOf(view, id), revision, tip)));
        if (!under.includes(true)) return false;
      }
      return true;
    });
  }

  /** The tips that a version names, if this replica knows them all. */
  tipsOf(id: PageId, version: string): Promise<RevisionId[] | undefined> {
    return this.#ledger.read(async (view) => {
      const tips: RevisionId[] = [];
      for (const start of new Set(tipPrefixes(version))) {
        const [found] = await revisionRows.range(view.reader, { prefix: `${id}/${start}`, limit: 1 });
        if (!found) return undefined;
        tips.push(found[0].slice(id.length + 1) as RevisionId);
      }
      return tips.length > 0 ? tips : undefined;
    });
  }

  /** The last to be deleted comes first. */
  trash(): Promise<Page[]> {
    return this.#ledger.read(async (view) => {
      const ids = (await trashRows.range(view.reader)).map(([id]) => id as PageId);
      const pages = (await readPages(view, ids)).filter(({ deleted }) => deleted);
      return pages.sort((left, right) => (right.deleted?.at ?? 0) - (left.deleted?.at ?? 0));
    });
  }

  /** Every op on a page, counted or not, last first. */
  history(id: PageId, paging?: Paging): Promise<PageEvent[]> {
    return this.#ledger.read(async (view) => (await history()).historyOf(view, id, paging));
  }

  /** The page just after an op. */
  asOf(id: PageId, op: OpKey): Promise<Page | undefined> {
    return this.#ledger.read(async (view) => (await history()).pageAsOf(view, id, op));
  }

  recent(query: RecentQuery = {}): Promise<(PageEvent & { cursor: string })[]> {
    return this.#ledger.read(async (view) => (await history()).recentEvents(view, query));
  }

  flags(): Promise<Flag[]> {
    return this.#ledger.read(async (view) => (await import("./flags.ts")).openFlags(view));
  }

  /** The ops that were flagged or did not count, last first. Nothing clears these. */
  audit(paging?: Paging): Promise<AuditEntry[]> {
    return this.#ledger.read(async (view) => (await history()).auditEntries(view, paging));
  }

  /** The published ones, in log order. */
  checkpoints(): Promise<Checkpoint[]> {
    return this.#ledger.read(async (view) =>
      (await checkpointOps.range(view.reader))
        .filter(([, { by }]) => standingOf(view.governance, by.writer, by.seq).verdict === "accepted")
        .map(([, { op, by }]) => ({ name: op.name, note: op.note, heads: op.heads, by })),
    );
  }

  async viewHash(): Promise<string> {
    return (await import("./view-hash.ts")).viewHash(this.#ledger, this.#cache);
  }
}

async function readPages(view: View, ids: readonly PageId[]): Promise<Page[]> {
  const pages: Page[] = [];
  for (const id of ids) {
    const page = await readPage(view, id);
    if (page) pages.push(page);
  }
  return pages;
}
