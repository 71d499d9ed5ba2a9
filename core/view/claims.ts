import { hash } from "../../wasm/hash.ts";
import type { PageId } from "../ids.ts";
import { byPath, foldPath, withoutConflictSuffix, withSuffix } from "../okf/paths.ts";
import type { Listed } from "../vault/page.ts";
import type { PageState } from "../vault/state.ts";
import { type Claim, claimRows, collisionRows, pendingRows } from "./rows.ts";
import type { Commit, View } from "./view.ts";

const keyOf = (path: string) => hash("path", foldPath(path)).slice(0, 32);

const bySince = (left: Claim, right: Claim) => (left.since < right.since ? -1 : 1);

/** A deleted page claims nothing. */
export function claimOf(id: PageId, state: PageState | undefined): Claim | undefined {
  if (!state || state.deleted) return undefined;
  return { id, path: state.path.value, since: state.since, ...(state.attachment && { attachment: true }) };
}

export async function moveClaim(
  commit: Commit,
  from: Claim | undefined,
  to: Claim | undefined,
): Promise<void> {
  const change = async (path: string, edit: (claims: readonly Claim[]) => Claim[]) => {
    const key = keyOf(path);
    const before = (await claimRows.get(commit.reader, key)) ?? [];
    const after = edit(before);
    claimRows.put(commit.reader, key, after.length > 0 ? after : undefined);
    if (before.length > 1 !== after.length > 1)
      collisionRows.put(commit.reader, key, after.length > 1 || undefined);
    for (const { id } of after) commit.changed.add(id);
  };
  if (from) await change(from.path, (claims) => claims.filter(({ id }) => id !== from.id));
  if (to) await change(to.path, (claims) => [...claims, to].sort(bySince));
}

/** The hex digits that name a page's conflicted copies. */
export const copyMark = (id: PageId): string => hash("conflicted copy", id);

/** The first claim holds the path. Each other lands beside it, under a name made from its id. */
function place(claims: readonly Claim[]): Listed[] {
  const marks = claims.slice(1).map(({ id }) => copyMark(id));
  return claims.map(({ id, path, attachment = false }, index) => {
    const mark = marks[index - 1];
    if (!mark) return { id, path, attachment };
    const ambiguous = marks.some((other) => other !== mark && other.startsWith(mark.slice(0, 8)));
    return { id, path: withSuffix(path, `.conflict-${ambiguous ? mark : mark.slice(0, 8)}`), attachment };
  });
}

/** This writer sees the claims of its own proposals in place of those of the pages that they change. */
async function overlayOf(view: View) {
  const pending = new Map(await pendingRows.get(view.reader, view.writer));
  const proposed = new Map<string, Claim[]>();
  for (const claim of pending.values()) {
    if (claim) proposed.set(keyOf(claim.path), [...(proposed.get(keyOf(claim.path)) ?? []), claim]);
  }
  const over = (key: string, claims: readonly Claim[] = []) =>
    pending.size === 0
      ? claims
      : [...claims.filter(({ id }) => !pending.has(id)), ...(proposed.get(key) ?? [])].sort(bySince);
  return { keys: proposed.keys(), over };
}

/** The live pages that ask for a path, and where each is found. The holder comes first. */
export async function claimantsOf(view: View, path: string): Promise<Listed[]> {
  const key = keyOf(path);
  return place((await overlayOf(view)).over(key, await claimRows.get(view.reader, key)));
}

export async function idAt(view: View, path: string): Promise<PageId | undefined> {
  const [holder] = await claimantsOf(view, path);
  if (holder ?? withoutConflictSuffix(path) === path) return holder?.id;
  const folded = foldPath(path);
  const claimants = await claimantsOf(view, withoutConflictSuffix(path));
  return claimants.find((listed) => foldPath(listed.path) === folded)?.id;
}

export async function listPages(view: View): Promise<Listed[]> {
  const rows = new Map(await claimRows.range(view.reader));
  const { keys, over } = await overlayOf(view);
  for (const key of keys) rows.set(key, rows.get(key) ?? []);
  return [...rows].flatMap(([key, claims]) => place(over(key, claims))).sort(byPath);
}

export async function collisions(view: View): Promise<{ holder: PageId; loser: PageId }[]> {
  const found = [];
  for (const [key] of await collisionRows.range(view.reader)) {
    const [holder, ...losers] = (await claimRows.get(view.reader, key)) ?? [];
    if (holder) found.push(...losers.map(({ id }) => ({ holder: holder.id, loser: id })));
  }
  return found;
}
