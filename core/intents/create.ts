import { OkfError } from "../errors.ts";
import type { PageId } from "../ids.ts";
import type { Content } from "../okf/content.ts";
import { typeOf } from "../okf/facts.ts";
import { DEFAULT_TYPE, newContent, type NewPage } from "../okf/fields.ts";
import { parseFile } from "../okf/file.ts";
import { isMarkdown, joinPath, tidyPath } from "../okf/paths.ts";
import type { ChangeOptions, Replica } from "../replica.ts";

const MAX_NAME_LENGTH = 60;

/** A name that every file system and every link takes as it is. */
function fileNameFor(title: string): string {
  const words = title
    .normalize("NFC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  const name = Array.from(words.join("-")).slice(0, MAX_NAME_LENGTH).join("").replace(/-$/, "");
  return `${name === "index" || name === "log" ? `${name}-page` : name}.md`;
}

export interface PageToCreate extends Partial<NewPage> {
  /** With or without `.md`. Without a path, the page is named after its title, in `folder`. */
  readonly path?: string;
  readonly folder?: string;
}

interface CreateOptions extends ChangeOptions {
  /** Has the last word on the content, and may refuse it. */
  readonly finish?: (content: Content) => Content;
}

/** The page always has a type: the one given, else its body's own, else `DEFAULT_TYPE`. Throws `exists`. */
export async function createPage(
  replica: Replica,
  page: PageToCreate,
  { note, finish = (content) => content }: CreateOptions = {},
): Promise<{ id: PageId; path: string }> {
  const named = page.path ?? (page.title && joinPath(tidyPath(page.folder ?? ""), fileNameFor(page.title)));
  if (!named) throw new OkfError("invalid", "A page needs a path or a title. Give one.");
  const path = isMarkdown(named) ? tidyPath(named) : `${tidyPath(named)}.md`;
  const type = page.type ?? typeOf(parseFile(page.body ?? "").content) ?? DEFAULT_TYPE;
  const content = finish(newContent({ ...page, type }));
  return { id: await replica.change((draft) => draft.create({ path, content }), { note }), path };
}
