import { OkfError } from "../errors.ts";
import type { PageId, RevisionId } from "../ids.ts";
import { placeOf } from "../log/order.ts";
import { type Field, SET_KEYS } from "../okf/content.ts";
import { lineEndOf } from "../okf/lines.ts";
import { membersOf } from "../vault/fields.ts";
import type { Conflict, Page } from "../vault/page.ts";
import { type FieldState, ownProposal, type PageState, stateFor } from "../vault/state.ts";
import { versionOfState } from "../vault/version.ts";
import { claimantsOf, idAt } from "./claims.ts";
import { loadPage } from "./page-rows.ts";
import { graphOf, revisionOf, textOf } from "./revisions.ts";
import { eventRows, keyIn } from "./rows.ts";
import type { View } from "./view.ts";

/** The page as this view's writer sees it. */
export async function readPage(view: View, id: PageId): Promise<Page | undefined> {
  const row = await loadPage(view, id);
  const state = stateFor(row, view.writer);
  if (!state) return undefined;
  const page = await present(view, id, state);
  const claimants = state.deleted ? [] : await claimantsOf(view, page.claim);
  const path = claimants.find((claimant) => claimant.id === id)?.path ?? page.claim;
  return { ...page, path, pending: ownProposal(row, view.writer) !== undefined };
}

/** The state of a page that somebody means to change. */
export async function stateOf(view: View, id: PageId): Promise<PageState> {
  const state = stateFor(await loadPage(view, id), view.writer);
  if (!state) throw new OkfError("not-found", `This vault has no page with the id ${id}.`);
  return state;
}

export async function readPageAt(view: View, path: string): Promise<Page | undefined> {
  const id = await idAt(view, path);
  return id && readPage(view, id);
}

/** What a state says, with its tips merged. Its path is the one that it claims. */
export async function present(view: View, id: PageId, state: PageState): Promise<Page> {
  const { text, shown, leftOut } = await mergeTips(view, id, state.tips, state.attachment);
  const fields = await presentFields(state);
  const verified = fields.find(({ key }) => key === "verified")?.entries ?? [];
  const signed = (state.signed ?? [])
    .filter(({ entry, tips }) => verified.includes(entry) && tips.join() === state.tips.join())
    .map(({ entry, writer }) => ({ entry, writer }));
  const files = state.attachment ? await Promise.all(shown.map((tip) => revisionOf(view, id, tip))) : [];
  return {
    id,
    version: versionOfState(state, shown),
    tips: shown,
    path: state.path.value,
    claim: state.path.value,
    frame: state.frame,
    fields,
    body: state.attachment ? "" : text,
    attachment: files.find(({ attachment }) => attachment?.digest === text)?.attachment,
    conflicts: await Promise.all(leftOut.map((tip) => conflictOf(view, id, tip))),
    signed,
    changed: state.changed,
    deleted: state.deleted?.by,
    pending: false,
  };
}

export async function mergeTips(view: View, id: PageId, tips: readonly RevisionId[], attachment?: boolean) {
  const graph = graphOf(view, id, attachment);
  const [only] = tips;
  if (only && tips.length === 1) return { text: await graph.text(only), shown: tips, leftOut: [] };
  return (attachment ? view.memos.attachmentMerger : view.memos.textMerger).merge(graph, tips);
}

async function conflictOf(view: View, id: PageId, tip: RevisionId): Promise<Conflict> {
  const { order: first, counted: order = first, attachment } = await revisionOf(view, id, tip);
  const at = (await eventRows.get(view.reader, keyIn(id, order)))?.at ?? 0;
  const by = { op: order, writer: placeOf(order).writer, at };
  return { tip, body: await textOf(view, id, tip), attachment, by };
}

async function presentFields(state: PageState): Promise<Field[]> {
  const fields: Field[] = [];
  for (const field of state.fields) {
    const { key, value: source } = field;
    const presented = SET_KEYS.includes(key)
      ? await presentSet(state, field)
      : source !== null && { key, source };
    if (presented) fields.push(presented);
  }
  return fields;
}

/** A set keeps its source for as long as that lists what it holds. */
async function presentSet(state: PageState, field: FieldState): Promise<Field | undefined> {
  const { key, value: source, entries = [] } = field;
  const held = membersOf(field).map(({ entry }) => entry);
  const listed = new Set(entries);
  if (held.length === listed.size && held.every((entry) => listed.has(entry))) {
    if (source !== null) return { key, source, entries };
    if (held.length === 0) return undefined;
  }
  // Loaded late because it needs YAML, which opening a page otherwise does not.
  const { withEntries } = await import("../okf/fields.ts");
  return withEntries(key, source, held, lineEndOf(state.frame?.[0] ?? ""));
}
