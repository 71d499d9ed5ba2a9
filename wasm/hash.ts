import { createSHA256, type IHasher } from "hash-wasm";

/** Strings are hashed as UTF-8. */
export type Hashable = string | Uint8Array;

let shared: IHasher | undefined;

/** Compiles the WebAssembly behind `hash`. `Replica.open` awaits it; so must anything that hashes sooner. */
export async function loadHashing(): Promise<void> {
  shared ??= await createSHA256();
}

/** The label names the hash's purpose, so that a digest made for one use is worthless for another. */
export const labelled = (label: string): string => `okfhub ${label}\n`;

const begin = (hasher: IHasher, label: string) => hasher.init().update(labelled(label));

/**
 * SHA-256 of the label and the parts, in hex. Parts are simply concatenated: all but the last must have a
 * fixed length or end in a delimiter.
 */
export function hash(label: string, ...parts: readonly Hashable[]): string {
  if (!shared) throw new Error("loadHashing() has not finished");
  begin(shared, label);
  for (const part of parts) shared.update(part);
  return shared.digest();
}

export interface HashStream {
  update(bytes: Uint8Array): void;
  /** The state so far, from which `hashStream` can go on, in this process or another. */
  save(): Uint8Array;
  /** What `hash` gives for the same label and bytes. Ends the stream. */
  digest(): string;
}

export async function hashStream(label: string, saved?: Uint8Array): Promise<HashStream> {
  const hasher = await createSHA256();
  if (saved) hasher.load(saved);
  else begin(hasher, label);
  return {
    update: (bytes) => void hasher.update(bytes),
    save: () => hasher.save(),
    digest: () => hasher.digest(),
  };
}
