/** What must hold once every device has every record. They run in order, and the last changes the vault. */
import assert from "node:assert/strict";
import type { PageId } from "../../ids.ts";
import { SET_KEYS } from "../../okf/content.ts";
import { Directory, resolveLink } from "../../okf/directory.ts";
import { emitFile } from "../../okf/file.ts";
import { linksIn } from "../../okf/links.ts";
import { entriesOf } from "../../okf/values.ts";
import type { Replica } from "../../replica.ts";
import { Catalog } from "../../search/catalog.ts";
import { pageRows } from "../../view/page-rows.ts";
import { keyIn, revisionRows, VIEW_TABLES } from "../../view/rows.ts";
import { recordsFor } from "../replicas.ts";
import { settle } from "./decisions.ts";
import type { foldSlowly } from "./oracle.ts";
import { plantedIn, textsOf } from "./words.ts";
import type { World } from "./world.ts";

type Oracle = Awaited<ReturnType<typeof foldSlowly>>;

/** Every row of the view, without its undefined parts. */
async function rowsOf({ ports }: Replica) {
  const rows = await ports.store.read((snapshot) =>
    Promise.all([pageRows, ...VIEW_TABLES].map((table) => table.range(snapshot))),
  );
  return JSON.parse(JSON.stringify(rows));
}

async function filesOf({ pages }: Replica) {
  const all = await pages.getMany((await pages.list()).map(({ id }) => id));
  return all.map((page) => [
    page.path,
    page.attachment ?? emitFile(page, { id: page.id, rev: page.version }),
    textsOf(page),
  ]);
}

async function deterministic(world: World) {
  const late = await world.blank();
  await late.receive(world.dice.shuffled(await recordsFor(world.keeper, late)));
  assert.deepEqual(await rowsOf(late), await rowsOf(world.keeper));
}

async function converged({ keeper, devices }: World) {
  const [hash, files] = [await keeper.pages.viewHash(), await filesOf(keeper)];
  for (const { replica } of devices.slice(1)) {
    assert.equal(await replica.pages.viewHash(), hash);
    const proposes = (await replica.pages.flags()).some(
      ({ kind, by }) => kind === "proposal" && by.writer === replica.writer,
    );
    if (!proposes) assert.deepEqual(await filesOf(replica), files);
  }
}

async function rebuilds({ dice, devices }: World) {
  const { replica } = dice.pick(devices);
  const incremental = await rowsOf(replica);
  await replica.rebuild();
  assert.deepEqual(incremental, await rowsOf(replica));
}

/** A page's ops and revisions, for whoever reads a failure. */
async function storyOf({ pages, ports }: Replica, id: PageId): Promise<string> {
  const lines = [];
  for (const { by, kind, verdict = "", revision } of (await pages.history(id)).reverse()) {
    lines.push(`${parseInt(by.op, 16)}@${by.writer.slice(0, 4)} ${kind} ${verdict}`);
    if (!revision) continue;
    const { parents } = await ports.store.read((snapshot) => revisionRows.get(snapshot, keyIn(id, revision)));
    const names = [revision, ...parents].map((each) => each.slice(0, 4));
    lines.push(`  ${names.join(" < ")} ${JSON.stringify(await pages.text(id, [revision]))}`);
  }
  return lines.join("\n");
}

async function losesNothing({ keeper, words }: World, { clobbers }: Oracle) {
  const flags = await keeper.pages.flags();
  for (const [id, fates] of words.byPage) {
    const page = await keeper.pages.get(id);
    const proposed = flags.filter((flag) => flag.proposed?.id === id).map((flag) => textsOf(flag.proposed));
    const waits = flags.some((flag) => flag.kind === "edited-after-delete" && flag.page.id === id);
    const [shown, kept] = [page?.body ?? "", [textsOf(page), ...proposed].join("\n")].map(plantedIn);
    for (const [word, { removed, trashed, copied }] of fates) {
      const fail = async (fate: string) => assert.fail(`${word} ${fate}\n${await storyOf(keeper, id)}`);
      if (!removed && !kept.includes(word)) await fail("is lost");
      if (!copied && shown.indexOf(word) !== shown.lastIndexOf(word)) await fail("is there twice");
      const buried = page?.deleted && plantedIn(textsOf(page)).includes(word) && !waits;
      if (buried && !trashed && !removed) await fail("went to the trash unseen");
    }
  }
  const flagged = (await keeper.pages.audit()).filter(({ flag }) => flag).map(({ by }) => by.op);
  assert.deepEqual(
    clobbers.filter((op) => !flagged.includes(op)),
    [],
    "a value was replaced unseen with no flag",
  );
}

/** Compares one aspect of every page with the slow fold's. */
const agrees = (actual, expected) =>
  async function ({ keeper }: World, oracle: Oracle) {
    for (const [id, model] of oracle.pages)
      assert.deepEqual(actual(await keeper.pages.get(id)), expected(model));
  };

const setsAgree = agrees(
  (page) => SET_KEYS.map((key) => entriesOf(page, key).sort()),
  ({ additions }) =>
    SET_KEYS.map((key) =>
      [...new Set(additions.filter((added) => added.key === key).map(({ entry }) => entry))].sort(),
    ),
);

