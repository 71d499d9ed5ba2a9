/** Most pages of a large vault are as they were created. Their row only points at the op that says it all. */
import type { OpKey, PageId, RevisionId } from "../ids.ts";
import { Table } from "../store/table.ts";
import { created } from "../vault/created.ts";
import type { PageRow, PageState } from "../vault/state.ts";
import { damaged, entryAt } from "./entries.ts";
import type { Commit, View } from "./view.ts";

/** How far a page's fold has come. */
export interface FoldedPage extends PageRow {
  readonly last: OpKey;
  readonly ops: number;
}

interface Pristine {
  readonly create: OpKey;
  readonly revision: RevisionId;
}

/** By page. */
export const pageRows = new Table<FoldedPage | Pristine>("page");

/** The short form of a state that nothing has changed since its create. */
export function pristine({
  creates: [create],
  tips: [revision],
  changed,
  deleted,
}: PageState): Pristine | undefined {
  return create === changed.op && revision && !deleted ? { create, revision } : undefined;
}

export async function loadPage(view: View, id: PageId): Promise<FoldedPage | undefined> {
  const row = await pageRows.get(view.reader, id);
  if (!row || !("create" in row)) return row;
  const { op, by } = await entryAt(view, row.create);
  if (op.op !== "create") throw damaged(`the creation of page ${id}`);
  return { state: created(op, by, row.revision), last: row.create, ops: 1 };
}

export function storePage(commit: Commit, id: PageId, row: FoldedPage | undefined): void {
  pageRows.put(commit.reader, id, (row?.ops === 1 && row.state && pristine(row.state)) || row);
}

export const allPageIds = async (view: View): Promise<PageId[]> =>
  (await pageRows.range(view.reader)).map(([id]) => id as PageId);
