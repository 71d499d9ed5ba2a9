import type { standingOf } from "../governance/governance.ts";
import type { OpKey, RevisionId, WriterId } from "../ids.ts";
import type { Frame } from "../okf/content.ts";
import type { Authorship } from "./page.ts";

export interface Written<Value> {
  readonly value: Value;
  /** Absent for what the page was created with. */
  readonly by?: Authorship;
}

/** The last value in log order wins. */
export interface Register<Value> extends Written<Value> {
  /** Values that were replaced by somebody who had not seen them, until somebody cites them. */
  readonly lost?: readonly Written<Value>[];
}

/** An entry of a set stays while any op that added it is uncited. Null stands for the page's creation. */
export interface Member {
  readonly entry: string;
  readonly tokens: readonly (OpKey | null)[];
}

/** The register holds the field's YAML source, or null once it is removed. */
export interface FieldState extends Register<string | null> {
  readonly key: string;
  readonly rank: number;
  /** For a set's key: what the source lists. */
  readonly entries?: readonly string[];
  /** For a set's key: what the set holds. Absent while that is still `entries`, as created. */
  readonly members?: readonly Member[];
}

/** All that the rules remember of one page. Its size does not grow with its history. */
export interface PageState {
  readonly attachment?: true;
  /** Its distinct creates: more than one where devices brought different files under one id. */
  readonly creates: readonly OpKey[];
  readonly path: Register<string>;
  /** When it began to claim its path. The earliest claim holds a path. */
  readonly since: OpKey;
  readonly frame?: Frame;
  /** By rank, then by key. */
  readonly fields: readonly FieldState[];
  /** Sorted. */
  readonly tips: readonly RevisionId[];
  readonly signed?: readonly { entry: string; writer: WriterId; tips: readonly RevisionId[] }[];
  /** `unseen`: it has changes that nobody who deleted it had seen. */
  readonly deleted?: { readonly by: Authorship; readonly unseen: boolean };
  readonly changed: Authorship;
}

/** Why an op that is sound in itself does not count. */
export type Objection = Exclude<ReturnType<typeof standingOf>["verdict"], "accepted"> | "namespace";

/** The page as it would be if one writer's ops that do not count did. */
export interface Proposal {
  readonly objection: Objection;
  readonly last: Authorship;
  readonly state: PageState;
}

export interface PageRow {
  /** Absent while the page is only proposed. */
  readonly state?: PageState;
  readonly proposals?: readonly Proposal[];
  /** A page that was proposed and turned down. Edits that crossed with that answer are proposed on top of it. */
  readonly dismissed?: PageState;
}

/** A writer goes on seeing its own changes while they wait for review, or for its admission. */
export function ownProposal(row: PageRow | undefined, writer: WriterId): Proposal | undefined {
  return row?.proposals?.find(
    ({ last, objection }) => last.writer === writer && (objection === "review" || objection === "held"),
  );
}

export const stateFor = (row: PageRow | undefined, writer: WriterId): PageState | undefined =>
  ownProposal(row, writer)?.state ?? row?.state;
