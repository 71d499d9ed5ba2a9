import type { Stats } from "node:fs";

export type FileStats = Pick<Stats, "size" | "mtimeMs" | "ctimeMs" | "birthtimeMs" | "ino">;

/** Node's own object holds four dates besides, which a walk would have the garbage collector copy for every file. */
export const slim = ({ size, mtimeMs, ctimeMs, birthtimeMs, ino }: Stats): FileStats => ({
  size,
  mtimeMs,
  ctimeMs,
  birthtimeMs,
  ino,
});

const numbers = new Float64Array(4);
const words = new Uint32Array(numbers.buffer);

/** Signatures lie below this, so that the sum of two is exact. */
const RANGE = 2 ** 52;

/** A hash of a file's name, size, timestamps and inode. It runs for every file of a folder, so it makes no string. */
export function signatureOf(name: string, { size, mtimeMs, ctimeMs, ino }: FileStats): number {
  numbers[0] = size;
  numbers[1] = mtimeMs;
  numbers[2] = ctimeMs;
  numbers[3] = ino;
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = -words.length; at < name.length + 2; at++) {
    // Two rounds past the name's end spread its last letters.
    const word = at < 0 ? (words[words.length + at] ?? 0) : name.charCodeAt(at) | 0;
    low = Math.imul(low ^ word, 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high + low, 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 0) * 2 ** 20 + (low >>> 12);
}

/** The checksum of a set of files, with one more or, negated, one fewer. Two sets with equal checksums are taken to be equal. */
export const withSignature = (checksum: number, signature: number): number =>
  (((checksum + signature) % RANGE) + RANGE) % RANGE;

/** A deleted file's number is soon used again, so its birth time counts too. */
export const inodeOf = ({ ino, birthtimeMs }: FileStats): string => `${ino} ${birthtimeMs}`;
