/** A worker that runs a suite of cases against the browser's real stores, and answers with their outcomes. */
import { collect } from "../../core/log/blobs.ts";
import { MemoryStore } from "../../core/store/memory.ts";
import { blobContract, storeContract } from "../../core/testing/store-contract.ts";
import { BrowserBlobs } from "../../worker/store/blobs.ts";
import { Database } from "../../worker/store/database.ts";
import { PARTS, weigh } from "../../worker/store/layout.ts";
import { IndexedStore } from "../../worker/store/store.ts";

/** Seeded, and below `bound`. */
function dice(seed: number) {
  return (bound: number) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 65521) % bound;
}

function expectSame(actual: unknown, expected: unknown, what: string) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) throw new Error(`The stores differ on ${what}`);
}

/** Commits of every size, from two tabs, until runs have been packed and merged many times. */
async function agreesWithMemory(name: string) {
  const roll = dice(1);
  const key = () => `${"abc"[roll(3)]}/${roll(1500)}`;
  const value = () =>
    [
      undefined,
      roll(100),
      "x".repeat(roll(900)),
      roll(20) ? null : "y".repeat(roll(3) ? 9000 : 70_000 + roll(99)),
    ][roll(4)];
  const model = new MemoryStore();
  const tabs = [new IndexedStore(name, "relaxed"), new IndexedStore(name, "relaxed")];
  const stale = new IndexedStore(name, "relaxed");
  for (let version = 0; version < 250; version++) {
    const writes = new Map(Array.from({ length: roll(8) ? 3 : 900 }, () => [key(), value()]));
    expectSame(await tabs[roll(2)].commit(version, writes), await model.commit(version, writes), "a commit");
    expectSame(await stale.commit(0, writes), false, "a stale commit");
    const [from, to] = [key(), key()].sort();
    const range = { from, to, limit: [undefined, 1, 40][roll(3)], reverse: roll(2) === 0 };
    const keys = Array.from({ length: 20 }, key);
    const ask = async (snapshot) => [
      await snapshot.range(range),
      await Promise.all(keys.map((key) => snapshot.get(key))),
    ];
    const reader = version % 25 ? tabs[roll(2)] : new IndexedStore(name);
    expectSame(await reader.read(ask), await model.read(ask), `version ${version}`);
  }
}

/** A read that a packing overtakes has lost its leaves, and must start again. */
async function outlivesPacking(name: string) {
  const rows = (value: number) => new Map(Array.from({ length: 4000 }, (_, row) => [`row ${row}`, value]));
  const [reader, writer] = [new IndexedStore(name), new IndexedStore(name)];
  await writer.commit(0, rows(1));
  let runs = 0;
  const seen = await reader.read(async (snapshot) => {
    if (runs++ === 0) for (const version of [1, 2, 3]) await writer.commit(version, rows(version + 1));
    return [snapshot.version, await snapshot.get("row 7")];
  });
  expectSame([runs, seen], [2, [4, 4]], "an overtaken read");
}

/** Both tabs pack the same state, into parts of the same names. */
async function takesOnePacking(name: string) {
  const rows = (tab: number) => new Map(Array.from({ length: 2000 }, (_, row) => [`row ${row}`, tab]));
  const taken = await Promise.all([0, 1].map((tab) => new IndexedStore(name).commit(0, rows(tab))));
  const stored = await new IndexedStore(name).read((snapshot) => snapshot.range({ from: "r", to: "s" }));
  expectSame(taken.toSorted(), [false, true], "a race");
  expectSame([...new Set(stored.map(([, tab]) => tab))], [taken.indexOf(true)], "a race's winner");
}

async function shrinksUnnoticed(name: string) {
  const row = (index: number) => ({ index, bytes: new Uint8Array(100_000).map((_, at) => (at * index) % 7) });
  const rows = new Map([1, 2, 3].map((index) => [`row ${index}`, row(index)]));
  const [store, parts] = [new IndexedStore(name), new Database(name, [])];
  const stored = async () => weigh(await parts.use((db) => db.getAll(PARTS)));
  await store.commit(0, rows);
  await store.shrink();
  const read = await new IndexedStore(name).read((snapshot) => snapshot.range({ from: "r", to: "s" }));
  expectSame([read, (await stored()) < 10_000], [[...rows], true], "shrunk values");

  const others = Array.from({ length: 1000 }, (_, index) => `row ${index}`);
  await store.commit(1, new Map(others.map((key) => [key, undefined])));
  expectSame((await stored()) < 100, true, "what deleted values leave");
}

/** What a tab has read of a part, and so hashed, is what it goes on from. */
async function resumesWhatItRead(name: string) {
  const [id, first, second] = ["b".repeat(64), new BrowserBlobs(name), new BrowserBlobs(name)];
  const add = async (blobs: BrowserBlobs, byte: number) => {
    const writer = await blobs.write(id);
    await writer.write(Uint8Array.of(byte));
    return writer;
  };
  await (await add(new BrowserBlobs(name), 1)).pause();
  const read = [[...(await collect(first.readPart(id)))], [...(await collect(second.readPart(id)))]];
  await (await add(second, 9)).pause();
  await (await add(first, 2)).keep(id);
  expectSame(
    [read, [...(await collect(first.read(id)))]],
    [
      [[1], []],
      [1, 2],
    ],
    "a part that two tabs want",
  );
}

async function sweepsStrays(name: string) {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true });
  const count = async () => (await Array.fromAsync(folder.keys())).length;
  const first = await new BrowserBlobs(name).write();
  await folder.getFileHandle("left by a killed tab", { create: true });
  await (await new BrowserBlobs(name).write()).discard();
  expectSame(await count(), 2, "a sweep while a tab writes");
  await first.keep("a".repeat(64));
  await navigator.locks.request(name, () => undefined);
  await (await new BrowserBlobs(name).write()).discard();
  expectSame(await count(), 1, "a sweep");
}

function withoutOriginFiles(name: string) {
  navigator.storage.getDirectory = () => Promise.reject(new DOMException("Refused", "SecurityError"));
  return new BrowserBlobs(name);
}

const against = (contract, open) =>
  Object.values(contract).map((run) => (name: string) => run(() => open(name)));

const SUITES = {
  store: against(storeContract, (name) => new IndexedStore(name)),
  packing: [agreesWithMemory, outlivesPacking, takesOnePacking, shrinksUnnoticed],
  blobs: [...against(blobContract, (name) => new BrowserBlobs(name)), resumesWhatItRead, sweepsStrays],
  fallback: against(blobContract, withoutOriginFiles),
};

onmessage = async ({ data: suite }) => {
  const outcomes = [];
  for (const run of SUITES[suite]) {
    outcomes.push(
      await run(crypto.randomUUID()).then(
        () => "passed",
        (error) => `${error}\n${error.stack}`,
      ),
    );
  }
  postMessage(outcomes);
};
