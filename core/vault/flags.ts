import type { PageId, WriterId } from "../ids.ts";
import { collisions } from "./claims.ts";
import { fieldOf } from "./fields.ts";
import { loadPage } from "./page-rows.ts";
import type { Authorship, Conflict, Page } from "./page.ts";
import { present, readPage } from "./present.ts";
import { attentionRows } from "./rows.ts";
import type { Objection, PageState, Register } from "./state.ts";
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

/** Where a proposal and the changes that counted met, and neither's author had seen the other. */
export interface Crossed {
  /** The proposer's source for each such field, whichever of the two came last. */
  readonly fields: readonly { readonly key: string; readonly source: string | null }[];
  readonly path?: string;
  /** It deletes the page, and with it an edit that its writer had not seen. */
  readonly deletion: boolean;
}

export async function openFlags(view: View): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const [id] of await attentionRows.range(view.reader))
    flags.push(...(await flagsOf(view, id as PageId)));
  for (const ids of await collisions(view)) {
    const [page, holder] = [await readPage(view, ids.loser), await readPage(view, ids.holder)];
    if (page && holder) flags.push({ kind: "collision", page, holder });
  }
  return flags;
}

async function flagsOf(view: View, id: PageId): Promise<Flag[]> {
  const { state, proposals = [] } = (await loadPage(view, id)) ?? {};
  const seen = await readPage(view, id);
  const page = seen?.pending ? state && (await present(view, id, state)) : seen;
  const flags: Flag[] = [];
  for (const { state: proposed, objection, last: by } of proposals) {
    const crossed = crossedBy(by.writer, proposed, state);
    flags.push({
      kind: "proposal",
      page,
      proposed: await present(view, id, proposed),
      objection,
      by,
      crossed,
    });
  }
  if (!page || !state) return flags;
  if (state.deleted) return state.deleted.unseen ? [...flags, { kind: "edited-after-delete", page }] : flags;
  for (const conflict of page.conflicts) flags.push({ kind: "conflict", page, conflict });
  for (const { key, lost = [] } of [{ ...state.path, key: undefined }, ...state.fields]) {
    for (const { value, by } of lost) flags.push({ kind: "clobber", page, key, lost: value, by });
  }
  return flags;
}

function crossedBy(writer: WriterId, proposed: PageState, state: PageState | undefined): Crossed {
  if (!state) return { fields: [], deletion: false };
  const own = <Value>(register: Register<Value>, counted: Register<Value>) => {
    const { lost = [] } = register;
    const isKnown = lost.every(({ value }) => counted.lost?.some((known) => known.value === value));
    return isKnown ? undefined : [...lost, register].findLast(({ by }) => by?.writer === writer);
  };
  return {
    fields: proposed.fields.flatMap((field) => {
      const written = own(field, fieldOf(state.fields, field.key));
      return written ? { key: field.key, source: written.value } : [];
    }),
    path: own(proposed.path, state.path)?.value,
    deletion: proposed.deleted?.unseen ?? false,
  };
}
