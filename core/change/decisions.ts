/** The ops with which somebody settles a flag, or goes back in a page's history. */
import { toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { memberOf } from "../governance/governance.ts";
import type { OpKey, PageId, RevisionId } from "../ids.ts";
import { merge } from "../text/merge.ts";
import { meantBy } from "../vault/crossing.ts";
import { fieldOf } from "../vault/fields.ts";
import type { PageOp } from "../vault/ops.ts";
import type { Authorship, Page } from "../vault/page.ts";
import type { PageState, Register } from "../vault/state.ts";
import { versionOfState } from "../vault/version.ts";
import { pageAsOf } from "../view/history.ts";
import { loadPage } from "../view/page-rows.ts";
import { present, stateOf } from "../view/present.ts";
import { revisionOf, textOf } from "../view/revisions.ts";
import { ownStanding, type View } from "../view/view.ts";
import { frontmatterOps, revised } from "./edits.ts";

export type Keep = "page" | "tip" | "both" | { readonly body: string };

const settledMeanwhile = (what: string) =>
  new OkfError("not-found", `This ${what} has been settled or has changed. Look at the page again.`);

/** Every line of both, and those that they share once. */
function both(first: Page, second: string): string {
  if (first.attachment)
    throw new OkfError("invalid", "Two attachments cannot be joined. Keep one, or rename one.");
  return merge("", first.body, second) ?? `${first.body}\n${second}`;
}

async function opened(view: View, id: PageId): Promise<[PageState, Page]> {
  const state = await stateOf(view, id);
  return [state, await present(view, id, state)];
}

export async function resolution(view: View, id: PageId, tip: RevisionId, keep: Keep): Promise<PageOp[]> {
  const [, page] = await opened(view, id);
  const conflict = page.conflicts.find((open) => open.tip === tip);
  if (!conflict) throw settledMeanwhile("conflict");
  const chosen = keep === "page" ? page : conflict;
  const whole = keep === "both" ? both(page, conflict.body) : (chosen.attachment ?? chosen.body);
  const content = typeof keep === "object" ? keep.body : whole;
  return [{ op: "resolve", ...(await revised(view, id, [...page.tips, tip], content)) }];
}

export async function combination(view: View, holderId: PageId, loserId: PageId): Promise<PageOp[]> {
  const [[state, holder], [, loser]] = [await opened(view, holderId), await opened(view, loserId)];
  if (holder.deleted ?? loser.deleted) throw settledMeanwhile("collision");
  const body = both(loser.attachment ? loser : holder, loser.body);
  const has = (key: string) => holder.fields.find((field) => field.key === key);
  const wanted = {
    frame: holder.frame ?? loser.frame,
    fields: [...holder.fields, ...loser.fields.filter(({ key }) => !has(key))],
  };
  const entries = loser.fields.flatMap(({ key, entries = [] }) =>
    entries
      .filter((entry) => has(key)?.entries?.includes(entry) === false)
      .map((entry) => ({ op: "add" as const, page: holderId, key, entry })),
  );
  return [
    ...frontmatterOps(holderId, state.fields, holder, wanted),
    ...entries,
    { op: "body", ...(await revised(view, holderId, holder.tips, body)) },
    { op: "delete", page: loserId, seen: loser.version },
  ];
}

export async function unclobbering(
  view: View,
  page: PageId,
  key: string | undefined,
  keep: "current" | { readonly lost: string | null },
): Promise<PageOp[]> {
  const choose = <Value extends string | null>({ value, lost = [] }: Register<Value>) => {
    const was = [value, ...lost.map((loser) => loser.value)];
    const chosen = keep === "current" ? value : was.find((candidate) => candidate === keep.lost);
    if (lost.length === 0 || chosen === undefined) throw settledMeanwhile("value");
    return { chosen, was };
  };
  const state = await stateOf(view, page);
  if (key === undefined) {
    const { chosen, was } = choose(state.path);
    return [{ op: "path", page, path: chosen, was }];
  }
  const { chosen, was } = choose(fieldOf(state.fields, key));
  return [{ op: "field", page, key, source: chosen, was }];
}

export async function restoration(view: View, id: PageId, op: OpKey): Promise<PageOp[]> {
  const [[state, page], old] = [await opened(view, id), await pageAsOf(view, id, op)];
  if (!old) throw new OkfError("not-found", "The page did not exist yet at that point of its history.");
  const ops: PageOp[] = state.deleted ? [{ op: "undelete", page: id }] : [];
  ops.push(...frontmatterOps(id, state.fields, page, old));
  if (old.body !== page.body || old.attachment?.digest !== page.attachment?.digest) {
    ops.push({ op: "body", ...(await revised(view, id, page.tips, old.attachment ?? old.body)) });
  }
  return ops;
}

export function settlement(view: View, page: PageId, { writer, op }: Authorship, accepted: boolean): PageOp {
  const withdraws = writer === view.writer && !accepted;
  const { verdict } = ownStanding(view);
  if (!withdraws && (verdict === "review" || verdict === "held")) {
    throw new OkfError(
      "forbidden",
      "Your own changes wait for review, so you cannot review others'. Ask a writer.",
    );
  }
  return { op: "settle", page, writer, upTo: op, accepted };
}

/** The reviewer makes the proposal's revisions again under their own ids, so its author keeps the credit. */
export async function acceptance(view: View, id: PageId, last: Authorship): Promise<PageOp[]> {
  const settle = settlement(view, id, last, true);
  const { state, proposals } = (await loadPage(view, id)) ?? {};
  const proposal = proposals?.find((each) => each.last.op === last.op);
  if (!proposal) throw settledMeanwhile("proposal");
  // A change that was rejected asks for no second opinion: anybody who may write there can restore it.
  const isOwn = memberOf(view.governance, last.writer)?.id === memberOf(view.governance, view.writer)?.id;
  if (isOwn && proposal.objection === "review") {
    throw new OkfError("forbidden", "Nobody accepts their own changes. Ask another writer to review these.");
  }
  const { wanted } = meantBy(proposal, state);
  const proposed = await present(view, id, wanted);
  const ops: PageOp[] = [];
  if (state?.deleted && !wanted.deleted) ops.push({ op: "undelete", page: id });
  for (const revision of wanted.tips.filter((tip) => !state?.tips.includes(tip))) {
    const { parents, attachment } = await revisionOf(view, id, revision);
    if (state ?? ops.length > 0) {
      ops.push({
        op: "body",
        page: id,
        revision,
        parents,
        ...(attachment ? { attachment } : { base: revision, patch: [] }),
      });
    } else {
      const content = attachment ? { attachment } : { text: toUtf8(await textOf(view, id, revision)) };
      const { claim: path, frame, fields } = proposed;
      ops.push({ op: "create", page: id, path, frame, fields, parents, ...content });
    }
  }
  if (state) {
    const was = state.path.value;
    ops.push(...frontmatterOps(id, state.fields, await present(view, id, state), proposed));
    if (proposed.claim !== was) ops.push({ op: "path", page: id, path: proposed.claim, was: [was] });
  }
  if (wanted.deleted && !state?.deleted) ops.push({ op: "delete", page: id, seen: versionOfState(wanted) });
  return [...ops, settle];
}
