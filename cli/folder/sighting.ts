/** A first look at the touched files, which stores nothing. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textIn } from "../../core/bundle/incoming.ts";
import { parseFile } from "../../core/okf/file.ts";
import { isMarkdown } from "../../core/okf/paths.ts";
import { MAX_TEXT_BYTES } from "../../core/vault/ops.ts";
import { digestOf, digestOfFile } from "./contents.ts";
import type { Sighting } from "./pairing.ts";
import type { Found } from "./walk.ts";

export async function sight(root: string, found: Found, path: string): Promise<Sighting> {
  const file = join(root, found.name);
  if (!isMarkdown(path) || found.stats.size > MAX_TEXT_BYTES) {
    return { ...found, path, digest: await digestOfFile(file, found.stats) };
  }
  const bytes = readFileSync(file);
  const text = bytes.includes("_id:") ? textIn(bytes) : undefined;
  return {
    ...found,
    path,
    digest: digestOf(bytes),
    id: text === undefined ? undefined : parseFile(text).stamp?.id,
  };
}
