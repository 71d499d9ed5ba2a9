/** Compaction: a successor vault with the same pages and people, and none of the history. */
import type { Draft } from "../change/draft.ts";
import { OkfError } from "../errors.ts";
import { type Governance, requestId } from "../governance/governance.ts";
import type { Change, GovernanceOp, GovernanceOpOf } from "../governance/ops.ts";
import { activeMember } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { PageId, RecordId, VaultId } from "../ids.ts";
import type { Content } from "../okf/content.ts";
import { withSuffix } from "../okf/paths.ts";
import { firstOp, vaultName, vaultOf } from "../people/found.ts";
import { assertOpen, ownMember } from "../people/members.ts";
import type { Replica } from "../replica.ts";
import type { Attachment, Page } from "../vault/page.ts";
import { isLocked } from "../view/attachments.ts";
import type { Flag } from "../view/flags.ts";

const BATCH = 256;
const EMPTY: Content = { fields: [], body: "" };

export interface CompactOptions {
  /** Go on in spite of conflicts, each side of which becomes a page. */
  readonly force?: boolean;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Compacted {
  /** To ask of the old vault's keeper. Until it is granted, nothing has changed. */
  readonly seal: Extract<Change, { kind: "seal" }>;
  readonly pages: number;
  readonly deleted: number;
  /** The pages that carry conflicts across. */
  readonly copies: readonly { readonly from: string; readonly to: string }[];
}

/** Fills `next`, an empty replica with the same keys and blobs as `old`. Writes nothing to `old`. */
export async function makeSuccessor(
  old: Replica,
  next: Replica,
  options: CompactOptions = {},
): Promise<Compacted> {
  const { governance, pages } = old;
  const { heads, frontier } = old.log;
  await assertCompactable(old, options.force ?? false);
  const generation = (governance.predecessor?.generation ?? 1) + 1;
  const predecessor = { vault: vaultOf(old), viewHash: await pages.viewHash(), generation };
  const { id: member, name: founder, kind } = ownMember(old);
  const device = byId(governance.devices, old.writer)?.name;
  const found = await firstOp(next, { name: await vaultName(old), founder, device });
  await next.govern(() => [{ ...found, founder: { ...found.founder, member, kind }, predecessor }]);

  const note = `Generation ${generation}`;
  const trash = await pages.trash();
  await next.changeMany(trash, bury, { note });
  const ids = (await pages.list()).map(({ id }) => id);
  const contested: Page[] = [];
  for (let start = 0; start < ids.length; start += BATCH) {
    const batch = await pages.getMany(ids.slice(start, start + BATCH));
    await next.changeMany(batch.filter(holdsPath), copy, { note });
    contested.push(...batch.filter((page) => !holdsPath(page) || page.conflicts.length > 0));
    options.onProgress?.(start + batch.length, ids.length);
  }
  const copies = [];
  for (const page of contested) {
    const noted = { note: `${note}: keeps a conflict of ${page.path}` };
    copies.push(...(await next.change((draft) => copySides(draft, page), noted)));
  }
  await next.govern(() => peopleOf(governance, next));

  await old.refresh();
  if (old.log.frontier.join() !== frontier.join())
    throw new OkfError("locked", "The vault changed meanwhile. Try again.");
  const seqs = [...heads].map(([writer, { seq }]) => [writer, seq] as const);
  const [successor, head] = [next.vault as VaultId, next.log.frontier[0] as RecordId];
  return { seal: { kind: "seal", successor, head, seqs }, pages: ids.length, deleted: trash.length, copies };
}

async function assertCompactable(replica: Replica, force: boolean): Promise<void> {
  const { governance } = replica;
  assertOpen(governance);
  const { role, policy } = ownMember(replica);
  if (role !== "admin" || policy.review || policy.namespaces) {
    throw new OkfError("forbidden", "Only an admin who may write every page can compact a vault.");
  }
  if (isLocked(replica)) {
    throw new OkfError("no-key", "This vault is encrypted. Compact it from a device that can read it.");
  }
  const flags = await replica.pages.flags();
  const waits = (flag: Flag) =>
    flag.kind === "edited-after-delete" ||
    (flag.kind === "proposal" && /^(review|held)$/.test(flag.objection));
  if (flags.some(waits)) {
    throw new OkfError(
      "invalid",
      "Some changes wait for review, and would be lost. Decide them: see `okfhub review`.",
    );
  }
  if (!force && flags.some(({ kind }) => kind === "conflict" || kind === "collision")) {
    const advice = "Resolve them (see `okfhub flags`), or add --force to keep each side as a page.";
    throw new OkfError("invalid", `Some pages have open conflicts. ${advice}`);
  }
}

/** What a draft needs to make a page like this one. */
export const filling = ({ frame, fields, body, attachment }: Content & { attachment?: Attachment }) =>
  attachment ? { attachment } : { content: { frame, fields, body } };

/** The id stays deleted, so that a stale file cannot bring the page back. Its text goes. */
async function bury(draft: Draft, { id, claim }: Page): Promise<void> {
  const page = await draft.get(await draft.create({ id, path: claim, content: EMPTY, collide: true }));
  if (page) await draft.delete(page);
}

const holdsPath = ({ path, claim }: Page) => path === claim;

const copy = (draft: Draft, page: Page) =>
  draft.create({ id: page.id, path: page.claim, collide: true, ...filling(page) });

/** A page that lost its path claims it second again, and each tip that was left out becomes a page. */
async function copySides(draft: Draft, page: Page) {
  const pathOf = async (id: PageId) => ({ from: page.path, to: (await draft.get(id))?.path ?? page.path });
  const copies = holdsPath(page) ? [] : [await pathOf(await copy(draft, page))];
  for (const { tip, body, attachment } of page.conflicts) {
    const path = withSuffix(page.claim, ` (conflict ${tip.slice(0, 8)})`);
    copies.push(
      await pathOf(await draft.create({ path, collide: true, ...filling({ ...page, body, attachment }) })),
    );
  }
  return copies;
}

/** Every present member keeps its id, terms and keys, a removed key stays removed, and the keeper stays. */
function peopleOf(governance: Governance, { writer: founder, log }: Replica): GovernanceOp[] {
  const ops: GovernanceOp[] = [];
  const firstSeq = log.heads.get(founder)?.seq ?? 0;
  for (const { id: writer, name: device } of governance.devices) {
    const member = activeMember(governance, writer);
    if (!member) {
      const asking: GovernanceOpOf<"request"> = {
        op: "request",
        change: { kind: "remove-device", writer },
        seen: [],
      };
      ops.push(asking, {
        op: "grant",
        request: requestId({ writer: founder, seq: firstSeq + ops.length }),
        held: [],
      });
    } else if (writer !== founder) {
      const { id, name, kind, role, policy } = member;
      ops.push({ op: "add-writer", writer, member: id, profile: { name, kind, role, policy }, device });
    }
  }
  const { keeper = founder } = governance;
  return keeper === founder ? ops : [...ops, { op: "handover", writer: keeper, name: "Hub" }];
}
