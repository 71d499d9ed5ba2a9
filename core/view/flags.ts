import type { PageId } from "../ids.ts";
import { foldPath } from "../okf/paths.ts";
import { type Crossed, meantBy } from "../vault/crossing.ts";
import type { Authorship, Conflict, Page } from "../vault/page.ts";
import type { Objection } from "../vault/state.ts";
import { collisions } from "./claims.ts";
import { loadPage } from "./page-rows.ts";
import { present, readPage } from "./present.ts";
import { attentionRows } from "./rows.ts";
import type { View } from "./view.ts";

/** Something that is open, and waits for somebody's decision. */
export type Flag =
  | { readonly kind: "conflict"; readonly page: Page; readonly conflict: Conflict }
  /** `page` lost its claim to `holder`. */
  | { readonly kind: "collision"; readonly page: Page; readonly holder: Page }
  /** A field's source, or without a key the path, was replaced by somebody who had not seen it. */
  | {
      readonly kind: "clobber";
      readonly page: Page;
      readonly key: string | undefined;
      readonly lost: string | null;
      readonly by?: Authorship;
    }
  | { readonly kind: "edited-after-delete"; readonly page: Page }
  | {
      readonly kind: "proposal";
      /** As it stands. */
      readonly page: Page | undefined;
      readonly proposed: Page;
      readonly objection: Objection;
      readonly by: Authorship;
      readonly crossed: Crossed;
    };

export async function openFlags(view: View): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const [id] of await attentionRows.range(view.reader))
    flags.push(...(await flagsOf(view, id as PageId)));
  for (const ids of await collisions(view)) {
    const [page, holder] = [await readPage(view, ids.loser), await readPage(view, ids.holder)];
    // This writer's own pending move or deletion of either may have ended it.
    if (!page || !holder || (page.deleted ?? holder.deleted)) continue;
    if (foldPath(page.claim) === foldPath(holder.claim)) flags.push({ kind: "collision", page, holder });
  }
  return flags;
}

async function flagsOf(view: View, id: PageId): Promise<Flag[]> {
  const { state, proposals = [] } = (await loadPage(view, id)) ?? {};
  const seen = await readPage(view, id);
  const page = seen?.pending ? state && (await present(view, id, state)) : seen;
  const flags: Flag[] = [];
  for (const proposal of proposals) {
    const { objection, last: by } = proposal;
    const { wanted, crossed } = meantBy(proposal, state);
    flags.push({ kind: "proposal", page, proposed: await present(view, id, wanted), objection, by, crossed });
  }
  if (!page || !state) return flags;
  if (state.deleted) return state.deleted.unseen ? [...flags, { kind: "edited-after-delete", page }] : flags;
  for (const conflict of page.conflicts) flags.push({ kind: "conflict", page, conflict });
  for (const { key, lost = [] } of [{ ...state.path, key: undefined }, ...state.fields]) {
    for (const { value, by } of lost) flags.push({ kind: "clobber", page, key, lost: value, by });
  }
  return flags;
}
