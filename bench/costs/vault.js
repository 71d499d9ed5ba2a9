/** What the rules cost, in Node, on the store that the command line uses. */
import assert from "node:assert/strict";
import { timed } from "../pages/driver.js";
import { repeated } from "../rows/row.js";
import { filledVault, loadCore, revise, within } from "./cost.js";

/** A copy on disk of a vault that was made in memory, where making it is quick. */
async function onDisk(stage, source) {
  const { deliver, LmdbStore, Replica } = await loadCore();
  const replica = await Replica.open({ ...source.ports, store: new LmdbStore(stage.folder()) });
  stage.defer(() => replica.close());
  await deliver(source, replica);
  return replica;
}

const ACTS = {
  save: (replica, id) => timed(() => revise(replica, id)),
  /** By a replica that has nothing in memory, and after a save, so that chains of every length are read. */
  async read(replica, id) {
    await revise(replica, id);
    const cold = await (await loadCore()).Replica.open(replica.ports);
    return timed(() => cold.pages.get(id));
  },
};

/** Copies of one page, so that only the history or the vault around it differs. */
function copies(stage, count) {
  const { text } = stage.files.find(({ path }) => path === stage.sample.path);
  return Array.from({ length: count }, (_, index) => ({ path: `copies/${index}.md`, text }));
}

const longHistory = (act) => ({
  ...{ against: "10 revisions", unit: "ms", target: 2 },
  async prepare(stage) {
    const { replica: source, ids } = await filledVault(copies(stage, 201));
    const [old, ...young] = ids;
    await repeated(10_000, () => revise(source, old));
    for (const id of young) await repeated(9, () => revise(source, id));
    const replica = await onDisk(stage, source);
    let turn = 0;
    return {
      ours: () => repeated(40, () => act(replica, old)),
      reference: () => repeated(40, () => act(replica, young[turn++ % young.length])),
    };
  },
});

const largeVault = (act) => ({
  ...{ against: "500 pages", unit: "ms", target: 2, tenfold: true },
  async prepare(stage) {
    const side = async (files) => {
      const store = new (await loadCore()).LmdbStore(stage.folder());
      const { replica, ids } = await filledVault([...copies(stage, 40), ...files], { store });
      stage.defer(() => replica.close());
      return () => repeated(40, (index) => act(replica, ids[index]));
    };
    return { ours: await side(stage.files), reference: await side(stage.files.slice(0, 460)) };
  },
});

/** The 1,000 edits are to 100 pages, which the others have edited too, and they sort before nearly all else. */
async function lateReturn(stage) {
  const { newMember, recordsFor } = await loadCore();
  const { replica: source, ids } = await filledVault(stage.files);
  const away = await newMember(source);
  await repeated(1000, (index) => revise(away, ids[index % Math.min(100, ids.length)]));
  await repeated(50_000, (index) => revise(source, ids[index % ids.length]));
  const late = await recordsFor(away, source);
  const run = (work) => () =>
    stage.scope(async (scope) => {
      const replica = await onDisk(scope, source);
      return timed(() => work(replica));
    });
  return {
    ours: run(async (replica) => assert.equal((await replica.receive(late)).stored.length, 1000)),
    reference: run((replica) => replica.rebuild()),
  };
}

/** Each author edits an end and the middle, so that no shortcut passes over the text. */
const merging = (length, shape) => async (stage) => {
  const { merge } = await loadCore();
  const prose = shape(stage.files.map(({ text }) => text).join(""));
  const text = prose.repeat(Math.ceil(length / prose.length)).slice(0, length);
  const [head, tail] = [text.slice(0, length / 2), text.slice(length / 2)].map((half) => half.toWellFormed());
  const page = ([a, b, c, d]) => `${a} ${head} ${b} and ${c} ${tail} ${d}`;
  return () => timed(() => assert(merge(page("abcd"), page("AbCd"), page("aBcD")) === page("ABCD")));
};

export const VAULT = {
  "save-history": longHistory(ACTS.save),
  "read-history": longHistory(ACTS.read),
  "save-vault": largeVault(ACTS.save),
  "read-vault": largeVault(ACTS.read),
  "late-return": { against: "a replay", unit: "ms", target: 0.1, runs: 1, prepare: lateReturn },
  "merge-page": within(
    1000,
    "ms",
    merging(1_500_000, (text) => text),
  ),
  "merge-line": within(
    1000,
    "ms",
    merging(1_000_000, (text) => text.replaceAll("\n", " ")),
  ),
};