const registersAgree = agrees(
  ({ claim, deleted, fields }) => [
    claim,
    Boolean(deleted),
    fields
      .filter(({ key }) => !SET_KEYS.includes(key))
      .map(({ source }) => source)
      .sort(),
  ],
  ({ path, deleted, registers }) => [path, Boolean(deleted), [...registers.values()].filter(Boolean).sort()],
);

const textsAgree = agrees(
  ({ attachment, body, tips, conflicts }) => ({
    text: attachment?.digest ?? body,
    shown: tips,
    leftOut: conflicts.map(({ tip }) => tip),
  }),
  ({ revisions, attachment }) => revisions.merged(attachment),
);

/** The live pages, each with the page that holds its path. */
function holders({ pages }: Oracle) {
  const live = [...pages]
    .filter(([, { deleted }]) => !deleted)
    .sort(([, a], [, b]) => (a.since < b.since ? -1 : 1));
  const holderOf = (path: string) =>
    live.find(([, page]) => page.path.toLowerCase() === path.toLowerCase())[0];
  return live.map(([id, page]) => ({ ...page, id, holder: holderOf(page.path) }));
}

async function indexesCohere({ keeper: { pages } }: World, oracle: Oracle) {
  const [live, listed] = [holders(oracle), await pages.list()];
  assert.deepEqual(listed.map(({ id }) => id).sort(), live.map(({ id }) => id).sort());
  for (const { id, path } of listed) {
    const expected = live.find((page) => page.id === id);
    assert.equal(path === expected.path, expected.holder === id, `${path} has the wrong holder`);
    assert.equal((await pages.at(path.toUpperCase()))?.id, id);
  }
  const attachments = live.filter(({ attachment }) => attachment).length;
  assert.deepEqual(await pages.count(), { pages: live.length - attachments, attachments });
  assert.equal((await pages.trash()).length, oracle.pages.size - live.length);
}

/** The catalog was built part of the way through the run, and has had to follow what came after. */
async function linksCohere({ keeper }: World) {
  const listed = await keeper.pages.list();
  const [names, catalog] = [new Directory(listed), Catalog.of(keeper)];
  const links = (await keeper.pages.getMany(listed.map(({ id }) => id))).flatMap((page) =>
    linksIn(page.body).map((link) => ({ from: page.id, to: resolveLink(names, page.path, link) })),
  );
  const ids = (found: readonly { id: string }[]) => [...new Set(found.map(({ id }) => id))].sort();
  const sources = (test) => ids(links.filter(test).map(({ from }) => ({ id: from })));
  for (const page of listed) {
    const expected = sources(({ from, to }) => to.page?.id === page.id && from !== page.id);
    assert.deepEqual(ids((await catalog.backlinks(page)).pages), expected, `the backlinks of ${page.path}`);
  }
  const wanting = (await catalog.wanted()).flatMap(({ referrers }) => referrers);
  assert.deepEqual(
    ids(wanting),
    sources(({ to }) => to.kind === "missing"),
    "the referrers of wanted pages",
  );
}

async function governed(world: World, { counted, terms }: Oracle) {
  const { pages, governance, writer } = world.keeper;
  assert.equal(governance.keeper, writer);
  assert.deepEqual(
    governance.members.filter(({ role }) => role === "admin").map(({ id }) => id),
    [writer],
  );
  assert.deepEqual(
    governance.devices.map(({ id }) => id),
    [...terms.keys()].sort(),
  );
  const refused = new Set((await pages.audit()).filter(({ verdict }) => verdict).map(({ by }) => by.op));
  for (const [op, counts] of counted) {
    assert.equal(!refused.has(op), counts, `the verdict on ${op}`);
  }
}

async function flagsLastUntilSettled(world: World, oracle: Oracle) {
  const { pages } = world.keeper;
  const expected = holders(oracle).flatMap(({ id, holder, revisions, attachment }) => [
    ...revisions.merged(attachment).leftOut.map((tip) => `${id} ${tip}`),
    ...(holder === id ? [] : [`${id} ${holder}`]),
  ]);
  const open = (await pages.flags()).filter(({ kind }) => kind === "conflict" || kind === "collision");
  assert.deepEqual(
    open.map(({ page, conflict, holder }) => `${page.id} ${conflict?.tip ?? holder.id}`).sort(),
    expected.sort(),
  );
  for (let left = 100, flag; (flag = (await pages.flags())[0]); left--) {
    assert(left > 0, "settling flags does not clear them");
    await settle(world, world.devices[0], flag);
  }
  await losesNothing(world, oracle);
}

export const CHECKS = {
  "I1: the view depends on the log alone, not on the replica, its clock or the order of arrival":
    deterministic,
  "I2: replicas that hold the same records have the same view hash and the same files": converged,
  "I3: a view built record by record equals one built from scratch": rebuilds,
  "I3: texts, tips and their order equal those of the slow fold": textsAgree,
  "I4: a word that nobody removed is in its page once, or waits in a conflict or a review": losesNothing,
  "I5: a set holds every addition that no removal had seen": setsAgree,
  "I6: a field, a path and a deletion are those of the last op in log order": registersAgree,
  "I8: paths, counts and the trash follow from the pages": indexesCohere,
  "I8: backlinks and wanted pages follow from the pages": linksCohere,
  "I10: ops outside a writer's terms never count, wherever they sort": governed,
  "I7: conflicts and collisions stay open until they are settled, and then clear": flagsLastUntilSettled,
};
