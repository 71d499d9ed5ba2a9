/** Files that hold bytes that the vault has not seen. */
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../replica/home.ts";
import { digestOfFile } from "./contents.ts";
import type { Manifest } from "./manifest.ts";
import type { Found } from "./walk.ts";

/** A file that cannot be read counts as changed. */
export async function changedAmong(
  { dir }: Home,
  manifest: Manifest,
  touched: readonly Found[],
): Promise<string[]> {
  const changed: string[] = [];
  for (const { name, stats } of touched) {
    const known = manifest.entries.get(name)?.digest;
    if (!known || known !== (await digestOfFile(join(dir, name), stats).catch(() => undefined)))
      changed.push(name);
  }
  return changed;
}

export function displace({ dir, state }: Home, names: readonly string[]): string | undefined {
  const shelter = join(state, "displaced", new Date().toISOString().replaceAll(":", "-"));
  for (const name of names) {
    mkdirSync(dirname(join(shelter, name)), { recursive: true });
    renameSync(join(dir, name), join(shelter, name));
  }
  return names.length > 0 ? shelter : undefined;
}
