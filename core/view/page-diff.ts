import { emitFile } from "../okf/file.ts";
import { unifiedDiff } from "../text/words.ts";
import type { Page } from "../vault/page.ts";

/** What a diff compares: a page's file, or a line about an attachment. */
export function comparedText(page: Page | undefined): string {
  if (!page?.attachment) return page ? emitFile(page) : "";
  return `A file of ${page.attachment.size} bytes, ${page.attachment.digest.slice(0, 12)}\n`;
}

/** A unified diff with its header. A deleted page counts as absent. Empty if nothing differs, not even the path. */
export function pageDiff(before: Page | undefined, after: Page | undefined): string {
  const [was, is] = [before, after].map((page) => (page?.deleted ? undefined : page));
  const hunks = unifiedDiff(comparedText(was), comparedText(is));
  if (hunks === "" && was?.claim === is?.claim) return "";
  return `--- ${was?.claim ?? "/dev/null"}\n+++ ${is?.claim ?? "/dev/null"}\n${hunks}`;
}
