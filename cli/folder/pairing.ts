/** Pairs each touched file with the entry of the manifest that it came from. */
import type { PageId } from "../../core/ids.ts";
import { fileNameOf, foldPath, isMarkdown, withoutConflictSuffix } from "../../core/okf/paths.ts";
import type { Entry, Manifest } from "./manifest.ts";
import { inodeOf } from "./signature.ts";
import type { Found } from "./walk.ts";

/** A file whose bytes are not those that the manifest has under its name. */
export interface Sighting extends Found {
  readonly path: string;
  /** Absent where there is nothing to compare it with. */
  readonly digest?: string;
  /** Its `_id`. */
  readonly id?: PageId;
}

export interface Pairing {
  readonly origins: ReadonlyMap<Sighting, Entry>;
  /** For a page's file: the conflict's copy that was moved over it. */
  readonly chosen: ReadonlyMap<Sighting, Entry>;
  /** The entries whose file is nowhere. */
  readonly missing: readonly Entry[];
  /** Those whose file another was moved over. */
  readonly overwritten: readonly Entry[];
}

/** The surest evidence goes first: a stamp, then the same bytes, the same name, and the same inode. */
export function pair(
  manifest: Manifest,
  sightings: readonly Sighting[],
  vanished: readonly Entry[],
): Pairing {
  const [origins, chosen] = [new Map<Sighting, Entry>(), new Map<Sighting, Entry>()];
  const own = ({ name }: Sighting) => manifest.entries.get(name);
  const replaced = sightings.flatMap((file) => own(file) ?? []);
  const free = new Set([...vanished, ...replaced].filter(({ page }) => page));
  const round = (candidates: (file: Sighting) => Iterable<Entry | undefined>) => {
    for (const file of free.size > 0 ? sightings : []) {
      for (const entry of origins.has(file) ? [] : candidates(file)) {
        if (!entry || !free.has(entry) || !mayBecome(entry, file, own(file))) continue;
        const page = own(file);
        const choosing = entry.copy && page && page !== entry;
        if (choosing) chosen.set(file, entry);
        origins.set(file, choosing ? page : entry);
        free.delete(entry);
        if (choosing) free.delete(page);
        break;
      }
    }
  };
  const among = (key: (entry: Entry) => string) => {
    const groups = new Map<string, Entry[]>();
    for (const entry of vanished) {
      const group = groups.get(key(entry)) ?? [];
      if (group.push(entry) === 1) groups.set(key(entry), group);
    }
    return (wanted: string) => groups.get(wanted) ?? [];
  };
  const byInode = among(({ inode }) => inode);
  const byBytes = among(({ digest }) => digest);
  const byBytesAndName = among(({ digest, name }) => digest + fileNameOf(name));
  const byFoldedPath = among(({ path }) => foldPath(path));

  round((file) => (file.id && own(file)?.page === file.id ? [own(file)] : []));
  round((file) => (file.id ? [manifest.fileOf(file.id)] : []));
  round((file) => byInode(inodeOf(file.stats)).filter(({ digest, copy }) => copy ?? digest === file.digest));
  round((file) => byBytesAndName(`${file.digest}${fileNameOf(file.name)}`));
  round((file) => (file.stats.size > 0 ? byBytes(file.digest ?? "") : []));
  round((file) => [own(file)]);
  round((file) => (file.stats.birthtimeMs > 0 ? byInode(inodeOf(file.stats)) : []));
  round((file) => byFoldedPath(foldPath(file.path)));
  const left = (entries: readonly Entry[]) => entries.filter((entry) => free.has(entry));
  return { origins, chosen, missing: left(vanished), overwritten: left(replaced) };
}

/** A conflict's copy that is given a name of its own is a page of its own. */
function mayBecome(entry: Entry, file: Sighting, occupant: Entry | undefined): boolean {
  if (isMarkdown(entry.path) !== isMarkdown(file.path)) return false;
  if (!entry.copy) return true;
  return occupant ? occupant.page === entry.page : withoutConflictSuffix(file.path) !== file.path;
}
