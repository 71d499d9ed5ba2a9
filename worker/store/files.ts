/** The two places where a browser can keep a blob's bytes. */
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
}

const CHUNK_BYTES = 1024 * 1024;

/** The origin private file system. Only a dedicated worker can write there. */
export function originFiles(folderName: string): Files {
  const folder = async () => (await navigator.storage.getDirectory()).getDirectoryHandle(folderName, { create: true });
  return {
    async append(name, offset) {
      const handle = await (await folder()).getFileHandle(name, { create: true });
      const file = await handle.createSyncAccessHandle();
      return {
        write(chunk) {
          const written = file.write(chunk, { at: offset });
          if (written !== chunk.length) throw new DOMException("The disk is full", "QuotaExceededError");
          offset += written;
          return Promise.resolve();
        },
        close() {
          file.flush();
          return Promise.resolve(file.close());
        },
      };
    },
    async *read(name, offset) {
      const file = await (await (await folder()).getFileHandle(name)).getFile();
      for (let at = offset; at < file.size; at += CHUNK_BYTES) {
        yield new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer());
      }
    },
    remove: async (name) => (await folder()).removeEntry(name),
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
  };
}
