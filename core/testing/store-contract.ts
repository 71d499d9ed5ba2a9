import type { Bytes } from "../bytes.ts";
import type { BlobId } from "../ids.ts";
import { collect } from "../log/blobs.ts";
import type { BlobStore, KeyRange, Store } from "../ports.ts";

// These cases import no test runner, so that a real browser can run them too. One that fails throws.

/** Each call opens one and the same storage again, as a second process would. It is empty at first. */
export type Open<Port> = () => Port | Promise<Port>;
export type Contract<Port> = Record<string, (open: Open<Port>) => Promise<void>>;

const spell = (value: unknown) =>
  JSON.stringify(value, (_, part) => (part instanceof Uint8Array ? `bytes ${part.join()}` : part));

function same(actual: unknown, expected: unknown) {
  if (spell(actual) === spell(expected)) return;
  throw new Error(`Expected ${spell(expected)?.slice(0, 400)}, but got ${spell(actual)?.slice(0, 400)}`);
}

const versionOf = (store: Store) => store.read(async ({ version }) => version);
const get = (store: Store, key: string) => store.read((snapshot) => snapshot.get(key));
const put = async (store: Store, rows: Record<string, unknown>) =>
  same(await store.commit(await versionOf(store), new Map(Object.entries(rows))), true);

/** Closes whatever the case opened. */
const closing =
  (body: (open: () => Promise<Store>) => Promise<void>) =>
  async (open: Open<Store>): Promise<void> => {
    const opened: Store[] = [];
    try {
      await body(async () => {
        const store = await open();
        opened.push(store);
        return store;
      });
    } finally {
      for (const store of opened) await store.close();
    }
  };

