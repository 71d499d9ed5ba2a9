/** A file on its way into a vault, by import or from a working folder. */
import { hash } from "../../wasm/hash.ts";
import { type Bytes, concat } from "../bytes.ts";
import type { Draft } from "../change/draft.ts";
import type { PageId } from "../ids.ts";
import type { Content } from "../okf/content.ts";
import { emitFile, parseFile, type Stamp } from "../okf/file.ts";
import { byPath, isMarkdown, withoutConflictSuffix } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import { MAX_TEXT_BYTES } from "../vault/ops.ts";
import type { Attachment, Page } from "../vault/page.ts";
import { copyPath } from "./layout.ts";
import { isGenerated } from "./seal.ts";
import type { Remark, SourceFile } from "./source.ts";

export type Substance =
  | { readonly content: Content; readonly attachment?: undefined }
  | { readonly content?: undefined; readonly attachment: Attachment };

export type Incoming = Substance & {
  /** In NFC. */
  readonly path: string;
  /** Of the bytes, as an attachment's is. */
  readonly digest: string;
  readonly stamp?: Stamp;
  /** It is an `index.md` or `log.md` that we made, and so no page. */
  readonly generated?: boolean;
  /** Why its frontmatter stays text, or why it is no page though it is named as one. */
  readonly fault?: Remark;
  readonly warnings: readonly Remark[];
};

const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Undefined for what is not UTF-8. UTF-16 without a mark passes for UTF-8 but for its NULs. */
export function textIn(bytes: Uint8Array): string | undefined {
  try {
    const text = strict.decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Stores an attachment's bytes, and changes no page. */
export async function readIncoming(replica: Replica, file: SourceFile): Promise<Incoming> {
  const path = file.path.normalize();
  const attached = async (chunks: ReturnType<SourceFile["read"]>, reason?: string): Promise<Incoming> => {
    const attachment = await replica.attach(chunks);
    const fault = reason === undefined ? undefined : { path, message: reason };
    return { path, digest: attachment.digest, attachment, fault, warnings: fault ? [fault] : [] };
  };
  if (!isMarkdown(path)) return attached(file.read());
  if (file.size > MAX_TEXT_BYTES) {
    return attached(
      file.read(),
      `It is over ${MAX_TEXT_BYTES >> 20} MiB, which is too much for a page. Split it to make it one.`,
    );
  }
  const chunks: Bytes[] = [];
  for await (const chunk of file.read()) chunks.push(chunk);
  const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : concat(chunks);
  const text = textIn(bytes);
  if (text === undefined)
    return attached(chunks, "Its encoding is not UTF-8, so it is no page. Save it as UTF-8 to make it one.");

  const { content, stamp, warnings: found } = parseFile(text);
  const warnings = found.map(({ line, message }) => ({ path, line, message }));
  const fault = warnings[found.findIndex(({ kind }) => kind === "frontmatter")];
  return {
    path,
    digest: file.digest?.(bytes) ?? hash("blob", bytes),
    content,
    stamp,
    generated: isGenerated(path, text),
    fault,
    warnings,
  };
}

/** Whether a file says what a page does, apart from its stamp. */
export const says = (file: Substance, page: Content & Pick<Page, "attachment">): boolean =>
  file.attachment
    ? file.attachment.digest === page.attachment?.digest
    : !page.attachment && emitFile(file.content) === emitFile(page);

/** The same on every device that brings this file, so that they make one page of it. */
export const derivedId = ({ path, digest }: Incoming): PageId =>
  hash("derived page", digest, path).slice(0, 32) as PageId;

/** A file that was written for the loser of a collision asks for the contested path again. */
export function claimOf(path: string, id: PageId | undefined): string {
  const original = withoutConflictSuffix(path);
  return id && original !== path && copyPath(original, id) === path ? original : path;
}

/** Where the path is taken, the page becomes a conflicted copy. Without an `id`, one is minted. */
export function createFrom(draft: Draft, file: Incoming, id: PageId | undefined): Promise<PageId> {
  const substance = file.attachment ? { attachment: file.attachment } : { content: file.content };
  return draft.create({ path: claimOf(file.path, id), id, collide: true, ...substance });
}

/** So that of two files that claim one path, the one that held it comes first. */
export function holdersFirst<File extends { readonly path: string }>(files: readonly File[]): File[] {
  const sorted = files.toSorted(byPath);
  const isCopy = ({ path }: File) => withoutConflictSuffix(path) !== path;
  return [...sorted.filter((file) => !isCopy(file)), ...sorted.filter(isCopy)];
}
