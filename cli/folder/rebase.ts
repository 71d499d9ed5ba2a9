import { join } from "node:path";
import { asCompacted } from "../../core/generations/carry.ts";
import type { Replica } from "../../core/replica.ts";
import { versionOf } from "../../core/vault/version.ts";
import type { Home } from "../replica/home.ts";
import { LmdbStore } from "../store/lmdb.ts";
import { type Base, readBases, writeBases } from "./bases.ts";
import { Manifest } from "./manifest.ts";

/**
 * A folder's files descend from revisions that a compaction has shed. This makes them descend from the successor's:
 * from its first where the text is the same, and otherwise from none, so that an edit conflicts and reverts nobody.
 * The caller holds the folder's lock. Doing it twice changes nothing.
 */
export async function rebaseFolder(home: Home, old: Replica, next: Replica): Promise<void> {
  const store = new LmdbStore(join(home.state, "manifest"));
  try {
    const manifest = await Manifest.load(store);
    for (const { page: id, path, copy } of manifest.entries.values()) {
      if (!id) continue;
      const compacted = await asCompacted(next, id);
      const translate = async (base: Base): Promise<Base> => {
        if (compacted?.tips.join() === base.tips.join()) return base;
        const text =
          (await old.pages.tipsOf(id, base.version)) &&
          (await old.pages.text(id, base.tips).catch(() => undefined));
        const tips = compacted && text === compacted.body ? compacted.tips : [];
        return { ...base, tips, version: versionOf(tips, base.claim, base) };
      };
      const subject = { page: id, path, copy };
      const bases = await readBases(manifest, subject);
      // Files, and editors' buffers, go on carrying the old `_rev`s.
      const byRev = new Map([
        ...bases.shown.slice(-1).map((base) => [base.version, base] as const),
        ...bases.edits,
      ]);
      const edits = await Promise.all(
        [...byRev].map(async ([rev, base]) => [rev, await translate(base)] as const),
      );
      const shown = await Promise.all(bases.shown.slice(-1).map(translate));
      writeBases(manifest, subject, { ...bases, shown, past: 0, edits });
    }
    manifest.backlog.cursor = undefined;
    await manifest.save();
  } finally {
    await store.close();
  }
}
