import type { OpKey, PageId, WriterId } from "../ids.ts";
import { type Content, type Field, SET_KEYS } from "../okf/content.ts";
import { withEntries } from "../okf/fields.ts";
import { lineEndOf } from "../okf/lines.ts";
import type { Replica } from "../replica.ts";
import { merge } from "../text/merge.ts";
import type { Page } from "../vault/page.ts";
import type { Draft } from "./draft.ts";

/** A page before and after some ops in a row by the writers in question. */
interface Run {
  readonly before?: Page;
  readonly after: Page;
}

export interface Undone {
  readonly pages: PageId[];
  /** Those of them where somebody else has since rewritten the same words, which therefore stay. */
  readonly entangled: PageId[];
}

/** Takes back, in one change, all that some writers did since a time, and keeps what others did after them. */
export async function undoWriters(
  replica: Replica,
  writers: readonly WriterId[],
  since: number,
): Promise<Undone> {
  const theirs = new Map<PageId, Set<OpKey>>();
  for (const { page, by, kind } of await replica.pages.recent({ writers, since })) {
    if (kind !== "settle") theirs.set(page, (theirs.get(page) ?? new Set<OpKey>()).add(by.op));
  }
  const runs = new Map<PageId, Run[]>();
  for (const [id, ops] of theirs) runs.set(id, await runsOf(replica, id, ops));
  const proposals = (await replica.pages.flags())
    .filter((flag) => flag.kind === "proposal")
    .filter(({ by }) => writers.includes(by.writer) && by.at >= since);
  const intent = async (draft: Draft) => {
    const entangled = new Set<PageId>();
    for (const [id, pageRuns] of runs) {
      for (const run of pageRuns) if (!(await takeBack(draft, id, run))) entangled.add(id);
    }
    for (const { proposed, by } of proposals) await draft.dismiss(proposed.id, by);
    const pages = new Set([...runs.keys(), ...proposals.map(({ proposed }) => proposed.id)]);
    return { pages: [...pages], entangled: [...entangled] };
  };
  return replica.change(intent, { note: "Undo" });
}

/** Last first. */
async function runsOf(replica: Replica, id: PageId, ops: ReadonlySet<OpKey>): Promise<Run[]> {
  const history = (await replica.pages.history(id)).filter(({ verdict }) => !verdict).map(({ by }) => by.op);
  const runs: Run[] = [];
  let after: Page | undefined;
  for (const [index, op] of history.entries()) {
    if (!ops.has(op)) continue;
    after ??= await replica.pages.asOf(id, op);
    const earlier = history[index + 1];
    if (!after || (earlier && ops.has(earlier))) continue;
    runs.push({ before: earlier && (await replica.pages.asOf(id, earlier)), after });
    after = undefined;
  }
  return runs;
}

/** False if some of the run has to stay. */
async function takeBack(draft: Draft, id: PageId, { before, after }: Run): Promise<boolean> {
  if (after.deleted && before && !before.deleted) await draft.undelete(id);
  for (const { tip } of after.conflicts) {
    const isOpen = (page?: Page) => page?.conflicts.some((conflict) => conflict.tip === tip);
    if (!isOpen(before) && !before?.tips.includes(tip) && isOpen(await draft.get(id)))
      await draft.resolve(id, tip, "page");
  }
  const now = await draft.get(id);
  if (!now) return true;
  if (!before || before.deleted) {
    const untouched = contentOf(now) === contentOf(after);
    if (untouched && !now.deleted) await draft.delete(now);
    if (!before) return untouched;
  }
  if (before.claim !== after.claim && now.claim === after.claim)
    await draft.move(id, before.claim, { collide: true });
  if (before.attachment) {
    const untouched = now.attachment?.digest === after.attachment?.digest;
    if (untouched) await draft.replaceAttachment(now, before.attachment);
    return untouched || before.attachment.digest === after.attachment?.digest;
  }
  const body = merge(after.body, now.body, before.body);
  const frame = String(now.frame) === String(after.frame) ? before.frame : now.frame;
  await draft.save(now, { frame, fields: fieldsWithout(now, before, after), body: body ?? now.body });
  return body !== undefined;
}

const contentOf = ({ fields, body, attachment }: Page) => JSON.stringify([fields, body, attachment?.digest]);

/** The fields of `now`, without what changed from `before` to `after`. */
function fieldsWithout(now: Content, before: Content, after: Content): Field[] {
  const keys = now.fields.map(({ key }) => key);
  for (const [index, { key }] of before.fields.entries()) if (!keys.includes(key)) keys.splice(index, 0, key);
  return keys.flatMap((key) => {
    const [held, old, changed] = [now, before, after].map(({ fields }) =>
      fields.find((field) => field.key === key),
    );
    if (held?.source === changed?.source) return old ?? [];
    if (!SET_KEYS.includes(key) || old?.source === changed?.source) return held ?? [];
    const [had, got] = [old?.entries ?? [], changed?.entries ?? []];
    const entries = new Set([
      ...(held?.entries ?? []).filter((entry) => had.includes(entry) || !got.includes(entry)),
      ...had.filter((entry) => !got.includes(entry)),
    ]);
    return withEntries(key, held?.source ?? null, [...entries], lineEndOf(now.frame?.[0] ?? "")) ?? [];
  });
}
