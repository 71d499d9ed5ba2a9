/** The lines around the fields, exactly as typed. */
export type Frame = readonly [
  /** A byte order mark, if any, and the opening `---` with its line end. */
  open: string,
  /** Any comments and blank lines after the last field, then the closing `---` with its line end. */
  close: string,
];

export interface Field {
  /** In NFC. `WHOLE_BLOCK` where the frontmatter cannot be cut into keys (anchors, flow style). */
  readonly key: string;
  /** The key's lines as typed, with the comments and blank lines above them, ending in a line end. */
  readonly source: string;
  /** For the `SET_KEYS` alone: what `source` lists, each in a canonical form. */
  readonly entries?: readonly string[];
}

/** What a Markdown file says, cut into the parts that merge separately. Joined, they are the file. */
export interface Content {
  readonly frame?: Frame;
  readonly fields: readonly Field[];
  readonly body: string;
}

export const WHOLE_BLOCK = "";

/** Keys whose entries merge one by one, so that two people's additions both stay. */
export const SET_KEYS: readonly string[] = ["tags", "verified", "sources"];
