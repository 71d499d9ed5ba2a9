/** Writes links that any Markdown reader follows. */
import { anchorOf } from "./titles.ts";
import { folderOf } from "./paths.ts";

const percent = (character: string) =>
  /[()']/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character);

/** Escapes only what would end a destination or change its meaning, so that other scripts stay legible. */
export const encodePath = (path: string): string => path.replace(/[\s\p{Cc}%#?()<>[\]\\"'`|&:]/gu, percent);

/** How `path` is spelled from the page at `from`. */
export function relativePath(from: string, path: string): string {
  const [here, there] = [folderOf(from).split("/").filter(Boolean), path.split("/")];
  let shared = 0;
  while (shared < there.length - 1 && here[shared] === there[shared]) shared++;
  return "../".repeat(here.length - shared) + there.slice(shared).join("/");
}

/** Any text as Markdown that shows exactly that text, on one line. */
export const escapeText = (text: string): string =>
  text.replace(/\s+/g, " ").replace(/[\\[\]<>`*_&|~$]/g, "\\$&");

export interface LinkTo {
  readonly path: string;
  readonly text: string;
  /** Makes the link relative to the page at this path. Without it, the link starts at the vault's root. */
  readonly from?: string;
  readonly heading?: string;
  readonly embed?: boolean;
}

export function markdownLink({ path, text, from, heading, embed }: LinkTo): string {
  const target = encodePath(from === undefined ? `/${path}` : relativePath(from, path));
  return `${embed ? "!" : ""}[${escapeText(text)}](${target}${heading ? `#${anchorOf(heading)}` : ""})`;
}
