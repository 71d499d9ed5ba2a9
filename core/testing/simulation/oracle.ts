/**
 * The rules, folded over a whole log in the slowest and plainest way. It shares the engine's formats, hashes and
 * three-way merge of texts, and nothing of its verdicts, states, tips, indexes or caches.
 */
import { fromUtf8, toUtf8 } from "../../bytes.ts";
import { payloadOf } from "../../log/author.ts";
import { byOrder, opKey } from "../../log/order.ts";
import { SET_KEYS } from "../../okf/content.ts";
import { pathFault } from "../../okf/paths.ts";
import type { Replica } from "../../replica.ts";
import { applyPatch } from "../../text/patch.ts";
import { decodePayload } from "../../vault/payload.ts";
import { mintedId, namespaceOf } from "../../vault/verdict.ts";
import { revisionId } from "../../view/revisions.ts";
import { Revisions } from "./oracle-tips.ts";

export interface Expected {
  readonly revisions: Revisions;
  readonly creates: Set<string>;
  readonly registers: Map<string, string | null>;
  /** Every addition to a set that no removal has cited. */
  additions: { key: string; entry: string; token: string | null }[];
  /** Absent until a create counts. */
  path?: string;
  since?: string;
  attachment?: boolean;
  deleted?: boolean;
}

export async function foldSlowly(replica: Replica) {
  const entries = await entriesOf(replica);
  const terms = termsOf(entries);
  const pages = new Map<string, Expected>();
  /** By op: whether it counted. */
  const counted = new Map<string, boolean>();
  /** The ops that replaced a value which their authors had not seen. */
  const clobbers: string[] = [];
  for (const { kind, op, key, writer, seq } of entries) {
    if (kind !== "page") continue;
    const blank = { revisions: new Revisions(), creates: new Set(), registers: new Map(), additions: [] };
    const page = pages.get(op.page) ?? blank;
    pages.set(op.page, page);
    counted.set(key, false);
    if (op.path !== undefined && pathFault(op.path)) continue;
    const revises = ["create", "body", "resolve"].includes(op.op);
    const revision = revises ? learn(page.revisions, op) : undefined;
    const term = terms.get(writer)?.findLast(({ from }) => from <= seq);
    // Who may close a proposal depends on the proposal, which is outside this model.
    if (op.op === "settle") counted.delete(key);
    if (
      op.op === "settle" ||
      (revises && !revision) ||
      !permits(term, writer, op, page, replica.ports.cipher) ||
      !fits(page, op)
    )
      continue;
    counted.set(key, true);
    if (apply(page, op, key, revision)) clobbers.push(key);
  }
  return { pages: new Map([...pages].filter(([, { path }]) => path)), counted, clobbers, terms };
}

async function entriesOf(replica: Replica) {
  const records = [];
  for await (const record of replica.log.since(new Map())) records.push(record);
  const entries = [];
  for (const record of records.sort(byOrder)) {
    const { ops } = decodePayload(await payloadOf(record, replica.ports));
    for (const [index, read] of ops.entries()) {
      entries.push({ ...read, key: opKey(record, index), writer: record.writer, seq: record.seq + index });
    }
  }
  return entries;
}

/** For each key, its terms and the seq from which each binds. In these runs the founder alone may govern. */
function termsOf(entries) {
  const keeper = entries[0].writer;
  const terms = new Map([[keeper, [{ from: 0, writes: true }]]]);
  let asked;
  for (const { op } of entries.filter(({ kind, writer }) => kind === "governance" && writer === keeper)) {
    if (op.op === "add-writer") terms.set(op.writer, [{ from: 0, writes: true }]);
    if (op.op === "request") asked = op.change;
    if (op.op !== "grant") continue;
    const [[writer, from]] = op.held;
    const { kind, role, policy } = asked;
    const term = { from, removed: kind !== "policy", writes: role === "writer" && !policy.review, ...policy };
    if (!terms.get(writer).at(-1).removed) terms.get(writer).push(term);
  }
  return terms;
}

function permits(term, writer, op, page: Expected, cipher): boolean {
  if (!term?.writes) return false;
  if (!term.namespaces) return true;
  if (op.op === "create" && op.page !== mintedId(writer, op.salt ?? "")) return false;
  const inside = (path?: string) =>
    !path || term.namespaces.includes(namespaceOf(path.split("/")[0], cipher));
  return inside(page.path) && inside(op.path);
}

function fits(page: Expected, op): boolean {
  if (!page.path) return op.op === "create";
  if (["create", "body", "resolve"].includes(op.op)) return Boolean(op.attachment) === page.attachment;
  return !page.attachment || ["path", "delete", "undelete"].includes(op.op);
}

/** Notes a sound revision, whether or not its op counts. */
function learn(revisions: Revisions, op): string | undefined {
  const { parents = [], attachment } = op;
  const base = revisions.textOf(op.base ?? parents[0]);
  const text =
    attachment?.digest ??
    (op.text ? fromUtf8(op.text) : base === undefined ? base : applyPatch(base, op.patch));
  if (text === undefined || parents.some((parent) => revisions.textOf(parent) === undefined))
    return undefined;
  const id = revisionId(parents, attachment ?? toUtf8(text));
  if (id !== (op.revision ?? id)) return undefined;
  revisions.add(id, parents, text);
  return id;
}

/** Returns whether the op replaced a value unseen. */
function apply(page: Expected, op, key: string, revision?: string): boolean {
  const isFirst = !page.path;
  const claim = (path: string, was: string[]) => {
    const unseen = !isFirst && page.path !== path && !was.includes(page.path);
    if (page.path?.toLowerCase() !== path.toLowerCase()) page.since = key;
    page.path = path;
    return unseen;
  };
  const assign = (name: string, source: string | null, was: (string | null)[]) => {
    if (SET_KEYS.includes(name)) return false;
    const old = page.registers.get(name);
    page.registers.set(name, source);
    return old !== undefined && old !== source && !was.includes(old);
  };
  if (revision) page.revisions.count(revision);
  switch (op.op) {
    case "create": {
      const said = JSON.stringify([op.path, op.frame, op.fields, revision]);
      if (page.creates.has(said)) return false;
      page.creates.add(said);
      page.attachment = Boolean(op.attachment);
      for (const { key: name, entries = [] } of op.fields) {
        for (const entry of entries) page.additions.push({ key: name, entry, token: isFirst ? null : key });
      }
      return [claim(op.path, []), ...op.fields.map((field) => assign(field.key, field.source, []))].includes(
        true,
      );
    }
    case "path":
      return claim(op.path, op.was);
    case "field":
      return op.source !== undefined && assign(op.key, op.source, op.was);
    case "add":
    case "verify":
      page.additions.push({ key: op.key ?? "verified", entry: op.entry, token: key });
      return false;
    case "remove": {
      const cited = (added) =>
        added.key === op.key && added.entry === op.entry && op.tokens.includes(added.token);
      page.additions = page.additions.filter((added) => !cited(added));
      return false;
    }
    case "delete":
    case "undelete":
      if (page.deleted && op.op === "undelete") page.since = key;
      page.deleted = op.op === "delete";
      return false;
    default:
      return false;
  }
}
