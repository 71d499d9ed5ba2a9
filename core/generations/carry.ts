import type { Draft } from "../change/draft.ts";
import { OkfError } from "../errors.ts";
import type { BlobId, PageId, VaultId, Version } from "../ids.ts";
import { storeBlob } from "../log/blobs.ts";
import type { Replica } from "../replica.ts";
import { merge } from "../text/merge.ts";
import type { Crossed } from "../vault/crossing.ts";
import type { Conflict, Page } from "../vault/page.ts";
import { filling } from "./compact.ts";

/**
 * Makes again in `next` the changes of this device that came too late for the sealed vault `old`. They are edits
 * of the pages as they were compacted, so they merge with what others have done since. `next` has the same keys,
 * and is in use. Returns the paths of the pages that were carried, and of those that this device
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
  for (const { page, proposed, crossed } of late) {
    for (const { attachment } of [proposed, ...proposed.conflicts]) await bring(attachment?.blob, old, next);
    const base = page && (await asCompacted(next, page.id));
    const intent = (draft: Draft) =>
      page && base ? revise(draft, base, page, proposed, crossed) : create(draft, proposed);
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

async function bring(blob: BlobId | undefined, { ports: from }: Replica, { ports: to }: Replica) {
  if (!blob || (await to.blobs.size(blob)) !== undefined) return;
  if ((await from.blobs.size(blob)) !== undefined) await storeBlob(to.blobs, from.blobs.read(blob));
}

/** A page as its vault began. */
async function asCompacted({ pages }: Replica, id: PageId): Promise<Page | undefined> {
  const first = (await pages.history(id)).at(-1);
  return first && pages.asOf(id, first.by.op);
}

async function create(draft: Draft, page: Page): Promise<void> {
  // A run that was cut short may have made it, and under another id if this writer is confined.
  const made = (await draft.get(page.id)) ?? (await draft.at(page.claim));
  if (page.deleted || (made && JSON.stringify(filling(made)) === JSON.stringify(filling(page)))) return;
  await draft.create({ id: page.id, path: page.claim, collide: true, ...filling(page) });
}

/**
 * `sealed` is the page as the old vault ended, and `wanted` this device's. `base` is the page as the successor
 * began, which is `sealed` again unless there were generations in between.
 */
async function revise(draft: Draft, base: Page, sealed: Page, wanted: Page, crossed: Crossed): Promise<void> {
  // Of a deleted page the successor has only the id.
  if (wanted.attachment && !base.attachment) {
    if (!wanted.deleted)
      await draft.create({ path: wanted.claim, collide: true, attachment: wanted.attachment });
    return;
  }
  if (sealed.deleted && !wanted.deleted) await draft.undelete(base.id);
  const overlaps = wanted.conflicts.some(({ tip }) => !sealed.conflicts.some((known) => known.tip === tip));
  const known = [sealed, ...sealed.conflicts].map(spelled);
  for (const side of [wanted, ...wanted.conflicts].filter((each) => !known.includes(spelled(each)))) {
    const isSame = spelled(base) === spelled(sealed) || spelled(base) === "";
    const merged = isSame
      ? side.body
      : side.attachment
        ? undefined
        : merge(sealed.body, base.body, side.body);
    // A text that overlaps another must not descend from it, or it would replace what its author never saw.
    const from = { id: base.id, tips: overlaps || merged === undefined ? [] : base.tips };
    await (side.attachment
      ? draft.replaceAttachment(from, side.attachment)
      : draft.setBody(from, merged ?? side.body));
  }
  const { frame, fields } = base.fields.length > 0 ? sealed : base;
  const shown = new Map(fields.map((field) => [field.key, field]));
  for (const key of crossed.keys) shown.set(key, { key, source: UNSEEN });
  await draft.save({ ...base, frame, fields: [...shown.values()] }, { ...wanted, body: base.body });
  if (wanted.claim !== sealed.claim)
    await draft.move(base.id, wanted.claim, { was: crossed.path ? UNSEEN : sealed.claim, collide: true });
  if (wanted.deleted && !sealed.deleted)
    await draft.delete(crossed.deletion ? { id: base.id, version: UNSEEN as Version } : base);
}

/** Cited in place of what this device had not seen, so that replacing that is flagged in the successor too. */
const UNSEEN = "";

const spelled = ({ body, attachment }: Page | Conflict) => attachment?.digest ?? body;

/**
 * Finds the generation that is in use after the sealed vault `old`, and runs `arrive` on it. `visit` opens and
 * syncs a generation for as long as its `body` runs. Undefined while one of them has yet to come whole.
 */
export function latestAfter<T>(
  old: Replica,
  visit: (
    sealed: Replica,
    vault: VaultId,
    body: (next: Replica) => Promise<T | undefined>,
  ) => Promise<T | undefined>,
  arrive: (next: Replica) => Promise<T>,
): Promise<T | undefined> {
  const { sealed } = old.governance;
  if (!sealed) return arrive(old);
  return visit(old, sealed.successor, async (next) => {
    if (next.vault !== sealed.successor || !(await next.log.get(sealed.head))) return undefined;
    // This device may hold the only copy of a file whose record reached the hub.
    for (const blob of await next.log.lackingBlobs()) await bring(blob, old, next);
    return latestAfter(next, visit, arrive);
  });
}