export const storeContract: Contract<Store> = {
  "starts empty, at version 0": closing(async (open) => {
    const store = await open();
    same([await versionOf(store), await get(store, "a")], [0, undefined]);
    same(await store.read((snapshot) => snapshot.range({ from: " ", to: "\x7f" })), []);
  }),

  "gives back every kind of value, also once it is opened again": closing(async (open) => {
    const rows = {
      scalars: [null, true, false, 0, -1, 1.5, 2 ** 53 - 1, 1_800_000_000_000, ""],
      text: "\uFEFFé\u0301 土 \u{1F469}\u200D\u{1F33E} \0 \r\n".repeat(20_000),
      nested: { constructor: 1, list: [{ bytes: Uint8Array.of(0, 255) }], empty: new Uint8Array() },
      window: Uint8Array.of(1, 2, 3, 4).subarray(1, 3),
      wide: Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key ${index}`, index])),
      zero: 0,
      nothing: null,
      ["k".repeat(512)]: false,
    };
    const first = await open();
    await put(first, rows);
    await first.close();
    const store = await open();
    const values = await Promise.all(Object.keys(rows).map((key) => get(store, key)));
    same(values, Object.values(rows));
  }),

  "sorts keys as strings, and keeps to a range's bounds, limit and direction": closing(async (open) => {
    const store = await open();
    const keys = [" ", "!", "1", "10", "9", "A", "a", "a ", "a/", "a/b", "a0", "b", "~", "~~"];
    await put(store, Object.fromEntries(keys.map((key) => [key, key])));
    const bounds = [...keys, "0", "a/\x7f", "\x7f"];
    const ranges = bounds.flatMap((from) => bounds.filter((to) => from <= to).map((to) => ({ from, to })));
    const ways: Partial<KeyRange>[] = [{}, { limit: 2 }, { reverse: true }, { reverse: true, limit: 2 }];
    await store.read(async (snapshot) => {
      for (const range of ranges.flatMap((bound) => ways.map((way) => ({ ...way, ...bound })))) {
        const inside = keys.filter((key) => key >= range.from && key < range.to).map((key) => [key, key]);
        same(await snapshot.range(range), (range.reverse ? inside.reverse() : inside).slice(0, range.limit));
      }
    });
  }),

  "replaces and deletes keys": closing(async (open) => {
    const store = await open();
    await put(store, { a: 1, b: 2, c: 3 });
    await put(store, { a: 4, b: undefined, never: undefined });
    const rows = await store.read((snapshot) => snapshot.range({ from: "a", to: "z", limit: 2 }));
    same(
      [Object.fromEntries(rows), await get(store, "b"), await versionOf(store)],
      [{ a: 4, c: 3 }, undefined, 2],
    );
  }),

  "takes one of two commits on the same version, and nothing of the other": closing(async (open) => {
    const stores = [await open(), await open()];
    const taken = await Promise.all(
      stores.map((store, index) => store.commit(0, new Map([[`k${index}`, 1]]))),
    );
    same(taken.toSorted(), [false, true]);
    for (const store of stores) same([await get(store, "k0"), await get(store, "k1")].map(Boolean), taken);
  }),

  "shows a read one state, whatever is committed meanwhile": closing(async (open) => {
    const [reader, writer] = [await open(), await open()];
    await put(writer, { a: 1, b: 1 });
    let committed: Promise<unknown> | undefined;
    const [version, a, b] = await reader.read(async (snapshot) => {
      const first = await snapshot.get("a");
      committed ??= put(writer, { a: 2, b: 2 });
      await committed;
      return [snapshot.version, first, await snapshot.get("b")];
    });
    same([a, b], [version, version]);
    same(await get(reader, "a"), 2);
  }),

  "lets a read wait for other things": closing(async (open) => {
    const store = await open();
    await put(store, { a: 1 });
    const value = await store.read(async (snapshot) => {
      await crypto.subtle.digest("SHA-256", new Uint8Array(1));
      await new Promise((resolve) => setTimeout(resolve));
      return snapshot.get("a");
    });
    same(value, 1);
  }),

  "tells a watcher of another's commit, once it can be read": closing(async (open) => {
    const [watcher, writer] = [await open(), await open()];
    let stop = () => {};
    const told = new Promise((resolve) => {
      stop = watcher.watch(() => void get(watcher, "a").then((value) => value && resolve(value)));
    });
    await put(writer, { a: 1 });
    same(await told, 1);
    stop();
  }),
};

const ID = "a".repeat(64) as BlobId;
const bytes = (...values: number[]): Bytes => Uint8Array.from(values);

async function writerWith(blobs: BlobStore, part: BlobId | undefined, ...chunks: Bytes[]) {
  const writer = await blobs.write(part);
  for (const chunk of chunks) await writer.write(chunk);
  return writer;
}

export const blobContract: Contract<BlobStore> = {
  async "says that a blob is not here"(open) {
    const blobs = await open();
    same([await blobs.size(ID), await collect(blobs.readPart(ID))], [undefined, bytes()]);
    same(await collect(blobs.read(ID)).catch((error) => error.code), "not-found");
  },

  async "shows a blob once it is kept, from any offset, to everybody"(open) {
    const blobs = await open();
    const writer = await writerWith(blobs, undefined, bytes(1, 2), bytes(), bytes(0, 3, 0).subarray(1, 2));
    same(await blobs.size(ID), undefined);
    await writer.keep(ID);
    const other = await open();
    const reads = await Promise.all([0, 2, 3].map((offset) => collect(other.read(ID, offset))));
    same([await other.size(ID), ...reads], [3, bytes(1, 2, 3), bytes(3), bytes()]);
  },

  async "keeps an empty blob, and the same blob twice"(open) {
    const blobs = await open();
    for (const writer of [await blobs.write(), await blobs.write()]) await writer.keep(ID);
    same([await blobs.size(ID), await collect(blobs.read(ID))], [0, bytes()]);
  },

  async "keeps a blob of many chunks in order"(open) {
    const blobs = await open();
    const chunks = Array.from({ length: 12 }, (_, index) => new Uint8Array(250_000).fill(index));
    await (await writerWith(blobs, undefined, ...chunks)).keep(ID);
    const read = await collect(blobs.read(ID, 1));
    same([read.length, read.every((byte, at) => byte === Math.floor((at + 1) / 250_000))], [2_999_999, true]);
  },

  async "goes on from a paused part"(open) {
    await (await writerWith(await open(), ID, bytes(1, 2))).pause();
    const blobs = await open();
    same([await blobs.size(ID), await collect(blobs.readPart(ID))], [undefined, bytes(1, 2)]);
    await (await writerWith(blobs, ID, bytes(3))).keep(ID);
    same([await collect(blobs.read(ID)), await collect(blobs.readPart(ID))], [bytes(1, 2, 3), bytes()]);
  },

  async "leaves nothing of a discarded part, or of a paused writer without an id"(open) {
    const blobs = await open();
    await (await writerWith(blobs, ID, bytes(1))).pause();
    await (await writerWith(blobs, ID, bytes(2))).discard();
    await (await writerWith(blobs, undefined, bytes(3))).pause();
    same([await blobs.size(ID), await collect(blobs.readPart(ID))], [undefined, bytes()]);
  },
};
