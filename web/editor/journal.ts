/**
 * Typing that the replica has not stored yet. The replica answers asynchronously, and a tab that is closing
 * does not wait for it, so each keystroke is first noted in `localStorage`, which is synchronous.
 */
import type { PageId, RevisionId, VaultId } from "../../core/ids.ts";
import type { Patch } from "../../core/text/patch.ts";
import type { Draft } from "../../core/change/draft.ts";

export interface Unsaved {
  readonly page: PageId;
  readonly tips: readonly RevisionId[];
  /**
   * Each applies to the result of the one before. A save that was on its way keeps a patch of its own:
   * made again, it is the same revision, so it does no harm if it had arrived.
   */
  readonly patches: readonly Patch[];
}

export interface Journal {
  /** False if there was no room. */
  keep(unsaved: Unsaved): boolean;
  clear(): void;
  /** Whatever is still kept is from here on for `replayJournals`. */
  release(): void;
}

export interface JournalPlace {
  readonly storage: Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;
  readonly locks: { request(name: string, held: () => Promise<void>): Promise<unknown> };
}

const inBrowser = (): JournalPlace => ({ storage: localStorage, locks: navigator.locks });
const prefixOf = (vault: VaultId) => `okfhub/unsaved/${vault}/`;

/** One editor's journal. It holds a lock, so that no other tab replays what this one is about to save. */
export function openJournal(vault: VaultId, { storage, locks } = inBrowser()): Journal {
  const key = prefixOf(vault) + crypto.randomUUID();
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  void locks.request(key, () => released);
  return {
    keep(unsaved) {
      try {
        storage.setItem(key, JSON.stringify(unsaved));
        return true;
      } catch {
        return false;
      }
    },
    clear: () => storage.removeItem(key),
    release,
  };
}

/** Saves what editors left behind, each journal as soon as its editor is gone. One that fails is kept. */
export async function replayJournals(
  vault: VaultId,
  save: Draft["patchBody"],
  failed: (unsaved: Unsaved, error: unknown, discard: () => void) => void,
  { storage, locks } = inBrowser(),
): Promise<void> {
  const replay = async (key: string) => {
    const kept = storage.getItem(key);
    if (kept === null) return;
    const unsaved = JSON.parse(kept) as Unsaved;
    const discard = () => storage.removeItem(key);
    try {
      let { tips } = unsaved;
      for (const patch of unsaved.patches) tips = await save({ id: unsaved.page, tips }, patch);
      discard();
    } catch (error) {
      failed(unsaved, error, discard);
    }
  };
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  const ours = keys.filter((key) => key.startsWith(prefixOf(vault)));
  await Promise.all(ours.map((key) => locks.request(key, () => replay(key))));
}
