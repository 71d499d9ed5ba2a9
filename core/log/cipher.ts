import { hash, loadHashing } from "../../wasm/hash.ts";
import { type Bytes, concat, fromHex } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { systemRandom } from "../ports.ts";
import type { Chunks } from "./blobs.ts";

export const VAULT_KEY_BYTES = 32;

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const SALT_BYTES = 24;
const SEGMENT_BYTES = 256 * 1024;

/** What `seal` adds to a payload's length. */
export const SEAL_OVERHEAD = NONCE_BYTES + TAG_BYTES;

/** An encrypted vault's key, as AES-256-GCM. Opening fails with `corrupt` unless every byte is as it was sealed. */
export interface Cipher {
  /** In hex. Names the key and gives nothing of it away. */
  readonly id: string;
  /** The key itself, for invite links and the recovery key. */
  readonly key: Bytes;
  seal(plain: Bytes, associated: Bytes): Promise<Bytes>;
  open(sealed: Bytes, associated: Bytes): Promise<Bytes>;
  /** In constant memory. */
  sealBlob(chunks: Chunks): AsyncIterable<Bytes>;
  /** Yields only what it has authenticated, and fails at the end if the blob was cut short. */
  openBlob(chunks: Chunks): AsyncIterable<Bytes>;
  /** A keyed hash: those who hold the key can compare it, and a hub cannot test a guess against it. */
  blind(text: string): string;
}

export async function cipherOf(key: Bytes): Promise<Cipher> {
  if (key.length !== VAULT_KEY_BYTES) {
    throw new OkfError("no-key", "That is not a vault's key. Copy the whole of it, and try again.");
  }
  await loadHashing();
  const derive = (label: string, salt: Bytes | string = "") =>
    crypto.subtle.importKey("raw", fromHex(hash(label, key, salt)), "AES-GCM", false, ["encrypt", "decrypt"]);
  const id = hash("key id", key).slice(0, 16);
  const idBytes = fromHex(id);
  const payloadKey = await derive("payload key");

  return {
    id,
    key,
    async seal(plain, associated) {
      const nonce = systemRandom(NONCE_BYTES);
      return concat([nonce, await encrypt(payloadKey, nonce, associated, plain)]);
    },
    open: (sealed, associated) =>
      decrypt(payloadKey, sealed.subarray(0, NONCE_BYTES), associated, sealed.subarray(NONCE_BYTES)),

    // A blob is the key's id and a salt, then segments. The salt gives each blob a key of its own, so a
    // segment's place can be its nonce, and segments cannot be swapped, repeated or dropped.
    async *sealBlob(chunks) {
      const header = concat([idBytes, systemRandom(SALT_BYTES)]);
      const blobKey = await derive("blob key", header);
      yield header;
      for await (const { bytes, index, last } of segments(chunks, () => SEGMENT_BYTES)) {
        yield await encrypt(blobKey, segmentNonce(index, last), idBytes, bytes);
      }
    },
    async *openBlob(chunks) {
      const sizeOf = (index: number) =>
        index === 0 ? idBytes.length + SALT_BYTES : SEGMENT_BYTES + TAG_BYTES;
      let blobKey: CryptoKey | undefined;
      for await (const { bytes, index, last } of segments(chunks, sizeOf)) {
        if (blobKey) yield await decrypt(blobKey, segmentNonce(index - 1, last), idBytes, bytes);
        else if (last) throw undecryptable();
        else blobKey = await derive("blob key", bytes);
      }
    },
    blind: (text) => hash("blinded", key, text).slice(0, 32),
  };
}

async function encrypt(key: CryptoKey, iv: Bytes, additionalData: Bytes, plain: Bytes): Promise<Bytes> {
  return new Uint8Array(await crypto.subtle.encrypt({ name: "AES-GCM", iv, additionalData }, key, plain));
}

async function decrypt(key: CryptoKey, iv: Bytes, additionalData: Bytes, sealed: Bytes): Promise<Bytes> {
  try {
    return new Uint8Array(await crypto.subtle.decrypt({ name: "AES-GCM", iv, additionalData }, key, sealed));
  } catch (cause) {
    throw undecryptable(cause);
  }
}

const undecryptable = (cause?: unknown) =>
  new OkfError("corrupt", "Encrypted data is damaged, or was made with another key.", { cause });

function segmentNonce(index: number, last: boolean): Bytes {
  const nonce = new DataView(new ArrayBuffer(NONCE_BYTES));
  nonce.setUint32(0, Number(last));
  nonce.setBigUint64(4, BigInt(index));
  return new Uint8Array(nonce.buffer);
}

/** Cuts a stream into pieces of the given sizes. The last may be short, and is empty only if the stream is. */
async function* segments(chunks: Chunks, sizeOf: (index: number) => number) {
  let index = 0;
  let segment = new Uint8Array(sizeOf(index));
  let filled = 0;
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length;) {
      if (filled === segment.length) {
        yield { bytes: segment, index, last: false };
        [segment, filled] = [new Uint8Array(sizeOf(++index)), 0];
      }
      const piece = chunk.subarray(offset, offset + segment.length - filled);
      segment.set(piece, filled);
      filled += piece.length;
      offset += piece.length;
    }
  }
  yield { bytes: segment.subarray(0, filled), index, last: true };
}
