/** A move, and the rewriting of every link that it would break, as one record. */
import type { Draft } from "../change/draft.ts";
import { OkfError } from "../errors.ts";
import { standingOf } from "../governance/governance.ts";
import type { PageId } from "../ids.ts";
import type { Named } from "../okf/directory.ts";
import {
  byPath,
  fileNameOf,
  folderOf,
  foldPath,
  isInside,
  isMarkdown,
  joinPath,
  tidyPath,
} from "../okf/paths.ts";
import { type Move, Relinker } from "../okf/relink.ts";
import type { Replica } from "../replica.ts";
import { Catalog } from "../search/catalog.ts";
import { type Atlas, pagesLinking } from "../search/relations.ts";
import { linksNaming, namesOf } from "../search/terms.ts";
import { isWithin } from "../vault/verdict.ts";

export interface Moved {
  readonly moved: readonly (Move & { readonly id: PageId })[];
  /** The pages whose links were rewritten, by their paths after the move. */
  readonly relinked: readonly { readonly id: PageId; readonly path: string; readonly links: number }[];
  /** Pages whose links still name the old place, because this writer may not change them. */
  readonly skipped: readonly string[];
}

interface MoveOptions {
  /** False leaves every link as it is. */
  readonly links?: boolean;
  readonly note?: string;
}

/** `to` is a path, to which a page's `.md` is added if need be, or a folder with a slash after it. */
export async function movePage(
  replica: Replica,
  id: PageId,
  to: string,
  options: MoveOptions = {},
): Promise<Moved> {
  const page = await replica.pages.get(id);
  if (!page || page.deleted)
    throw new OkfError("not-found", "That page is not here any more. Look in the trash.");
  const typed = to.endsWith("/") ? joinPath(tidyPath(to), fileNameOf(page.claim)) : tidyPath(to);
  const path = isMarkdown(page.path) && !isMarkdown(typed) ? `${typed}.md` : typed;
  return move(replica, { from: page.path, to: path }, options, (atlas) => {
    if (atlas.names.hasFolder(foldPath(path))) {
      throw new OkfError(
        "exists",
        `${JSON.stringify(path)} is a folder. End it with a slash to move into it.`,
      );
    }
    return atlas.names.find("path", foldPath(page.path)).filter((named) => named.id === id);
  });
}

/** `to` is the folder's path afterwards. It may exist already, so long as no file would be replaced. */
export async function moveFolder(
  replica: Replica,
  from: string,
  to: string,
  options: MoveOptions = {},
): Promise<Moved> {
  const [source, target] = [tidyPath(from), tidyPath(to)];
  if (isInside(target, source))
    throw new OkfError("invalid", "A folder cannot move into itself. Choose another place.");
  return move(replica, { from: source, to: target }, options, ({ names }) =>
    [...names.pages].filter(({ path }) => isInside(path, source)),
  );
}

async function move(
  replica: Replica,
  move: Move,
  options: MoveOptions,
  select: (atlas: Atlas) => Named[],
): Promise<Moved> {
  const catalog = Catalog.of(replica);
  await catalog.update();
  return catalog.withAtlas(async (atlas) => {
    const pages = select(atlas);
    if (pages.length === 0)
      throw new OkfError("not-found", `Nothing is at ${JSON.stringify(move.from)}. List the pages.`);
    const relinker = new Relinker(atlas.names, move, pages);
    const moved = pages.map(({ id, path }) => ({ id, from: path, to: relinker.pathAfter(path) }));
    // Moving up a level, a file may take the path that a shorter one has yet to leave.
    moved.sort((left, right) => left.from.length - right.from.length || (left.from < right.from ? -1 : 1));
    for (const { to } of moved) assertNoFileAbove(atlas, to, pages);
    const affected = options.links === false ? [] : await affectedBy(atlas, pages, relinker);
    const mayWrite = permission(replica);
    const intent = async (draft: Draft): Promise<Moved> => {
      const [relinked, skipped] = [[] as Moved["relinked"][number][], [] as string[]];
      for (const { id, to } of moved) await draft.move(id, to);
      for (const { id, path } of affected) {
        const page = await draft.get(id);
        if (!page || page.deleted) continue;
        const { content, links } = relinker.relink(page, path);
        if (links === 0) continue;
        if (mayWrite(page.claim)) {
          await draft.save(page, content);
          relinked.push({ id, path: page.path, links });
        } else skipped.push(page.path);
      }
      return { moved, relinked, skipped };
    };
    return replica.change(intent, { note: options.note });
  });
}

function assertNoFileAbove({ names }: Atlas, path: string, leaving: readonly Named[]): void {
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
    if (names.find("path", foldPath(folder)).some((page) => !leaving.includes(page))) {
      throw new OkfError(
        "exists",
        `${JSON.stringify(folder)} is a file, so nothing can go inside it. Choose another place.`,
      );
    }
  }
}

/** The moving pages, and all that link to a name which the move takes away or brings. */
async function affectedBy(atlas: Atlas, pages: readonly Named[], relinker: Relinker): Promise<Named[]> {
  const prefixes = new Set<string>();
  for (const page of pages) {
    const paths = [page.path, relinker.pathAfter(page.path)];
    for (let folder = folderOf(page.path); relinker.pathAfter(folder) !== folder; folder = folderOf(folder)) {
      paths.push(folder, joinPath(folder, "index.md"));
    }
    for (const name of paths.flatMap((path) => namesOf({ ...page, path }))) prefixes.add(linksNaming(name));
  }
  const affected = [...pages, ...(await pagesLinking(atlas, prefixes))];
  return [...new Map(affected.map((page) => [page.id, page])).values()].sort(byPath);
}

function permission({ governance, writer, log, ports }: Replica): (path: string) => boolean {
  const { namespaces } = standingOf(governance, writer, log.heads.get(writer)?.seq ?? 0);
  return (path) => !namespaces || isWithin(path, namespaces, ports.cipher);
}
