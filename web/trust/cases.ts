/** Each kind of flag as the inbox puts it: what happened, two texts to compare, and what can be done. */
import type { WriterId } from "../../core/ids.ts";
import type { Flag } from "../../core/view/flags.ts";
import { comparedText } from "../../core/view/page-diff.ts";
import type { Page } from "../../core/vault/page.ts";
import type { Objection } from "../../core/vault/state.ts";
import type { Vault } from "../../worker/client.ts";

export interface Choice {
  readonly title: string;
  readonly run: () => unknown;
}

export interface Side {
  readonly title: string;
  readonly text: string;
  readonly choice?: Choice;
}

export interface Case {
  readonly key: string;
  readonly label: string;
  readonly page: Page;
  readonly story: string;
  readonly at: number;
  readonly sides: readonly [Side, Side];
  /** The first is the usual one. */
  readonly choices: readonly Choice[];
}

export interface Desk {
  readonly edit: Vault["edit"];
  nameOf(writer: WriterId): string;
  isOwn(writer: WriterId): boolean;
  askForPath(page: Page): unknown;
}

type FlagOf<Kind extends Flag["kind"]> = Extract<Flag, { kind: Kind }>;

const keep = (run: () => unknown): Choice => ({ title: "Keep this", run });

function conflict({ page, conflict: { tip, by, ...left } }: FlagOf<"conflict">, desk: Desk): Case {
  const resolve = (kept: "page" | "tip" | "both") => () => desk.edit.resolve(page.id, tip, kept);
  const name = desk.nameOf(by.writer);
  const textOf = ({ body, attachment }: typeof left) =>
    comparedText({ ...page, frame: undefined, fields: [], body, attachment });
  return {
    key: `conflict ${page.id} ${tip}`,
    label: "Conflict",
    page,
    story: `${name} changed what somebody else was changing too. Both versions are kept until you choose.`,
    at: by.at,
    sides: [
      { title: "On the page", text: textOf(page), choice: keep(resolve("page")) },
      { title: `By ${name}`, text: textOf(left), choice: keep(resolve("tip")) },
    ],
    choices: page.attachment ? [] : [{ title: "Keep both", run: resolve("both") }],
  };
}

function collision({ page, holder }: FlagOf<"collision">, desk: Desk): Case {
  const sideOf = (own: Page, other: Page): Side => ({
    title: `By ${desk.nameOf(own.changed.writer)}`,
    text: comparedText(own),
    choice: keep(() => desk.edit.delete(other)),
  });
  const combine = { title: "Combine them", run: () => desk.edit.combine(holder.id, page.id) };
  const rename = { title: "Rename the second", run: () => desk.askForPath(page) };
  return {
    key: `collision ${page.id}`,
    label: "Same name",
    page: holder,
    story: "Two pages were given this name at once. If you keep one, the other goes to the trash.",
    at: page.changed.at,
    sides: [sideOf(holder, page), sideOf(page, holder)],
    choices: (page.attachment ?? holder.attachment) ? [rename] : [combine, rename],
  };
}

function clobber({ page, key, lost, by }: FlagOf<"clobber">, desk: Desk): Case {
  const settle = (kept: "current" | { lost: string | null }) =>
    keep(() => desk.edit.settleClobber(page.id, key, kept));
  const current = key === undefined ? page.claim : page.fields.find((field) => field.key === key)?.source;
  const what = key === undefined ? "The page's path" : key ? `The property “${key}”` : "The frontmatter";
  return {
    key: `clobber ${page.id} ${JSON.stringify([key, lost])}`,
    label: "Replaced value",
    page,
    story: `${what} was replaced by somebody who had not seen its other value.`,
    at: (by ?? page.changed).at,
    sides: [
      { title: "On the page", text: current ?? "(removed)", choice: settle("current") },
      {
        title: by ? `By ${desk.nameOf(by.writer)}` : "At first",
        text: lost ?? "(removed)",
        choice: settle({ lost }),
      },
    ],
    choices: [],
  };
}

function editedAfterDelete({ page }: FlagOf<"edited-after-delete">, desk: Desk): Case {
  const { deleted = page.changed } = page;
  return {
    key: `deleted ${page.id}`,
    label: "Edited after deletion",
    page,
    story: `${desk.nameOf(deleted.writer)} deleted this page without having seen its latest edit.`,
    at: deleted.at,
    sides: [
      { title: "Deleted", text: "" },
      { title: "With the edit", text: comparedText(page) },
    ],
    choices: [
      { title: "Restore the page", run: () => desk.edit.undelete(page.id) },
      { title: "Leave it deleted", run: () => desk.edit.delete(page) },
    ],
  };
}

const OBJECTIONS: Record<Objection, string> = {
  review: "is under review",
  held: "has not been admitted",
  "hold-overflow": "has not been admitted",
  namespace: "may not write in this folder",
  reader: "may only read",
  revoked: "has been removed",
  sealed: "wrote after the vault was compacted",
};

function proposal({ page, proposed, objection, by }: FlagOf<"proposal">, desk: Desk): Case {
  const moved = page && page.claim !== proposed.claim;
  const change = proposed.deleted
    ? "to delete this page"
    : !page
      ? "a new page"
      : moved
        ? `a move to ${proposed.claim}`
        : "a change";
  const dismiss = () => desk.edit.dismiss(proposed.id, by);
  const awaitsOthers = desk.isOwn(by.writer) && (objection === "review" || objection === "held");
  const review = [
    { title: "Accept", run: () => desk.edit.accept(proposed.id, by) },
    { title: "Decline", run: dismiss },
  ];
  return {
    key: `proposal ${proposed.id} ${by.writer}`,
    label: "Proposal",
    page: page ?? proposed,
    story: `${desk.nameOf(by.writer)}, who ${OBJECTIONS[objection]}, proposes ${change}.`,
    at: by.at,
    sides: [
      { title: "On the page", text: page?.deleted ? "" : comparedText(page) },
      { title: "Proposed", text: proposed.deleted ? "" : comparedText(proposed) },
    ],
    choices: awaitsOthers ? [{ title: "Withdraw", run: dismiss }] : review,
  };
}

export function caseOf(flag: Flag, desk: Desk): Case {
  switch (flag.kind) {
    case "conflict":
      return conflict(flag, desk);
    case "collision":
      return collision(flag, desk);
    case "clobber":
      return clobber(flag, desk);
    case "edited-after-delete":
      return editedAfterDelete(flag, desk);
    case "proposal":
      return proposal(flag, desk);
  }
}
