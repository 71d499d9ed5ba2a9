import type { Bytes } from "../bytes.ts";
import { type Chunks, measure, storeBlob } from "../log/blobs.ts";
import type { Cipher } from "../log/cipher.ts";
import type { BlobStore } from "../ports.ts";
import type { Attachment } from "./page.ts";

export async function storeAttachment(
  blobs: BlobStore,
  cipher: Cipher | undefined,
  chunks: Chunks,
): Promise<Attachment> {
  if (!cipher) {
    const { id, size } = await storeBlob(blobs, chunks);
    return { blob: id, size, digest: id };
  }
  const plain = await measure(chunks);
  const { id: blob } = await storeBlob(blobs, cipher.sealBlob(plain.chunks));
  const { id: digest, size } = plain.result();
  return { blob, size, digest };
}

export function readAttachment(
  blobs: BlobStore,
  cipher: Cipher | undefined,
  { blob }: Attachment,
): AsyncIterable<Bytes> {
  return cipher ? cipher.openBlob(blobs.read(blob)) : blobs.read(blob);
}
