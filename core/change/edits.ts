/** The least ops that say what an author changed. */
import { toUtf8 } from "../bytes.ts";
import type { PageId, RevisionId } from "../ids.ts";
import { type Content, type Field, SET_KEYS } from "../okf/content.ts";
import { diff } from "../text/diff.ts";
import { fieldOf, membersOf } from "../vault/fields.ts";
import { MAX_TEXT_BYTES, type OpOf, type PageOp } from "../vault/ops.ts";
import type { Attachment } from "../vault/page.ts";
import type { FieldState } from "../vault/state.ts";
import { revisionId, textOf } from "../view/revisions.ts";
import type { View } from "../view/view.ts";

type Frontmatter = Omit<Content, "body">;

/** `held` is what the page has now, which may be newer than what the author was `shown`. */
export function frontmatterOps(
  page: PageId,
  held: readonly FieldState[],
  shown: Frontmatter,
  wanted: Frontmatter,
): PageOp[] {
  const ops: PageOp[] = [];
  if (JSON.stringify(shown.frame) !== JSON.stringify(wanted.frame))
    ops.push({ op: "frame", page, frame: wanted.frame });
  const [before, after] = [byKey(shown.fields), byKey(wanted.fields)];
  const ranks = ranksFor(held, [...before.keys()], [...after.keys()]);
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const [old, next, now] = [before.get(key), after.get(key), fieldOf(held, key)];
    const [was, source] = [old?.source ?? null, next?.source ?? null];
    const rank = ranks.get(key);
    if (source !== was && source !== now.value) {
      ops.push({ op: "field", page, key, source, entries: next?.entries, rank, was: [was] });
    } else if (rank !== undefined && rank !== now.rank) {
      ops.push({ op: "field", page, key, rank, was: [] });
    }
    if (SET_KEYS.includes(key)) ops.push(...setOps(page, now, old?.entries ?? [], next?.entries ?? []));
  }
  return ops;
}

const byKey = (fields: readonly Field[]) => new Map(fields.map((field) => [field.key, field]));

function setOps(
  page: PageId,
  field: FieldState,
  shown: readonly string[],
  wanted: readonly string[],
): PageOp[] {
  const { key } = field;
  const [before, after] = [new Set(shown), new Set(wanted)];
  const removed = membersOf(field).filter(({ entry }) => before.has(entry) && !after.has(entry));
  return [
    ...removed.map(({ entry, tokens }) => ({ op: "remove" as const, page, key, entry, tokens })),
    ...[...after]
      .filter((entry) => !before.has(entry))
      .map((entry) => ({ op: "add" as const, page, key, entry })),
  ];
}

/** An added key gets a rank between its neighbours'. Where keys were reordered, or that fails, all get one. */
function ranksFor(held: readonly FieldState[], shown: readonly string[], wanted: readonly string[]) {
  const afresh = new Map(wanted.map((key, rank) => [key, rank]));
  const kept = new Map(shown.filter((key) => afresh.has(key)).map((key) => [key, fieldOf(held, key).rank]));
  const order = wanted.filter((key) => kept.has(key));
  if ([...kept.keys()].some((key, index) => key !== order[index])) return afresh;
  const ranks = new Map<string, number>();
  let [low, passed] = [(held[0]?.rank ?? 0) - 1, 0];
  for (const key of wanted) {
    const known = kept.get(key);
    if (known === undefined) {
      const next = order[passed];
      const high = next === undefined ? Infinity : fieldOf(held, next).rank;
      const rank = Math.min(low + 1, (low + high) / 2);
      if (rank <= low || rank >= high) return afresh;
      ranks.set(key, (low = rank));
    } else {
      low = known;
      passed++;
    }
  }
  return ranks;
}

export type Revised = Omit<OpOf<"body">, "op">;

/** A revision as a patch on its first parent, or whole where that is shorter. */
export async function revised(
  view: View,
  page: PageId,
  parents: readonly RevisionId[],
  content: string | Attachment,
): Promise<Revised> {
  if (typeof content !== "string")
    return { page, revision: revisionId(parents, content), parents, attachment: content };
  const text = toUtf8(content);
  const cited = { page, revision: revisionId(parents, text), parents };
  const [base] = parents;
  if (!base || text.length > MAX_TEXT_BYTES) return { ...cited, text };
  const patch = diff(await textOf(view, page, base), content.toWellFormed());
  return JSON.stringify(patch).length < text.length ? { ...cited, patch } : { ...cited, text };
}
