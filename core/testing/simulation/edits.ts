/** What people do to pages. Each action takes the world and the device that it happens on. */
import assert from "node:assert/strict";
import { toUtf8 } from "../../bytes.ts";
import type { PageId } from "../../ids.ts";
import { addEntry, removeEntry, setField } from "../../okf/fields.ts";
import { parseFile } from "../../okf/file.ts";
import { entriesOf, entryOf } from "../../okf/values.ts";
import type { Page } from "../../vault/page.ts";
import { plantedIn, textsOf } from "./words.ts";
import type { Device, World } from "./world.ts";

export const FOLDERS = ["notes", "team"];
const NAMES = ["a", "A", "b", "café", "CAFÉ"];
export const TAGS = ["red", "green", "blue"];

export const anyPath = ({ dice }: World, extension = "md") =>
  `${dice.pick(FOLDERS)}/${dice.pick(NAMES)}.${extension}`;

/** Most edits go to the page with the lowest id, so that they meet. */
export async function anyPage(
  world: World,
  { replica }: Device,
  attachments = false,
): Promise<Page | undefined> {
  const listed = (await replica.pages.list()).filter(({ attachment }) => attachments || !attachment);
  const ids = listed.map(({ id }) => id).sort();
  return ids.length > 0 ? replica.pages.get(world.dice.oneIn(3) ? world.dice.pick(ids) : ids[0]) : undefined;
}

export async function create(world: World, { replica }: Device, id?: PageId) {
  const { dice, words } = world;
  const body = `# ${words.fresh()}\n\n${words.fresh()} and ${words.fresh()} 😀\n\n- ${words.fresh()}\n- [a link](/${anyPath(world)})`;
  const file = `${dice.oneIn(5) ? "" : "---\ntype: Note\ntags: [red]\n---\n"}${body}${dice.oneIn(4) ? "" : "\n"}`;
  const { content } = parseFile(dice.oneIn(5) ? file.replaceAll("\n", "\r\n") : file);
  const path = anyPath(world);
  words.record(await replica.change((draft) => draft.create({ path, content, id, collide: true })), "", body);
}

/** Devices bring the same file, or different ones under one id. */
async function adopt(world: World, device: Device) {
  if (world.dice.oneIn(2)) return create(world, device, "fe" as PageId);
  const { content } = parseFile("---\ntype: Note\n---\nShared w0\n");
  const id = await device.replica.change((draft) =>
    draft.create({ path: "notes/shared.md", id: "ff" as PageId, content, collide: true }),
  );
  world.words.mark(id, ["w0"]);
}

function revise(world: World, body: string): string {
  const { dice, words } = world;
  const lineEnd = body.includes("\r\n") ? "\r\n" : "\n";
  const lines = body.split(lineEnd);
  const [at, last] = [dice.below(lines.length), lines.length - Number(lines.at(-1) === "")];
  const word = new RegExp(`\\b${dice.pick(plantedIn(body))}\\b`);
  const onLines = (change: () => unknown) => () => (change(), lines.join(lineEnd));
  return dice.weighted([
    [8, onLines(() => lines.splice(last, 0, `- ${words.fresh()}`))],
    [3, onLines(() => lines.splice(at, 0, `${words.fresh()} said ${words.fresh()}`, ""))],
    [1, onLines(() => lines.splice(at, 0, `[[${dice.pick(NAMES)}]] ${words.fresh()}`))],
    [1, onLines(() => lines.splice(at, 1))],
    [1, onLines(() => lines.splice(dice.below(last), 0, ...lines.splice(at, 1)))],
    [5, () => body.replace(word, (old) => `${old} ${words.fresh()}`)],
    [3, () => body.replace(word, words.fresh)],
    [1, () => body.replace(/[😀😁😂]/u, dice.pick(["😁", "😂😀"]))],
  ])();
}

