import { describe, expect, test } from "vitest";
import { concat, toHex, toUtf8 } from "../bytes.ts";
import { collect } from "./blobs.ts";
import { cipherOf, SEAL_OVERHEAD } from "./cipher.ts";

const SEGMENT = 256 * 1024;
const [HEADER, SEALED_SEGMENT] = [32, SEGMENT + 16];
const cipher = await cipherOf(new Uint8Array(32).fill(1));
const other = await cipherOf(new Uint8Array(32).fill(2));
const corrupt = { code: "corrupt" };

const bytesOf = (length: number) => new Uint8Array(length).map((_, at) => at ^ (at >> 8) ^ (at >> 16));
const cut = (bytes: Uint8Array, size: number) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.slice(at * size, (at + 1) * size));

test("a payload opens only with its key and its envelope, and is never sealed the same way twice", async () => {
  const [plain, envelope] = [toUtf8("a secret"), toUtf8("envelope")];
  const sealed = await cipher.seal(plain, envelope);
  expect(sealed).toHaveLength(plain.length + SEAL_OVERHEAD);
  expect(await cipher.open(sealed, envelope)).toEqual(plain);
  expect(toHex(await cipher.seal(plain, envelope))).not.toBe(toHex(sealed));
  await expect(cipher.open(sealed, toUtf8("another"))).rejects.toMatchObject(corrupt);
  await expect(other.open(sealed, envelope)).rejects.toMatchObject(corrupt);
  await expect(cipher.open(sealed.subarray(0, 5), envelope)).rejects.toMatchObject(corrupt);
});

test("ids and blinded texts depend on the key", () => {
  expect(cipher.id).not.toBe(other.id);
  expect(cipher.blind("notes")).not.toBe(other.blind("notes"));
  expect(cipher.blind("notes")).not.toBe(cipher.blind("plans"));
});

test.each([0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 2 * SEGMENT])(
  "a blob of %i bytes comes back whole, however it is cut into chunks",
  async (length) => {
    const plain = bytesOf(length);
    const sealed = await collect(cipher.sealBlob(cut(plain, 70_001)));
    const opened = await collect(cipher.openBlob(cut(sealed, 9973)));
    expect(Buffer.compare(opened, plain)).toBe(0);
  },
);

describe("a blob that was tampered with does not open", async () => {
  const sealed = await collect(cipher.sealBlob([bytesOf(2 * SEGMENT + 5)]));
  const header = sealed.subarray(0, HEADER);
  const [first, second, last] = cut(sealed.subarray(HEADER), SEALED_SEGMENT);
  test.each([
    ["empty", []],
    ["only its header", [header]],
    ["cut at a segment's end", [header, first, second]],
    ["segments swapped", [header, second, first, last]],
    ["a segment repeated", [header, first, first, second, last]],
    ["a byte added", [sealed, Uint8Array.of(0)]],
    ["another salt", [header.map((byte) => byte ^ 1), first, second, last]],
  ])("%s", async (_, parts) => {
    await expect(collect(cipher.openBlob([concat(parts)]))).rejects.toMatchObject(corrupt);
  });
});
