import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { hashStream } from "../../wasm/hash.ts";
import { digestOf } from "../../core/bundle/incoming.ts";
import type { SourceFile } from "../../core/bundle/source.ts";
import { readChunks } from "../store/blobs.ts";
import type { Found } from "./walk.ts";

/** Up to this size, one call reads a file sooner than a stream opens it. */
const SMALL_BYTES = 1024 * 1024;

export const sourceFile = (root: string, { name, stats }: Found, path: string): SourceFile => ({
  path,
  size: stats.size,
  read: () => (stats.size > SMALL_BYTES ? readChunks(join(root, name)) : [readFileSync(`${root}/${name}`)]),
});

/** In constant memory. */
export async function digestOfFile(file: string, { size }: Stats): Promise<string> {
  if (size <= SMALL_BYTES) return digestOf(readFileSync(file));
  const hasher = await hashStream("blob");
  for await (const chunk of readChunks(file)) hasher.update(chunk);
  return hasher.digest();
}
