import { LRUCache } from "lru-cache";
import { hash } from "../../wasm/hash.ts";
import { type Bytes, concat, fromHex } from "../bytes.ts";
import type { WriterId } from "../ids.ts";
import type { Signer } from "../ports.ts";

export const SIGNATURE_BYTES = 64;

const ED25519 = "Ed25519";
/** What PKCS #8 puts before an Ed25519 seed (RFC 8410). */
const PKCS8_PREFIX = fromHex("302e020100300506032b657004220420");

export const writerOf = (publicKey: Uint8Array): WriterId =>
  hash("writer", publicKey).slice(0, 32) as WriterId;

export const generateKey = (extractable: boolean): Promise<CryptoKeyPair> =>
  crypto.subtle.generateKey(ED25519, extractable, ["sign", "verify"]);

const signerWith = (privateKey: CryptoKey, publicKey: Bytes): Signer => ({
  publicKey,
  sign: async (message) => new Uint8Array(await crypto.subtle.sign(ED25519, privateKey, message)),
});

export async function signerOf(pair: CryptoKeyPair): Promise<Signer> {
  return signerWith(pair.privateKey, new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey)));
}

/** The key that 32 secret bytes stand for. */
export async function signerFromSeed(seed: Uint8Array): Promise<Signer> {
  const key = await crypto.subtle.importKey("pkcs8", concat([PKCS8_PREFIX, seed]), ED25519, true, ["sign"]);
  const { kty, crv, x } = await crypto.subtle.exportKey("jwk", key);
  const publicKey = await crypto.subtle.importKey("jwk", { kty, crv, x }, ED25519, true, ["verify"]);
  return signerOf({ privateKey: key, publicKey });
}

/** A hub checks each record as it comes, mostly under the same few keys. */
const imported = new LRUCache<string, CryptoKey>({ max: 1024 });

/** False, too, for a key that is no key. */
export async function verify(publicKey: Bytes, message: Bytes, signature: Bytes): Promise<boolean> {
  try {
    const name = String.fromCharCode(...publicKey);
    const key =
      imported.get(name) ?? (await crypto.subtle.importKey("raw", publicKey, ED25519, false, ["verify"]));
    imported.set(name, key);
    return await crypto.subtle.verify(ED25519, key, signature, message);
  } catch (error) {
    if (error instanceof DOMException && error.name === "DataError") return false;
    throw error;
  }
}
