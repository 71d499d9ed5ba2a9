import { hash } from "../../wasm/hash.ts";
import type { standingOf } from "../governance/governance.ts";
import type { PageId, WriterId } from "../ids.ts";
import type { Cipher } from "../log/cipher.ts";
import { foldPath } from "../okf/paths.ts";
import { apply, type AuditFlag, type Step } from "./apply.ts";
import type { OpFault, PageOp } from "./ops.ts";
import type { Objection, PageRow, PageState, Proposal } from "./state.ts";

export type Standing = ReturnType<typeof standingOf>;

/** Why an op had no effect on its page. */
export type Verdict = Objection | OpFault | "bad-revision" | "no-such-page";

export interface Judged {
  readonly row: PageRow;
  /** Absent for an op that counted. */
  readonly verdict?: Verdict;
  readonly flag?: AuditFlag;
}

/** A confined writer may create only ids made this way, so it cannot reach into a page by adopting its id. */
export const mintedId = (writer: WriterId, salt: string): PageId =>
  hash("minted page", writer, salt).slice(0, 32) as PageId;

/** A folder, with or without its last slash, or one file, as a policy spells it. `cipher` blinds it. */
export function namespaceOf(prefix: string, cipher?: Cipher): string {
  const folded = foldPath(prefix).replace(/\/$/, "");
  return cipher ? cipher.blind(folded) : folded;
}

/** `cipher`: the key of an encrypted vault. */
export function isWithin(path: string, namespaces: readonly string[], cipher?: Cipher): boolean {
  const allowed = cipher ? namespaces : namespaces.map((namespace) => namespaceOf(namespace));
  const names = path.split("/");
  return names.some((_, last) => allowed.includes(namespaceOf(names.slice(0, last + 1).join("/"), cipher)));
}

/** Why this writer may not make this op on a page in this state. The page's real path decides. */
export function objectionTo(
  op: PageOp,
  writer: WriterId,
  { verdict, namespaces }: Standing,
  state: PageState | undefined,
  cipher?: Cipher,
): Objection | undefined {
  const confined = namespaces !== undefined && (verdict === "accepted" || verdict === "review");
  if (confined) {
    const paths = [state?.path.value, "path" in op ? op.path : undefined].filter(
      (path) => path !== undefined,
    );
    const adopts = op.op === "create" && op.page !== mintedId(writer, op.salt ?? "");
    if (adopts || !paths.every((path) => isWithin(path, namespaces, cipher))) return "namespace";
  }
  return verdict === "accepted" ? undefined : verdict;
}

/** The state whose path decides who may touch a page. Nobody's proposal has a say over another's ops. */
export function governingState(row: PageRow, op: PageOp, writer: WriterId): PageState | undefined {
  const proposer = op.op === "settle" ? op.writer : writer;
  return row.state ?? row.proposals?.find(({ last }) => last.writer === proposer)?.state;
}

/** An op that counts changes the page and every proposal for it. Any other changes only its writer's proposal. */
export function judge(row: PageRow, step: Step, objection: Objection | undefined): Judged {
  const { op, by } = step;
  if (op.op === "settle") {
    const withdraws = op.writer === by.writer && !op.accepted && objection === "review";
    if (objection && !withdraws) return { row, verdict: objection };
    const settled = ({ last }: Proposal) => last.writer === op.writer && last.op <= op.upTo;
    const open = row.proposals?.filter((proposal) => !settled(proposal));
    const dismissed = row.state ? undefined : (row.proposals?.find(settled)?.state ?? row.dismissed);
    return { row: { ...rowOf(row.state, open), dismissed } };
  }
  // An author may have edited a page before learning that its create did not count.
  const unborn = row.state || op.op === "create" ? undefined : (row.proposals?.[0]?.state ?? row.dismissed);
  if (objection ?? unborn) return propose(row, step, objection ?? "review", row.state ?? unborn);
  const applied = apply(row.state, step);
  const proposals = row.proposals?.map((proposal) => ({
    ...proposal,
    state: apply(proposal.state, step)?.state ?? proposal.state,
  }));
  return {
    row: rowOf(applied?.state ?? row.state, proposals),
    verdict: applied ? undefined : "no-such-page",
    flag: applied?.flag,
  };
}

function propose(row: PageRow, step: Step, objection: Objection, base: PageState | undefined): Judged {
  const own = row.proposals?.find(({ last }) => last.writer === step.by.writer);
  const state = apply(own?.state ?? base, step)?.state;
  if (!state || step.repeat) return { row, verdict: state ? objection : "no-such-page" };
  const others = row.proposals?.filter((proposal) => proposal !== own) ?? [];
  return { row: rowOf(row.state, [...others, { objection, last: step.by, state }]), verdict: objection };
}

const rowOf = (state?: PageState, proposals: readonly Proposal[] = []): PageRow =>
  proposals.length > 0 ? { state, proposals } : { state };
