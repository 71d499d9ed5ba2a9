import { hashStream } from "../../wasm/hash.ts";
import { type Bytes, concat } from "../bytes.ts";
import type { BlobId } from "../ids.ts";
import type { BlobStore } from "../ports.ts";

export type Chunks = AsyncIterable<Bytes> | Iterable<Bytes>;

/** Passes bytes through, and then knows what they are called. */
export async function measure(chunks: Chunks) {
  const hasher = await hashStream("blob");
  let size = 0;
  async function* pass(): AsyncIterable<Bytes> {
    for await (const chunk of chunks) {
      hasher.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  return { chunks: pass(), result: () => ({ id: hasher.digest() as BlobId, size }) };
}

/** Resolves once the blob is durable. */
export async function storeBlob(blobs: BlobStore, chunks: Chunks): Promise<{ id: BlobId; size: number }> {
  const measured = await measure(chunks);
  const writer = await blobs.write();
  try {
    for await (const chunk of measured.chunks) await writer.write(chunk);
    const blob = measured.result();
    await writer.keep(blob.id);
    return blob;
  } catch (error) {
    await writer.discard();
    throw error;
  }
}

export async function collect(chunks: Chunks): Promise<Bytes> {
  const parts: Bytes[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return concat(parts);
}

export const readBlob = (blobs: BlobStore, id: BlobId): Promise<Bytes> => collect(blobs.read(id));
