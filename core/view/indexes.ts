import type { PageId } from "../ids.ts";
import { ownProposal, type PageRow } from "../vault/state.ts";
import { claimOf, moveClaim } from "./claims.ts";
import { attentionRows, type Claim, countRows, ONLY, pendingRows, trashRows } from "./rows.ts";
import type { Commit } from "./view.ts";

/** Brings every table that lists pages into line with one page's new state. */
export async function indexPage(commit: Commit, id: PageId, before: PageRow, after: PageRow): Promise<void> {
  commit.changed.add(id);
  const [from, to] = [claimOf(id, before.state), claimOf(id, after.state)];
  if (from?.path !== to?.path || from?.since !== to?.since || from?.attachment !== to?.attachment) {
    await moveClaim(commit, from, to);
    await recount(commit, from, to);
  }
  for (const [table, lists] of [
    [attentionRows, needsAttention],
    [trashRows, isDeleted],
  ] as const) {
    if (lists(before) !== lists(after)) table.put(commit.reader, id, lists(after) || undefined);
  }
  if (before.proposals ?? after.proposals) await indexProposals(commit, id, before, after);
}

const isDeleted = ({ state }: PageRow) => state?.deleted !== undefined;

function needsAttention({ state, proposals }: PageRow): boolean {
  if (proposals) return true;
  if (!state || state.deleted) return state?.deleted?.unseen ?? false;
  return state.tips.length > 1 || [state.path, ...state.fields].some(({ lost }) => lost);
}

async function recount(commit: Commit, from: Claim | undefined, to: Claim | undefined): Promise<void> {
  const count = { pages: 0, attachments: 0, ...(await countRows.get(commit.reader, ONLY)) };
  if (from) count[from.attachment ? "attachments" : "pages"]--;
  if (to) count[to.attachment ? "attachments" : "pages"]++;
  countRows.put(commit.reader, ONLY, count.pages + count.attachments > 0 ? count : undefined);
}

async function indexProposals(commit: Commit, id: PageId, before: PageRow, after: PageRow): Promise<void> {
  const proposals = [...(before.proposals ?? []), ...(after.proposals ?? [])];
  for (const writer of new Set(proposals.map(({ last }) => last.writer))) {
    const pending = new Map(await pendingRows.get(commit.reader, writer));
    const own = ownProposal(after, writer);
    if (own) pending.set(id, claimOf(id, own.state) ?? null);
    else pending.delete(id);
    const sorted = [...pending].sort(([left], [right]) => (left < right ? -1 : 1));
    pendingRows.put(commit.reader, writer, sorted.length > 0 ? sorted : undefined);
  }
}
