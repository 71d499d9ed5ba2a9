import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { labelled } from "../../wasm/hash.ts";
import { SMALL_BYTES, type SourceFile } from "../../core/bundle/source.ts";
import { readChunks } from "../store/blobs.ts";
import type { Found } from "./walk.ts";

// Whole folders pass through this, and Node's own SHA-256 uses the processor's instructions for it.
const hasher = () => createHash("sha256").update(labelled("blob"));

/** What an attachment's digest is. */
export const digestOf = (bytes: Uint8Array | string): string => hasher().update(bytes).digest("hex");

export const sourceFile = (root: string, { name, stats }: Found, path: string): SourceFile => ({
  path,
  size: stats.size,
  digest: digestOf,
  read: () => (stats.size > SMALL_BYTES ? readChunks(join(root, name)) : [readFileSync(`${root}/${name}`)]),
});

/** In constant memory. */
export async function digestOfFile(file: string, { size }: Found["stats"]): Promise<string> {
  if (size <= SMALL_BYTES) return digestOf(readFileSync(file));
  const whole = hasher();
  for await (const chunk of readChunks(file)) whole.update(chunk);
  return whole.digest("hex");
}
