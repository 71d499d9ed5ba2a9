import { hash } from "../../wasm/hash.ts";
import { type Bytes, concat, fromHex, fromUtf8, toHex, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { type Cipher, VAULT_KEY_BYTES } from "../log/cipher.ts";

const CHECK_BYTES = 3;

const checked = (key: Bytes) => concat([key, fromHex(hash("recovery key", key)).subarray(0, CHECK_BYTES)]);

/** A vault's key for a person to write down: 14 groups of five hex digits, with a check against typing slips. */
export const recoveryKeyOf = (key: Bytes): string =>
  toHex(checked(key))
    .toUpperCase()
    .replace(/.{5}(?!$)/g, "$&-");

/** Forgives case, spacing, and letters that look like digits. Needs `loadHashing`. */
export function parseRecoveryKey(text: string): Bytes {
  const digits = text
    .toLowerCase()
    .replace(/[\s\p{Pd}]/gu, "")
    .replace(/o/g, "0")
    .replace(/[il]/g, "1");
  const key = fromHex(digits).slice(0, VAULT_KEY_BYTES);
  if (key.length === VAULT_KEY_BYTES && toHex(checked(key)) === digits) return key;
  throw new OkfError(
    "no-key",
    "That is not a recovery key. It has 14 groups of five characters: check each.",
  );
}

/** Governance travels in clear, so what it says of an encrypted vault's contents is sealed by itself. */
export const sealText = async (cipher: Cipher, purpose: string, text: string): Promise<string> =>
  toHex(await cipher.seal(toUtf8(text), toUtf8(purpose)));

/** Undefined without the key that sealed it. */
export async function openText(cipher: Cipher | undefined, purpose: string, sealed: string | undefined) {
  if (sealed === undefined) return undefined;
  return cipher?.open(fromHex(sealed), toUtf8(purpose)).then(fromUtf8, () => undefined);
}
