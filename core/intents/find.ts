import { OkfError } from "../errors.ts";
import { isPageId } from "../ids.ts";
import { type Directory, type Named, nameKey } from "../okf/directory.ts";
import { titleOf } from "../okf/facts.ts";
import { foldPath, tidyPath } from "../okf/paths.ts";
import type { Replica } from "../replica.ts";
import { Catalog } from "../search/catalog.ts";
import type { Page } from "../vault/page.ts";

const MIN_ID_DIGITS = 8;
const MAX_OFFERED = 5;

const listed = (pages: readonly Named[]) =>
  pages
    .slice(0, MAX_OFFERED)
    .map(({ path }) => JSON.stringify(path))
    .join(", ");

function called(names: Directory, text: string): readonly Named[] {
  const folded = foldPath(text);
  const ways = [
    () => (text.includes("/") ? [] : names.find("name", nameKey(text))),
    () => names.find("title", folded),
    () => names.find("alias", folded),
    () =>
      text.length >= MIN_ID_DIGITS && isPageId(text)
        ? [...names.pages].filter(({ id }) => id.startsWith(text))
        : [],
  ];
  return ways.reduce<readonly Named[]>((found, way) => (found.length > 0 ? found : way()), []);
}

/** The live page at a path, with or without its `.md`. */
export const pageAtPath = async ({ pages }: Replica, path: string): Promise<Page | undefined> =>
  (await pages.at(path)) ?? pages.at(`${path}.md`);

/** Of several deleted pages with one name, the last to be deleted. */
export async function findDeleted({ pages }: Replica, typed: string): Promise<Page | undefined> {
  const text = foldPath(tidyPath(typed.trim()));
  const trash = await pages.trash();
  return (
    trash.find(({ path }) => [text, `${text}.md`].includes(foldPath(path))) ??
    trash.find(({ id }) => id === text || (text.length >= MIN_ID_DIGITS && id.startsWith(text))) ??
    trash.find((page) => nameKey(page.path) === text || foldPath(titleOf(page)) === text)
  );
}

/**
 * The page that somebody means by a path, with or without `.md`, an id, a file's name, a title or an alias. It
 * never guesses: it throws `not-found` with the nearest names, or `invalid` with all that fit.
 */
export async function findPage(replica: Replica, typed: string, { deleted = false } = {}): Promise<Page> {
  const text = tidyPath(typed.trim());
  const quoted = JSON.stringify(typed.slice(0, 200));
  const direct =
    (await pageAtPath(replica, text)) ?? (isPageId(text) ? await replica.pages.get(text) : undefined);
  if (direct && (deleted || !direct.deleted)) return direct;

  const catalog = Catalog.of(replica);
  const [first, ...others] = await catalog.withAtlas(({ names }) => called(names, text));
  if (first && others.length > 0) {
    throw new OkfError(
      "invalid",
      `${others.length + 1} pages are called ${quoted}. Give a path: ${listed([first, ...others])}.`,
    );
  }
  const page = first ? await replica.pages.get(first.id) : await findDeleted(replica, typed);
  if (page && (deleted || !page.deleted)) return page;
  if (page)
    throw new OkfError("not-found", `${JSON.stringify(page.path)} is in the trash. Undelete it first.`);

  const near = await catalog.suggest(text, 3);
  const offered = near.length > 0 ? near : await catalog.suggest(nameKey(text), 3);
  const advice =
    offered.length > 0 ? `Did you mean ${listed(offered)}?` : "Search for it, or list the pages.";
  throw new OkfError("not-found", `No page is called ${quoted}. ${advice}`);
}
