/** One page's links and backlinks, from the few pages that share a name with them. Every page view asks for these. */
import type { PageId } from "../ids.ts";
import { Directory, type Named, nameKey, pathFrom, type Resolution, resolveLink } from "../okf/directory.ts";
import type { Reference } from "../okf/references.ts";
import { folderOf } from "../okf/paths.ts";
import type { Reading, Slot } from "./reading.ts";
import { namedBy } from "./summary.ts";
import { facetPrefix, idTerm, linksNaming, namesOf, nameTerm, readLinkTerm } from "./terms.ts";

async function slotsOf(reading: Reading, terms: Iterable<string>, exact = true): Promise<Slot[]> {
  const slots = new Set<Slot>();
  await Promise.all(
    Array.from(terms, (term) => reading.postings(term, exact, () => (slot) => slots.add(slot))),
  );
  return [...slots];
}

/** Enough of a directory to resolve any link that ends in one of `names`. */
async function directoryOf(reading: Reading, names: readonly string[]): Promise<Directory> {
  const slots = await slotsOf(reading, new Set(names.map(nameTerm)));
  return new Directory((await reading.summaries(slots)).map(namedBy));
}

export async function resolveAll(
  reading: Reading,
  from: string,
  references: readonly Reference[],
): Promise<Resolution[]> {
  const names = references.map(({ target }) => (target ? (pathFrom(folderOf(from), target) ?? "") : from));
  const directory = await directoryOf(reading, names);
  const within = (hasFolder: (folder: string) => boolean) =>
    references.map((reference) =>
      resolveLink({ find: directory.find.bind(directory), hasFolder }, from, reference),
    );
  // A first pass learns which folders matter.
  const folders = new Map<string, boolean>();
  within((folder) => !folders.set(folder, folder === ""));
  for (const [folder, isRoot] of folders) {
    if (!isRoot)
      folders.set(folder, (await slotsOf(reading, [facetPrefix("folder", folder, true)], false)).length > 0);
  }
  return within((folder) => folders.get(folder) ?? false);
}

/** The slots of the other pages that link to a page, in order, and a directory in which those links resolve. */
export async function referrersOf(
  reading: Reading,
  id: PageId,
): Promise<{ slots: Slot[]; names: Directory }> {
  const own = await slotsOf(reading, [idTerm(id)]);
  const called = (await reading.summaries(own)).flatMap((summary) => namesOf(summary));
  const names = await directoryOf(reading, called);
  const leadsHere = (from: string, link: Reference) => {
    const to = resolveLink(names, from, link);
    return to.kind === "page" && to.page.id === id;
  };
  const found = new Set<Slot>();
  /** Links that may lead elsewhere from another folder. */
  const doubtful: { slot: Slot; link: Reference }[] = [];
  for (const prefix of new Set(called.map(linksNaming))) {
    await reading.postings(prefix, false, (term) => {
      const link = readLinkTerm(term);
      if (!link) return undefined;
      const bare =
        link.form === "wiki" &&
        !link.target.includes("/") &&
        names.find("name", nameKey(link.target)).length < 2;
      if (bare || link.target.startsWith("/"))
        return leadsHere("", link) ? (slot) => found.add(slot) : undefined;
      return (slot) => doubtful.push({ slot, link });
    });
  }
  const open = doubtful.filter(({ slot }) => !found.has(slot));
  const sources: Named[] = await reading.summaries(open.map(({ slot }) => slot));
  for (const [index, { slot, link }] of open.entries())
    if (leadsHere(sources[index]?.path ?? "", link)) found.add(slot);
  return {
    slots: [...found].filter((slot) => !own.includes(slot)).sort((left, right) => left - right),
    names,
  };
}
