import type { OpKey, PageId, RevisionId } from "../ids.ts";
import type { Reader } from "../ports.ts";
import type { PageRow } from "../vault/state.ts";
import type { Verdict } from "../vault/verdict.ts";
import { entryAt } from "./entries.ts";
import { indexPage } from "./indexes.ts";
import { type FoldedPage, loadPage, storePage } from "./page-rows.ts";
import { keepRevision, type Made, revisionOf } from "./revisions.ts";
import { auditRows, type EventRow, eventRows, keyIn, revisionRows } from "./rows.ts";
import { type Outcome, step } from "./step.ts";
import { type Commit, type Entry, forgetMemos } from "./view.ts";

const SNAPSHOT_EVERY = 16;

/** The op with which each revision came to count. */
type Counts = Map<RevisionId, OpKey>;

/**
 * Folds new ops, given in order, into one page. Where one sorts before an op that the page already has, or
 * the verdicts from `stale` on may have changed, the page is first wound back. Returns the last op's verdict.
 */
export async function foldPage(
  commit: Commit,
  id: PageId,
  entries: readonly Entry[],
  stale?: OpKey,
): Promise<Verdict | undefined> {
  const before = await loadPage(commit, id);
  const [from] = [entries[0]?.by.op, stale].sort();
  let [row, replay] = [before, entries];
  const wasCounted: Counts = new Map();
  if (before && from && from <= before.last) {
    const wound = await rewind(commit, id, from, wasCounted);
    row = wound.row;
    replay = [...wound.entries, ...entries].sort((left, right) => (left.by.op < right.by.op ? -1 : 1));
  }
  let verdict: Verdict | undefined;
  for (const entry of replay) {
    const outcome = await step(commit, row ?? {}, entry);
    row = keep(commit, row, entry, outcome);
    verdict = outcome.verdict;
    if (isRecounted(outcome, entry.by.op, wasCounted)) forgetMemos(commit);
  }
  if (wasCounted.size > 0) forgetMemos(commit);
  storePage(commit, id, row);
  await indexPage(commit, id, before ?? {}, row ?? {});
  return verdict;
}

/** The last snapshot of the page before `from`, and the events after it and before `before`, oldest first. */
export async function sinceSnapshot(reader: Reader, id: PageId, from: string, before?: string) {
  const events: [OpKey, EventRow][] = [];
  for await (const [whole, event] of eventRows.scan(reader, { prefix: `${id}/`, before, reverse: true })) {
    const key = whole.slice(id.length + 1) as OpKey;
    if (key < from && event.after) return { row: event.after, events: events.reverse() };
    events.push([key, event]);
  }
  return { row: undefined, events: events.reverse() };
}

async function rewind(commit: Commit, id: PageId, from: OpKey, wasCounted: Counts) {
  // A commit winds a page back before it writes any event of it, so the snapshot has them all.
  const { row, events } = await sinceSnapshot(commit.reader.snapshot, id, from);
  const entries: Entry[] = [];
  for (const [key, { revision, verdict, flag }] of events) {
    entries.push(await entryAt(commit, key));
    if (verdict ?? flag) auditRows.delete(commit.reader, key);
    if (!revision || verdict) continue;
    const made = { id: revision, row: await revisionOf(commit, id, revision) };
    if (made.row.counted !== key) continue;
    for (const undone of await uncount(commit, id, made, key)) wasCounted.set(undone.id, key);
  }
  return { row, entries };
}

/** Undoes what the op at `key` brought into the page's history. */
async function uncount(commit: Commit, page: PageId, made: Made, key: OpKey) {
  const brought = [made];
  for (const { id, row } of brought) {
    revisionRows.put(commit.reader, keyIn(page, id), { ...row, counted: undefined });
    for (const parent of row.parents) {
      const parentRow = await revisionOf(commit, page, parent);
      if (parentRow.counted === key) brought.push({ id: parent, row: parentRow });
    }
  }
  return brought;
}

/** Whether a revision that may have been merged already now has another place in the order of merging. */
function isRecounted({ made, brings }: Outcome, key: OpKey, wasCounted: Counts): boolean {
  const known = [...(brings?.keys() ?? [])].filter((id) => id !== made?.id || made.known);
  return known.filter((id) => !(wasCounted.get(id) === key && wasCounted.delete(id))).length > 0;
}

function keep(commit: Commit, before: FoldedPage | undefined, entry: Entry, outcome: Outcome): FoldedPage {
  const { op, by } = entry;
  const { state, proposals, dismissed } = outcome.row;
  const after = { state, proposals, dismissed, last: by.op, ops: (before?.ops ?? 0) + 1 };
  if (outcome.made) keepRevision(commit, op.page, outcome.made);
  for (const [id, row] of outcome.brings ?? []) {
    revisionRows.put(commit.reader, keyIn(op.page, id), { ...row, counted: by.op });
  }
  const event = eventOf(entry, before ?? {}, outcome);
  eventRows.put(
    commit.reader,
    keyIn(op.page, by.op),
    after.ops % SNAPSHOT_EVERY ? event : { ...event, after },
  );
  if (event.verdict ?? event.flag) auditRows.put(commit.reader, by.op, { page: op.page, at: by.at });
  return after;
}

function eventOf({ op, by, note }: Entry, before: PageRow, { row, verdict, flag, made }: Outcome): EventRow {
  const event: { -readonly [Key in keyof EventRow]: EventRow[Key] } = { kind: op.op, at: by.at };
  if (note) event.note = note;
  if (verdict) event.verdict = verdict;
  if (flag) event.flag = flag;
  if (made) event.revision = made.id;
  if ("key" in op) event.key = op.key;
  if ("path" in op) event.path = op.path;
  if (op.op === "delete" || op.op === "undelete" || op.op === "resolve") event.path = row.state?.path.value;
  if (op.op === "path") event.from = before.state?.path.value;
  if (op.op === "settle") event.proposal = { writer: op.writer, accepted: op.accepted };
  else if (!verdict && row.state === before.state) event.idle = true;
  return event;
}
