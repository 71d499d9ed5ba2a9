import { hash } from "../../wasm/hash.ts";
import { fromUtf8, toUtf8 } from "../bytes.ts";
import type { OpKey, PageId, RevisionId } from "../ids.ts";
import { applyPatch, type Patch } from "../text/patch.ts";
import { makesRevision, MAX_TEXT_BYTES, type RevisionOp } from "../vault/ops.ts";
import type { Attachment } from "../vault/page.ts";
import type { RevisionGraph } from "../vault/tips.ts";
import { damaged, entryAt } from "./entries.ts";
import { keyframes, keyIn, type RevisionRow, revisionRows } from "./rows.ts";
import { type Commit, forgetMemos, type View } from "./view.ts";

export function revisionId(parents: readonly RevisionId[], content: Uint8Array | Attachment): RevisionId {
  const cited = `${parents.toSorted().join(" ")}\n`;
  const digest =
    "digest" in content
      ? hash("attachment revision", cited, content.digest, String(content.size))
      : hash("revision", cited, content);
  return digest.slice(0, 32) as RevisionId;
}

export async function revisionOf(view: View, page: PageId, id: RevisionId): Promise<RevisionRow> {
  const row = await revisionRows.get(view.reader, keyIn(page, id));
  if (!row) throw damaged(`revision ${id} of page ${page}`);
  return row;
}

/** An attachment's text is empty. */
export async function textOf(view: View, page: PageId, id: RevisionId): Promise<string> {
  const patches: Patch[] = [];
  let text = view.memos.texts.get(keyIn(page, id));
  if (text !== undefined) return text;
  for (let at = id; text === undefined;) {
    const row = await revisionOf(view, page, at);
    if (row.delta) {
      patches.push(row.delta.patch);
      at = row.delta.base;
      text = view.memos.texts.get(keyIn(page, at));
    } else {
      text = row.keyframe
        ? await keyframes.get(view.reader, keyIn(page, at))
        : await wholeText(view, row.order);
      break;
    }
  }
  for (const patch of patches.reverse()) text = text === undefined ? text : applyPatch(text, patch);
  if (text === undefined) throw damaged(`the text of page ${page}`);
  view.memos.texts.set(keyIn(page, id), text);
  return text;
}

async function wholeText(view: View, key: OpKey): Promise<string | undefined> {
  const { op } = await entryAt(view, key);
  return makesRevision(op) ? fromUtf8(op.text ?? new Uint8Array()) : undefined;
}

/**
 * Revisions merge in the order in which they came to count, and proposed ones last, so that no op that does not
 * count can reorder them. An attachment's text is its digest.
 */
export const graphOf = (view: View, page: PageId, attachment?: boolean): RevisionGraph => ({
  page,
  node: async (id) => {
    const { counted = "~", order, parents } = await revisionOf(view, page, id);
    return { order: `${counted}${order}` as OpKey, parents };
  },
  text: async (id) =>
    attachment ? ((await revisionOf(view, page, id)).attachment?.digest ?? "") : textOf(view, page, id),
});

/** The revision that an op makes. */
export interface Made {
  readonly id: RevisionId;
  readonly row: RevisionRow;
  /** What the view held under this id. It is `row` unless this op is the first to make the revision. */
  readonly known?: RevisionRow;
  /** Where it had to be worked out. */
  readonly text?: string;
}

/** A keyframe costs the whole text, so a long text gets fewer. */
const longestChain = (text: string) => Math.min(Math.max(text.length >> 10, 32), 512);

/** Undefined unless all that the op cites comes before it, and its content has the hash that it claims. */
export async function examine(view: View, op: RevisionOp, key: OpKey): Promise<Made | undefined> {
  const earlier = async (id: RevisionId) => {
    const row = await revisionRows.get(view.reader, keyIn(op.page, id));
    return row && row.order < key && Boolean(row.attachment) === Boolean(op.attachment) ? row : undefined;
  };
  const made = async (id: RevisionId, row: RevisionRow, text?: string) => {
    if (op.op !== "create" && id !== op.revision) return undefined;
    const known = await revisionRows.get(view.reader, keyIn(op.page, id));
    return { id, row: known && known.order <= key ? known : row, known, text };
  };
  const { parents = [], attachment } = op;
  if (op.op !== "create") {
    const known = await revisionRows.get(view.reader, keyIn(op.page, op.revision));
    if (known?.order === key) return { id: op.revision, row: known, known };
  }
  if (new Set(parents).size < parents.length) return undefined;
  for (const parent of parents) if (!(await earlier(parent))) return undefined;
  const row = { order: key, parents: parents.toSorted() };
  if (attachment && !view.governance.keyId && attachment.digest !== attachment.blob) return undefined;
  if (attachment) return made(revisionId(parents, attachment), { ...row, attachment });
  if (op.text) return made(revisionId(parents, op.text), row);

  if (op.op === "create" || !op.patch) return undefined;
  const base = op.base ?? parents[0];
  const baseRow = base && (await earlier(base));
  const text = baseRow && applyPatch(await textOf(view, op.page, base), op.patch);
  if (!base || text === undefined) return undefined;
  const bytes = toUtf8(text);
  if (bytes.length > MAX_TEXT_BYTES) return undefined;
  const depth = (baseRow?.delta?.depth ?? 0) + 1;
  const stored =
    depth > longestChain(text) ? { keyframe: true as const } : { delta: { base, patch: op.patch, depth } };
  return made(revisionId(parents, bytes), { ...row, ...stored }, text);
}

export function keepRevision(commit: Commit, page: PageId, { id, row, known, text }: Made): void {
  if (row === known) return;
  // Merges follow the order of revisions, and this one has just turned out to be older than was thought.
  if (known) forgetMemos(commit);
  revisionRows.put(commit.reader, keyIn(page, id), row);
  if (text === undefined) return;
  commit.memos.texts.set(keyIn(page, id), text);
  if (row.keyframe) keyframes.put(commit.reader, keyIn(page, id), text);
}

/**
 * The revision and those of its ancestors that no op before `key` brought into the page's history. There are
 * such ancestors where an edit that counts builds on a proposal.
 */
export async function uncounted(view: View, page: PageId, made: Made, key: OpKey) {
  const isNew = (row: RevisionRow) => !row.counted || row.counted >= key;
  const found = new Map(isNew(made.row) ? [[made.id, made.row]] : []);
  for (const { parents } of found.values()) {
    for (const parent of parents) {
      const row = await revisionOf(view, page, parent);
      if (isNew(row)) found.set(parent, row);
    }
  }
  return found;
}
