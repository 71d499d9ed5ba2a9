import type { Draft } from "../../core/change/draft.ts";
import type { WriterId } from "../../core/ids.ts";
import { nameOf } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { unifiedDiff } from "../../core/text/words.ts";
import type { Authorship, Page } from "../../core/vault/page.ts";
import type { Objection } from "../../core/vault/state.ts";
import { comparedText, pageDiff } from "../../core/view/page-diff.ts";
import { hash } from "../../wasm/hash.ts";

export interface Item {
  /** Changes when the author goes on, so that nobody accepts by id more than they were shown. */
  readonly id: string;
  readonly kind: Objection | "edited-after-delete";
  readonly reason: string;
  readonly path: string;
  readonly writer: WriterId;
  readonly author: string;
  readonly at: string;
  readonly diff: string;
  readonly decide: (draft: Draft, accepted: boolean) => Promise<void>;
}

const REASONS: Record<Item["kind"], string> = {
  review: "under review",
  held: "not admitted yet",
  "hold-overflow": "not admitted, and past the limit of held changes",
  namespace: "outside the folders that it may write in",
  reader: "may only read",
  revoked: "was removed",
  sealed: "came after the vault was compacted",
  "edited-after-delete": "edited a page that somebody deleted",
};

/** Proposals, changes that did not count, and edits to deleted pages, by path. */
export async function itemsToReview(replica: Replica): Promise<Item[]> {
  const itemOf = (
    kind: Item["kind"],
    { op, writer, at }: Authorship,
    before: Page | undefined,
    after: Page,
  ) => ({
    id: hash("review item", op, after.id).slice(0, 8),
    ...{ kind, reason: REASONS[kind], path: after.claim, writer },
    author: nameOf(replica.governance, writer),
    at: new Date(at).toISOString(),
    diff: diffOf(before, after),
  });
  const items = (await replica.pages.flags()).flatMap((flag): Item | [] => {
    if (flag.kind === "proposal") {
      const { objection, by, page, proposed } = flag;
      const decide: Item["decide"] = (draft, accepted) =>
        accepted ? draft.accept(proposed.id, by) : draft.dismiss(proposed.id, by);
      return { ...itemOf(objection, by, page, proposed), decide };
    }
    if (flag.kind !== "edited-after-delete") return [];
    const { page } = flag;
    const decide: Item["decide"] = (draft, accepted) =>
      accepted ? draft.undelete(page.id) : draft.delete(page);
    return { ...itemOf(flag.kind, page.changed, undefined, { ...page, deleted: undefined }), decide };
  });
  return items.sort((left, right) => left.path.localeCompare(right.path));
}

function diffOf(before: Page | undefined, after: Page): string {
  const [was, is] = [before, after].map((page) => (page?.deleted ? undefined : page));
  // A tip that overlaps the page's text is left out of it, and is still part of what would be accepted.
  const overlaps =
    is?.conflicts.filter(({ tip }) => !was?.conflicts.some((known) => known.tip === tip)) ?? [];
  const sides = overlaps.map(
    (side) =>
      `+++ ${after.claim} (as a conflict)\n${unifiedDiff(comparedText(is), comparedText({ ...after, ...side }))}`,
  );
  return [pageDiff(was, is), ...sides].join("");
}
