/** The `index.md` and `log.md` of a bundle whose authors wrote none. */
import { titleOf } from "../okf/facts.ts";
import { encodePath, escapeText } from "../okf/link-text.ts";
import { fileNameOf, folderOf, withoutMarkdownExtension } from "../okf/paths.ts";
import { fieldText } from "../okf/values.ts";
import type { Replica } from "../replica.ts";
import type { Page } from "../vault/page.ts";
import type { PageEvent } from "../view/history.ts";
import type { Contents } from "./layout.ts";
import { sealed } from "./seal.ts";

/** The log is rewritten whenever it grows, so it must not grow with the vault. */
const LOG_ENTRIES = 500;
const COMPACTED =
  "**Generation**: This log begins at a compaction, which made every page again, deleted ones too.";
const LAST_DATE = Date.UTC(9999, 11, 31);

/** What an index says of a page, as Markdown. */
export type Caption = readonly [title: string, description: string];

export const captionOf = (page: Page): Caption => [
  escapeText(page.attachment ? fileNameOf(page.path) : titleOf(page)),
  escapeText(fieldText(page, "description") ?? "").trim(),
];

const link = (text: string, path: string) => `[${escapeText(text)}](${encodePath(path)})`;

export function indexText(folder: Contents, captions: (id: Page["id"]) => Caption | undefined): string {
  // A folder can be spelled in several cases, which are several folders on some file systems.
  const relative = (path: string) => (folderOf(path) === folder.path ? fileNameOf(path) : `/${path}`);
  const files = folder.files.map(({ id, path }) => {
    const [title, description] = captions(id) ?? [escapeText(fileNameOf(path)), ""];
    return `* [${title}](${encodePath(relative(path))})${description && ` - ${description}`}\n`;
  });
  const folders = folder.folders.map((path) => `* ${link(fileNameOf(path), `${relative(path)}/`)}\n`);
  const front = folder.path === "" ? '---\nokf_version: "0.2"\n---\n\n' : "";
  return sealed(`${front}# Contents\n\n${files.join("")}${folders.join("")}`);
}

function narrate({ kind, path = "", from = "" }: PageEvent): string | undefined {
  const page = link(withoutMarkdownExtension(fileNameOf(path)), `/${path}`);
  switch (kind) {
    case "create":
      return `**Creation**: Created ${page}.`;
    case "path":
      return `**Move**: Moved ${escapeText(from)} to ${page}.`;
    case "delete":
      return `**Deletion**: Deleted ${escapeText(path)}.`;
    case "undelete":
      return `**Restoration**: Restored ${page}.`;
    case "resolve":
      return `**Resolution**: Resolved a conflict in ${page}.`;
    default:
      return undefined;
  }
}

export async function logText({ pages, governance }: Replica): Promise<string> {
  const events = await pages.recent({ milestones: true, limit: LOG_ENTRIES });
  const collided = (await pages.flags()).flatMap(({ kind, page }) => (kind === "collision" ? [page] : []));
  const losers = new Map(collided.map((page) => [page.id, page]));
  const lines = ["# Update Log"];
  let heading = "";
  for (const event of events) {
    const entry = narrate(event);
    if (!entry) continue;
    const date = new Date(Math.min(event.by.at, LAST_DATE)).toISOString().slice(0, 10);
    if (date !== heading) lines.push("", `## ${(heading = date)}`);
    const loser = losers.get(event.page);
    const copy =
      loser && loser.claim === event.path ? link(fileNameOf(loser.path), `/${loser.path}`) : undefined;
    lines.push(`* ${entry}${copy ? ` Another page holds that path, so it is at ${copy}.` : ""}`);
  }
  if (events.length === LOG_ENTRIES) lines.push("* **Earlier**: See `okfhub log`.");
  else if (heading && governance.predecessor) lines.push(`* ${COMPACTED}`);
  return sealed(`${lines.join("\n")}\n`);
}
