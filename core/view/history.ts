import type { OpKey, PageId, WriterId } from "../ids.ts";
import { opKey, placeOf } from "../log/order.ts";
import { sortable } from "../store/table.ts";
import type { AuditFlag } from "../vault/apply.ts";
import type { Authorship, Page } from "../vault/page.ts";
import type { PageRow } from "../vault/state.ts";
import type { Verdict } from "../vault/verdict.ts";
import { entryAt } from "./entries.ts";
import { sinceSnapshot } from "./fold.ts";
import { present } from "./present.ts";
import { auditRows, type EventRow, eventRows, keyIn, milestoneRows, timelineRows } from "./rows.ts";
import { step } from "./step.ts";
import type { View } from "./view.ts";

export interface PageEvent extends Omit<EventRow, "after" | "at"> {
  readonly page: PageId;
  readonly by: Authorship;
}

export interface AuditEntry {
  readonly by: Authorship;
  readonly page?: PageId;
  readonly verdict?: Verdict | "malformed";
  readonly flag?: AuditFlag;
}

export interface Paging {
  readonly before?: OpKey;
  readonly limit?: number;
}

export interface RecentQuery {
  readonly writers?: readonly WriterId[];
  readonly since?: number;
  /** An event's `cursor`. */
  readonly before?: string;
  readonly limit?: number;
  /** Only the ops that make, move, delete, restore or resolve pages. */
  readonly milestones?: boolean;
}

const authorship = (op: OpKey, at: number): Authorship => ({ op, writer: placeOf(op).writer, at });

function eventFrom(page: PageId, op: OpKey, { at, after: _snapshot, ...event }: EventRow): PageEvent {
  return { ...event, page, by: authorship(op, at) };
}

export async function historyOf(view: View, id: PageId, paging: Paging = {}): Promise<PageEvent[]> {
  const rows = await eventRows.range(view.reader, { ...paging, prefix: `${id}/`, reverse: true });
  return rows.map(([key, row]) => eventFrom(id, key.slice(id.length + 1) as OpKey, row));
}

/** The page just after an op. After one that did not count, the page as its writer proposed it. */
export async function pageAsOf(view: View, id: PageId, op: OpKey): Promise<Page | undefined> {
  const justAfter = `${op} `;
  const { row: snapshot, events } = await sinceSnapshot(view.reader, id, justAfter, justAfter);
  let row: PageRow = snapshot ?? {};
  for (const [key] of events) ({ row } = await step(view, row, await entryAt(view, key)));
  const state = row.proposals?.find(({ last }) => last.op === op)?.state ?? row.state;
  return state && present(view, id, state);
}

/** The ops that changed something, newest first by their authors' clocks. */
export async function recentEvents(
  view: View,
  query: RecentQuery,
): Promise<(PageEvent & { cursor: string })[]> {
  const { writers, since, before, limit = Infinity } = query;
  const range = { after: since === undefined ? undefined : sortable(since), before, reverse: true };
  const found = [];
  for await (const [key, ops] of (query.milestones ? milestoneRows : timelineRows).scan(view.reader, range)) {
    const [date = "", first] = [key.split(".", 1)[0], key.slice(key.indexOf(".") + 1) as OpKey];
    const place = placeOf(first);
    if (writers && !writers.includes(place.writer)) continue;
    for (const [index, page] of ops.toReversed()) {
      const op = opKey(place, index);
      const cursor = `${date}.${op}`;
      const row = (!before || cursor < before) && (await eventRows.get(view.reader, keyIn(page, op)));
      if (!row || row.verdict || row.idle) continue;
      if (found.push({ ...eventFrom(page, op, row), cursor }) >= limit) return found;
    }
  }
  return found;
}

export async function auditEntries(view: View, paging: Paging = {}): Promise<AuditEntry[]> {
  const rows = await auditRows.range(view.reader, { ...paging, reverse: true });
  return Promise.all(
    rows.map(async ([key, { page, at }]) => {
      const by = authorship(key as OpKey, at);
      const event = page && (await eventRows.get(view.reader, keyIn(page, by.op)));
      return event ? { by, page, verdict: event.verdict, flag: event.flag } : { by, verdict: "malformed" };
    }),
  );
}
