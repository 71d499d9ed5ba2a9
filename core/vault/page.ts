import type { BlobId, OpKey, PageId, RevisionId, Version, WriterId } from "../ids.ts";
import type { Content } from "../okf/content.ts";

export interface Attachment {
  readonly blob: BlobId;
  /** The file's own length and `blob` hash, which differ from the blob's in an encrypted vault. */
  readonly size: number;
  readonly digest: string;
}

/** Who did something, and when by their clock. */
export interface Authorship {
  readonly op: OpKey;
  readonly writer: WriterId;
  readonly at: number;
}

/** What an author was shown. A change is made relative to it, so that it merges and never overwrites. */
export interface Shown extends Omit<Content, "body"> {
  readonly id: PageId;
  readonly version: Version;
  /** The tips that the body was merged from. */
  readonly tips: readonly RevisionId[];
}

/** A tip left out of its page's text because it overlaps it. */
export interface Conflict {
  readonly tip: RevisionId;
  readonly body: string;
  readonly attachment?: Attachment;
  readonly by: Authorship;
}

export interface Page extends Shown, Content {
  /** Where the page is found: its claim, or a conflicted copy's name while another page holds that. */
  readonly path: string;
  /** The path that the page asks for. */
  readonly claim: string;
  /** An attachment has no fields and an empty body. */
  readonly attachment?: Attachment;
  readonly conflicts: readonly Conflict[];
  /** The entries of `verified` that were signed for exactly the present tips, and by whom. */
  readonly signed: readonly { readonly entry: string; readonly writer: WriterId }[];
  readonly changed: Authorship;
  readonly deleted?: Authorship;
  /** This replica's own changes are in it, and still wait for review or for its admission. */
  readonly pending: boolean;
}

/** A live page's line in the list of files. */
export interface Listed {
  readonly id: PageId;
  readonly path: string;
  readonly attachment: boolean;
}