async function type(world: World, device: Device) {
  const stale = world.dice.oneIn(3) && device.editor;
  const shown = stale || (await anyPage(world, device));
  if (!shown) return;
  const { pages } = device.replica;
  const [before, body] = [await pages.get(shown.id), revise(world, shown.body)];
  if (!before) return;
  const saved = await device.replica.change((draft) => draft.save(shown, { ...shown, body }));
  device.editor = { ...saved, body };
  world.words.record(shown.id, shown.body, body);

  // Whoever has the first tip, or has just seen all that is shown, must go on seeing what they type.
  if (!shown.tips.includes(before.tips[0]) || body === shown.body) return;
  const after = await pages.get(shown.id);
  const gone = plantedIn(body).filter((word) => !plantedIn(after.body).includes(word));
  const fates = world.words.byPage.get(shown.id);
  assert.deepEqual(
    gone.filter((word) => !fates.get(word).removed),
    [],
    "an author's text vanished as they typed on",
  );
  if (before.conflicts.length > 0) world.reach("typing beside a conflict");
}

async function editFields(world: World, device: Device) {
  const { dice } = world;
  const shown = (dice.oneIn(4) && device.editor) || (await anyPage(world, device));
  // A proposed page that was dismissed is gone, even for its author.
  if (!shown || !(await device.replica.pages.get(shown.id))) return;
  const tag = dice.pick(TAGS);
  const content = dice.weighted([
    [3, () => setField(shown, dice.pick(["status", "title"]), dice.pick(["one", "two", "three", undefined]))],
    [3, () => (entriesOf(shown, "tags").includes(tag) ? removeEntry : addEntry)(shown, "tags", tag)],
    [1, () => addEntry(shown, "sources", { resource: tag })],
    [1, () => ({ ...shown, fields: shown.fields.toReversed() })],
  ])();
  device.editor = {
    ...(await device.replica.change((draft) => draft.save(shown, content))),
    body: content.body,
  };
}

async function verify(world: World, device: Device) {
  const page = await anyPage(world, device);
  const entry = entryOf("verified", { by: `human:${device.replica.writer.slice(0, 4)}` });
  if (page) await device.replica.change((draft) => draft.verify(page, entry));
}

async function attach(world: World, { replica }: Device) {
  const [path, attachment] = [anyPath(world, "png"), await replica.attach([toUtf8(world.dice.pick(TAGS))])];
  const [known] = (await replica.pages.list()).filter((listed) => listed.attachment);
  await replica.change(async (draft) =>
    known
      ? draft.replaceAttachment(await draft.get(known.id), attachment)
      : draft.create({ path, attachment }),
  );
}

async function move(world: World, device: Device) {
  const page = await anyPage(world, device, true);
  const path = world.dice.oneIn(10) ? "../out.md" : anyPath(world, page?.attachment ? "png" : "md");
  if (page)
    await device.replica.change((draft) => draft.move(page.id, path, { collide: world.dice.oneIn(2) }));
}

async function moveFolder(world: World, { replica }: Device) {
  const [from, to] = world.dice.shuffled(FOLDERS);
  const inside = (await replica.pages.list()).filter(({ path }) => path.startsWith(from));
  await replica.change(async (draft) => {
    for (const { id } of inside)
      await draft.move(id, (await draft.get(id)).claim.replace(from, to), { collide: true });
  });
}

export async function remove(world: World, device: Device, given?: Page) {
  const page = given ?? (await anyPage(world, device, true));
  if (!page) return;
  await device.replica.change((draft) => draft.delete(page));
  world.words.mark(page.id, plantedIn(textsOf(page)), { trashed: true });
}

async function undelete(world: World, { replica }: Device) {
  const page = world.dice.pick(await replica.pages.trash());
  if (page) await replica.change((draft) => draft.undelete(page.id));
}

async function restore(world: World, device: Device) {
  const { replica } = device;
  const page = await anyPage(world, device, true);
  const event = page && world.dice.pick(await replica.pages.history(page.id));
  const old = event && (await replica.pages.asOf(page.id, event.by.op));
  if (!old) return;
  await replica.change((draft) => draft.restore(page.id, event.by.op));
  world.words.record(page.id, page.body, old.body);
}

function checkpoint(world: World, { replica }: Device) {
  const heads = [...replica.log.heads].map(([writer, { counter }]) => [writer, counter] as const);
  return replica.change((draft) => draft.checkpoint(world.dice.pick(TAGS), heads));
}

export const EDITS = [
  [44, type],
  [12, editFields],
  [3, create],
  [3, adopt],
  [3, attach],
  [4, move],
  [1, moveFolder],
  [2, remove],
  [2, undelete],
  [1, restore],
  [1, verify],
  [1, checkpoint],
] as const;
