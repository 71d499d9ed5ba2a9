import { OkfError } from "../errors.ts";
import type { PageId } from "../ids.ts";
import { storeBlob } from "../log/blobs.ts";
import type { Replica } from "../replica.ts";
import type { Draft } from "../vault/draft.ts";
import type { Attachment, Conflict, Page } from "../vault/page.ts";
import { filling } from "./compact.ts";

/** Whether `next` holds all that the compaction of `old` made. */
export async function isWhole(old: Replica, next: Replica): Promise<boolean> {
  const { sealed } = old.governance;
  return (
    sealed !== undefined && next.vault === sealed.successor && (await next.log.get(sealed.head)) !== undefined
  );
}

/**
 * Makes again in `next` the changes of this device that came too late for the sealed vault `old`. They are edits
 * of the pages as they were compacted, so they merge with what others have done since. `next` has the same keys,
 * and must be whole. Returns the paths of the pages that were carried, and of those that this device
 * may no longer write, which stay in `old`.
 */
export async function carryAcross(
  old: Replica,
  next: Replica,
): Promise<{ carried: string[]; left: string[] }> {
  const late = (await old.pages.flags())
    .filter((flag) => flag.kind === "proposal")
    .filter(({ by, objection }) => by.writer === old.writer && objection === "sealed");
  const result = { carried: [] as string[], left: [] as string[] };
  for (const { page, proposed } of late) {
    for (const { attachment } of [proposed, ...proposed.conflicts]) await bring(attachment, old, next);
    const base = page && (await asCompacted(next, page.id));
    const intent = (draft: Draft) =>
      base && page ? revise(draft, base, page, proposed) : create(draft, proposed);
    await next.change(intent, { note: "Carried over from the previous generation" }).then(
      () => result.carried.push(proposed.claim),
      (error: unknown) => {
        if (!(error instanceof OkfError && error.code === "forbidden")) throw error;
        result.left.push(proposed.claim);
      },
    );
  }
  return result;
}

async function bring(attachment: Attachment | undefined, { ports: from }: Replica, { ports: to }: Replica) {
  if (!attachment || (await to.blobs.size(attachment.blob)) !== undefined) return;
  if ((await from.blobs.size(attachment.blob)) !== undefined) await storeBlob(to.blobs, from.blobs.read(attachment.blob));
}

/** A page as its vault began. */
export async function asCompacted({ pages }: Replica, id: PageId): Promise<Page | undefined> {
  const first = (await pages.history(id)).at(-1);
  return first && pages.asOf(id, first.by.op);
}

async function create(draft: Draft, page: Page): Promise<void> {
  // A run that was cut short may have made it, and under another id if this writer is confined.
  const made = (await draft.get(page.id)) ?? (await draft.at(page.claim));
  if (page.deleted || (made && JSON.stringify(filling(made)) === JSON.stringify(filling(page)))) return;
  await draft.create({ id: page.id, path: page.claim, collide: true, ...filling(page) });
}

/** `sealed` is the page as the old vault ended, `base` the same in the successor, and `wanted` this device's. */
async function revise(draft: Draft, base: Page, sealed: Page, wanted: Page): Promise<void> {
  // Of a deleted page the successor has only the id.
  if (sealed.deleted && wanted.attachment) {
    await draft.create({ path: wanted.claim, collide: true, attachment: wanted.attachment });
    return;
  }
  if (sealed.deleted && !wanted.deleted) await draft.undelete(base.id);
  // A text that overlaps the sealed one must not descend from it, or it would replace what its author never saw.
  const overlaps = wanted.conflicts.some(({ tip }) => !sealed.conflicts.some((known) => known.tip === tip));
  const spelled = ({ body, attachment }: Page | Conflict) => attachment?.digest ?? body;
  const known = [sealed, ...sealed.conflicts].map(spelled);
  const from = { id: base.id, tips: overlaps ? [] : base.tips };
  for (const side of [wanted, ...wanted.conflicts].filter((each) => !known.includes(spelled(each)))) {
    await (side.attachment ? draft.replaceAttachment(from, side.attachment) : draft.setBody(from, side.body));
  }
  await draft.save(base, { ...wanted, body: base.body });
  if (wanted.claim !== sealed.claim)
    await draft.move(base.id, wanted.claim, { was: base.claim, collide: true });
  if (wanted.deleted && !sealed.deleted) await draft.delete(base);
}
