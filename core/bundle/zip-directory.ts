/**
 * The list at the end of a zip (PKWARE's APPNOTE, 4.3.12 to 4.3.16). fflate reads it only from a zip that is whole
 * in memory, and nothing else tells a zip's names and sizes before any of it is unpacked.
 */
import { textIn } from "./incoming.ts";

/** As much of a `Blob` as it takes. */
export interface Archive {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export interface ZipEntry {
  readonly name: string;
  readonly size: number;
  readonly packedSize: number;
  /** Of its local header. */
  readonly offset: number;
  readonly method: number;
  readonly crc: number;
  readonly encrypted: boolean;
  readonly symlink: boolean;
}

const END = 0x06054b50;
const END_BYTES = 22;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_FIELD = 1;
const IN_ZIP64_FIELD = 0xffffffff;
const HEADER = 0x02014b50;
const HEADER_BYTES = 46;
const MAX_DIRECTORY_BYTES = 128 * 1024 * 1024;
const SYMLINK_MODE = 0xa;

/** The upper half of the code page that Windows writes names in. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

export const viewOf = async (zip: Archive, start: number, length: number): Promise<DataView<ArrayBuffer>> =>
  new DataView(await zip.slice(start, start + length).arrayBuffer());

/** Throws a `RangeError` for what is no zip, or only part of one. */
export async function* zipEntries(zip: Archive): AsyncIterable<ZipEntry> {
  const directory = await directoryOf(zip);
  for (let at = 0; at < directory.byteLength;) {
    const [u16, u32] = [
      (to: number) => directory.getUint16(at + to, true),
      (to: number) => directory.getUint32(at + to, true),
    ];
    if (u32(0) !== HEADER) throw new RangeError("Not a header");
    const [nameBytes, extraBytes] = [u16(28), u16(30)];
    const name = new Uint8Array(directory.buffer, at + HEADER_BYTES, nameBytes);
    const wide = wideNumbers(new DataView(directory.buffer, at + HEADER_BYTES + nameBytes, extraBytes));
    const number = (to: number) => (u32(to) === IN_ZIP64_FIELD ? (wide.shift() ?? Infinity) : u32(to));
    yield {
      name:
        textIn(name) ?? Array.from(name, (byte) => CP437[byte - 128] ?? String.fromCharCode(byte)).join(""),
      size: number(24),
      packedSize: number(20),
      offset: number(42),
      method: u16(10),
      crc: u32(16),
      encrypted: (u16(8) & 1) === 1,
      symlink: u32(38) >>> 28 === SYMLINK_MODE,
    };
    at += HEADER_BYTES + nameBytes + extraBytes + u16(32);
  }
}

async function directoryOf(zip: Archive): Promise<DataView<ArrayBuffer>> {
  const length = Math.min(zip.size, ZIP64_LOCATOR_BYTES + END_BYTES + 0xffff);
  const tail = await viewOf(zip, zip.size - length, length);
  let end = length - END_BYTES;
  while (tail.getUint32(end, true) !== END) end--;
  let [size, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  const locator = end - ZIP64_LOCATOR_BYTES;
  if (locator >= 0 && tail.getUint32(locator, true) === ZIP64_LOCATOR) {
    const wide = await viewOf(zip, Number(tail.getBigUint64(locator + 8, true)), 56);
    [size, start] = [Number(wide.getBigUint64(40, true)), Number(wide.getBigUint64(48, true))];
  }
  if (size > MAX_DIRECTORY_BYTES || start + size > zip.size) throw new RangeError("Not a directory");
  return viewOf(zip, start, size);
}

/** The sizes and the offset that did not fit their headers, in that order. */
function wideNumbers(extra: DataView): number[] {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) !== ZIP64_FIELD) continue;
    const length = extra.getUint16(at + 2, true) >> 3;
    return Array.from({ length }, (_, index) => Number(extra.getBigUint64(at + 4 + 8 * index, true)));
  }
  return [];
}
