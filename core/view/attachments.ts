import type { Bytes } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { Governance } from "../governance/governance.ts";
import { type Chunks, measure, storeBlob } from "../log/blobs.ts";
import type { Cipher } from "../log/cipher.ts";
import type { BlobStore } from "../ports.ts";
import type { Attachment } from "../vault/page.ts";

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

/** The key that this vault's pages must be encrypted with, if any. */
export function vaultCipher({ keyId }: Governance, cipher: Cipher | undefined): Cipher | undefined {
  if (keyId === undefined) return undefined;
  if (keyId === cipher?.id) return cipher;
  throw new OkfError(
    "no-key",
    "This vault is encrypted, and this replica lacks its key. Join with an invite link.",
  );
}

interface Holder {
  readonly governance: Governance;
  readonly ports: { readonly cipher?: Cipher };
}

/** Whether a replica lacks the key to its vault. */
export const isLocked = ({ governance: { keyId }, ports }: Holder): boolean =>
  keyId !== undefined && keyId !== ports.cipher?.id;

/** Without its key an encrypted vault reads as empty, which must not pass for an answer. */
export function assertUnlocked(replica: Holder): void {
  vaultCipher(replica.governance, replica.ports.cipher);
}
