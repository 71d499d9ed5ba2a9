import { standingOf } from "../governance/governance.ts";
import type { RevisionId } from "../ids.ts";
import type { Step } from "../vault/apply.ts";
import { faultOf, makesRevision, type OpOf } from "../vault/ops.ts";
import type { PageRow } from "../vault/state.ts";
import { governingState, judge, type Judged, objectionTo } from "../vault/verdict.ts";
import { entryAt } from "./entries.ts";
import { examine, type Made, revisionId, uncounted } from "./revisions.ts";
import { eventRows, keyIn, type RevisionRow } from "./rows.ts";
import type { Entry, View } from "./view.ts";

export interface Outcome extends Judged {
  readonly made?: Made;
  /** The revisions that the op brings into the page's history. */
  readonly brings?: ReadonlyMap<RevisionId, RevisionRow>;
}

/** Looks up what the rules need to know of the page's history before an op, and judges it. Writes nothing. */
export async function step(view: View, row: PageRow, { op, by, seq }: Entry): Promise<Outcome> {
  const fault = faultOf(op);
  if (fault) return { row, verdict: fault };
  const standing = standingOf(view.governance, by.writer, seq);
  const cipher = view.governance.keyId === undefined ? undefined : view.cipher;
  const objection = objectionTo(op, by.writer, standing, governingState(row, op, by.writer), cipher);
  if (!makesRevision(op)) {
    return judge(row, { op, by, stale: op.op === "remove" && (await citesUnknown(view, op, by)) }, objection);
  }
  const made = await examine(view, op, by.op);
  if (!made) return { row, verdict: "bad-revision" };
  const { counted } = made.row;
  const isNew = !counted || counted >= by.op;
  const brings = objection ? new Map([[made.id, made.row]]) : await uncounted(view, op.page, made, by.op);
  const supersedes = [...brings.values()].flatMap(({ parents }) => parents);
  const repeat = op.op === "create" && (await repeats(view, row, op, made.id));
  const judged = judge(
    row,
    { op, by, revision: isNew ? { id: made.id, supersedes } : undefined, repeat },
    objection,
  );
  // An op that did not count may have named other bytes for the same revision first.
  if (isNew && op.attachment) brings.set(made.id, { ...made.row, attachment: op.attachment });
  return { ...judged, made, brings: judged.verdict ? undefined : brings };
}

async function citesUnknown(view: View, { page, tokens }: OpOf<"remove">, by: Step["by"]): Promise<boolean> {
  for (const token of tokens) {
    if (token && (token >= by.op || !(await eventRows.get(view.reader, keyIn(page, token))))) return true;
  }
  return false;
}

async function repeats(view: View, row: PageRow, op: OpOf<"create">, revision: RevisionId): Promise<boolean> {
  const said = ({ path, frame, fields }: OpOf<"create">) =>
    JSON.stringify([path, frame, fields.map(({ key, source }) => [key, source])]);
  for (const key of row.state?.creates ?? []) {
    const { op: earlier } = await entryAt(view, key);
    if (earlier.op !== "create" || said(earlier) !== said(op)) continue;
    const content = earlier.attachment ?? earlier.text;
    if (content && revisionId(earlier.parents ?? [], content) === revision) return true;
  }
  return false;
}
