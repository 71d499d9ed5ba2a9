/** The two places where a browser can keep a blob's bytes. */
import { chunksOf } from "../../core/bundle/source.ts";
import type { Bytes } from "../../core/bytes.ts";

import type { Database } from "./database.ts";

/** By file name and offset. */
export const CHUNKS = "chunks";

export interface Appender {
  write(chunk: Bytes): Promise<void>;
  /** Resolves once all that was written is durable. */
  close(): Promise<void>;
}

export interface Files {
  /** Goes on from `offset`, the end of the file; makes the file at 0. */
  append(name: string, offset: number): Promise<Appender>;
  read(name: string, offset: number): AsyncIterable<Bytes>;
  remove(name: string): Promise<void>;
  names(): Promise<string[]>;
}

/** The origin private file system. Only a dedicated worker can write there. */
export function originFiles(folderName: string): Files {
  const folder = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle(folderName, { create: true });
  return {
    async append(name, offset) {
      const handle = await (await folder()).getFileHandle(name, { create: offset === 0 });
      const file = await handle.createSyncAccessHandle();
      return {
        write(chunk) {
          const written = file.write(chunk, { at: offset });
          if (written !== chunk.length) throw new DOMException("The disk is full", "QuotaExceededError");
          offset += written;
          return Promise.resolve();
        },
        close() {
          file.truncate(offset);
          file.flush();
          return Promise.resolve(file.close());
        },
      };
    },
    async *read(name, offset) {
      const file = await (await (await folder()).getFileHandle(name)).getFile();
      yield* chunksOf(file.slice(offset).stream());
    },
    remove: async (name) => (await folder()).removeEntry(name),
    async names() {
      const names: string[] = [];
      for await (const name of (await folder()).keys()) names.push(name);
      return names;
    },
  };
}

/** Rows of IndexedDB, keyed by where each chunk ends. */
export function databaseFiles(database: Database): Files {
  const after = (name: string, offset: number) => IDBKeyRange.bound([name, offset], [name, Infinity], true);
  return {
    append: (name, offset) =>
      Promise.resolve({
        async write(chunk) {
          if (chunk.length === 0) return;
          await database.put(CHUNKS, [name, offset + chunk.length], { offset, bytes: chunk.slice() });
          offset += chunk.length;
        },
        close: () => Promise.resolve(),
      }),
    async *read(name, offset) {
      for (;;) {
        const row = await database.get<{ offset: number; bytes: Bytes }>(CHUNKS, after(name, offset));
        if (!row) return;
        yield row.bytes.subarray(offset - row.offset);
        offset = row.offset + row.bytes.length;
      }
    },
    remove: (name) => database.use((db) => db.delete(CHUNKS, after(name, 0))),
    async names() {
      const keys = await database.use((db) => db.getAllKeys(CHUNKS));
      return [...new Set((keys as [string, number][]).map(([name]) => name))];
    },
  };
}

/** There is none if no blob was ever stored, or if the browser refuses the file system. */
export async function removeOriginFolder(name: string): Promise<void> {
  try {
    await (await navigator.storage.getDirectory()).removeEntry(name, { recursive: true });
  } catch {
    return;
  }
}
