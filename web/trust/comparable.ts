import { emitFile } from "../../core/okf/file.ts";
import type { Page } from "../../core/vault/page.ts";
import { counted } from "../ui/wording.ts";

/** A page as a text to compare with another: its file, or a line that tells one attachment from another. */
export function comparable(page: Pick<Page, "frame" | "fields" | "body" | "attachment"> | undefined): string {
  if (!page?.attachment) return page ? emitFile(page) : "";
  return `A file of ${counted(page.attachment.size, "byte")}, fingerprint ${page.attachment.digest.slice(0, 8)}`;
}
