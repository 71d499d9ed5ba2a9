/**
 * Deflating would double the time that a clone takes, so crates are written as they are and shrunk once the store
 * is at rest. That changes no value, and so makes no version.
 */
import type { Database } from "./database.ts";
import { type PartId, PARTS, shrunkId, weigh } from "./layout.ts";

const through = (bytes: BlobPart, stream: CompressionStream | DecompressionStream) =>
  new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer();

/** `value` with each of its own fields that is a `kind` converted. */
async function converted<Field>(
  value: unknown,
  kind: abstract new (...args: never[]) => Field,
  convert: (field: Field) => Promise<unknown>,
): Promise<unknown> {
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype)
    return value;
  for (const [name, field] of Object.entries(value)) {
    if (field instanceof kind) value = { ...(value as object), [name]: await convert(field) };
  }
  return value;
}

/** Deflated bytes are an `ArrayBuffer`, which no value contains. */
const deflated = (value: unknown) =>
  converted(value, Uint8Array, (bytes) => through(bytes, new CompressionStream("deflate")));

export const inflated = (value: unknown): Promise<unknown> =>
  converted(
    value,
    ArrayBuffer,
    async (bytes) => new Uint8Array(await through(bytes, new DecompressionStream("deflate"))),
  );

/** Gives up at a crate that does not shrink, as none of an encrypted vault's does, or when `atRest` says no. */
export async function shrink(
  database: Database,
  crates: Iterable<PartId>,
  atRest: () => boolean,
): Promise<void> {
  const shrunk = new Set(await database.use((db) => db.getAllKeys(PARTS, IDBKeyRange.upperBound(-1))));
  for (const id of crates) {
    if (!atRest()) return;
    const values = shrunk.has(shrunkId(id)) ? undefined : await database.get<unknown[]>(PARTS, id);
    if (!values) continue;
    const smaller: unknown[] = [];
    for (const value of values) smaller.push(await deflated(value));
    if (weigh(smaller) > 0.9 * weigh(values)) return;
    await database.use((db) => {
      const tx = db.transaction(PARTS, "readwrite", { durability: "strict" });
      const replace = async (kept: unknown) => {
        if (kept !== undefined) await Promise.all([tx.store.delete(id), tx.store.put(smaller, shrunkId(id))]);
      };
      return Promise.all([tx.done, tx.store.getKey(id).then(replace)]);
    });
  }
}
