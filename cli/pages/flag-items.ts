import type { Draft } from "../../core/change/draft.ts";
import { nameOf } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { unifiedDiff } from "../../core/text/words.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Flag } from "../../core/view/flags.ts";
import { comparedText } from "../../core/view/page-diff.ts";
import { hash } from "../../wasm/hash.ts";

export const SIDES = ["current", "other", "both"] as const;
export type Side = (typeof SIDES)[number];

/** Every flag has two sides: what the vault shows, and what it keeps aside. */
export interface FlagItem {
  readonly id: string;
  readonly kind: Flag["kind"];
  /** The page that it is about, and in a collision the other too. */
  readonly pages: readonly [Page, ...Page[]];
  readonly description: string;
  /** From the current side to the other. */
  readonly diff: () => string;
  /** Empty for a proposal, which `review` settles. */
  readonly choices: Partial<Record<Side, (draft: Draft) => Promise<void>>>;
  /** For a conflict: settles it with a text of somebody's own. */
  readonly rewrite?: (draft: Draft, body: string) => Promise<void>;
}

export async function flagItems(replica: Replica): Promise<FlagItem[]> {
  const items = (await replica.pages.flags()).map((flag) => {
    const { mark, ...item } = describe(flag, (writer) => nameOf(replica.governance, writer));
    return { ...item, kind: flag.kind, id: hash("flag", flag.kind, item.pages[0].id, mark).slice(0, 8) };
  });
  return items.sort((left, right) => left.pages[0].path.localeCompare(right.pages[0].path));
}

type Described = Omit<FlagItem, "id" | "kind"> & { readonly mark: string };

function describe(flag: Flag, name: (writer: Page["changed"]["writer"]) => string): Described {
  const between = (current?: Page, other?: Page) => () =>
    unifiedDiff(comparedText(current), comparedText(other));
  switch (flag.kind) {
    case "conflict": {
      const { page, conflict } = flag;
      const keep = (side: Parameters<Draft["resolve"]>[2]) => (draft: Draft) =>
        draft.resolve(page.id, conflict.tip, side);
      return {
        pages: [page],
        mark: conflict.tip,
        description: `${name(conflict.by.writer)}'s edit overlaps another, and is kept aside`,
        diff: between(page, { ...page, ...conflict }),
        choices: { current: keep("page"), other: keep("tip"), both: keep("both") },
        rewrite: page.attachment ? undefined : (draft, body) => keep({ body })(draft),
      };
    }
    case "collision": {
      const { page, holder } = flag;
      return {
        pages: [holder, page],
        mark: page.id,
        description: `another page asks for this path, and is at ${page.path}`,
        diff: between(holder, page),
        choices: {
          current: (draft) => draft.delete(page),
          other: (draft) => draft.delete(holder),
          both: (draft) => draft.combine(holder.id, page.id),
        },
      };
    }
    case "clobber": {
      const { page, key, lost, by } = flag;
      const current = page.fields.find((field) => field.key === key)?.source ?? "";
      const what = key === undefined ? "path" : key ? `value of ${key}` : "frontmatter";
      return {
        pages: [page],
        mark: JSON.stringify([key, lost]),
        description: `${by ? `${name(by.writer)}'s` : "an earlier"} ${what} was replaced by somebody who had not seen it`,
        diff: () =>
          key === undefined
            ? unifiedDiff(`${page.claim}\n`, `${lost ?? ""}\n`)
            : unifiedDiff(current, lost ?? ""),
        choices: {
          current: (draft) => draft.settleClobber(page.id, key, "current"),
          other: (draft) => draft.settleClobber(page.id, key, { lost }),
        },
      };
    }
    case "edited-after-delete": {
      const { page } = flag;
      return {
        pages: [page],
        mark: page.version,
        description: "it was deleted by somebody who had not seen its last edit",
        diff: between(undefined, page),
        choices: { current: (draft) => draft.delete(page), other: (draft) => draft.undelete(page.id) },
      };
    }
    case "proposal":
      return {
        pages: [flag.proposed],
        mark: flag.by.op,
        description: `${name(flag.by.writer)}'s change waits: see \`okfhub review\``,
        diff: between(flag.page, flag.proposed),
        choices: {},
      };
  }
}

export const flagJson = ({ id, kind, pages: [page], description, choices }: FlagItem) => ({
  id,
  kind,
  page: page.id,
  path: page.path,
  description,
  choices: Object.keys(choices),
});
