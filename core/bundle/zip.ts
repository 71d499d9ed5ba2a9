import { Inflate, Zip, ZipDeflate, ZipPassThrough } from "fflate";
import type { Bytes } from "../bytes.ts";
import { type ErrorCode, OkfError } from "../errors.ts";
import type { Replica } from "../replica.ts";
import { grouped } from "../wording.ts";
import { bundleFiles, bytesOf, isHere, type OnProgress } from "./files.ts";
import type { Remark, Source, SourceFile } from "./source.ts";
import { type Archive, viewOf, zipEntries, type ZipEntry } from "./zip-directory.ts";

const MAX_ENTRIES = 200_000;
const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;
/** Past the first 256 MiB, a zip may unpack to this many times its own size. Text packs to about a fifth. */
const MAX_RATIO = 100;
const FREE_BYTES = 256 * 1024 ** 2;
/** What a zip holds without its 64-bit extension, which fflate does not write. */
const MAX_WRITTEN = { entries: 0xffff, bytes: 0xffff0000 };

const [STORED, DEFLATED] = [0, 8];
const LOCAL_HEADER_BYTES = 30;
/** Unpacks to at most a thousand times as much. */
const PACKED_CHUNK_BYTES = 64 * 1024;
const ESCAPES = /^(?:\/.|[a-z]:\/)|(?:^|\/)\.\.(?:\/|$)/i;

/**
 * The files in a zip, which are unpacked only as they are read. Where one folder holds them all, it is taken for
 * the root. A zip with a name that leads out of it, or that would unpack to too much, is refused whole.
 */
export async function zipSources(zip: Archive): Promise<Source> {
  const entries = await filesIn(zip).catch((cause: unknown) => {
    if (!(cause instanceof RangeError)) throw cause;
    throw new OkfError("invalid", "This is not a whole zip file. Make or download it again.", { cause });
  });
  const visible = [...entries.keys()].filter((path) => !path.startsWith("."));
  const top = /^[^/]+\//.exec(visible[0] ?? "")?.[0] ?? "";
  const root = visible.every((path) => path.startsWith(top)) ? top : "";
  const [files, skipped]: [SourceFile[], Remark[]] = [[], []];
  for (const [name, entry] of entries) {
    const path = name.startsWith(root) ? name.slice(root.length) : name;
    if (entry.symlink) skipped.push({ path, message: "a symbolic link" });
    else files.push({ path, size: entry.size, read: () => unpack(zip, entry) });
  }
  return { files, skipped };
}

const refusal = (code: ErrorCode, reason: string) =>
  new OkfError(
    code,
    `This zip ${reason}, so nothing was imported. If you trust it, unpack it and import the folder.`,
  );

async function filesIn(zip: Archive): Promise<Map<string, ZipEntry>> {
  const files = new Map<string, ZipEntry>();
  const limit = Math.min(MAX_UNPACKED_BYTES, FREE_BYTES + zip.size * MAX_RATIO);
  let [count, unpacked] = [0, 0];
  for await (const entry of zipEntries(zip)) {
    const name = entry.name.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
    if (ESCAPES.test(name))
      throw refusal("invalid-path", `has a name that leads out of it, ${JSON.stringify(name)}`);
    if (files.has(name)) throw refusal("invalid", `has two files named ${JSON.stringify(name)}`);
    if (entry.encrypted) throw refusal("unsupported", "has a password");
    if (entry.method !== STORED && entry.method !== DEFLATED)
      throw refusal("unsupported", "is not packed with Deflate");
    if (++count > MAX_ENTRIES) throw refusal("limit", `has more than ${grouped(MAX_ENTRIES)} entries`);
    if ((unpacked += entry.size) > limit)
      throw refusal("limit", `unpacks to over ${grouped(Math.floor(limit / 2 ** 20))} MiB`);
    if (!/(?:^|\/)$|^__MACOSX\//.test(name)) files.set(name, entry);
  }
  return files;
}

/** Fails as soon as the entry gives more bytes than it said, and at the end if they are not the right ones. */
async function* unpack(
  zip: Archive,
  { name, offset, packedSize, method, size, crc }: ZipEntry,
): AsyncIterable<Bytes> {
  const damaged = () => new OkfError("corrupt", "It is damaged in the zip. Make or download the zip again.");
  const header = await viewOf(zip, offset, LOCAL_HEADER_BYTES);
  if (header.byteLength < LOCAL_HEADER_BYTES) throw damaged();
  const start = offset + LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
  if (start + packedSize > zip.size) throw damaged();

  const ready: Bytes[] = [];
  // It counts and checksums what passes through it.
  const meter = new ZipPassThrough(name);
  meter.ondata = (_, chunk) => ready.push(chunk);
  const unpacker = method === STORED ? meter : new Inflate((chunk, last) => meter.push(chunk, last));
  for (let at = 0; at < packedSize; at += PACKED_CHUNK_BYTES) {
    const { buffer } = await viewOf(zip, start + at, Math.min(PACKED_CHUNK_BYTES, packedSize - at));
    unpacker.push(new Uint8Array(buffer), at + PACKED_CHUNK_BYTES >= packedSize);
    if (meter.size > size) throw damaged();
    yield* ready.splice(0);
  }
  if (meter.size !== size || meter.crc >>> 0 !== crc) throw damaged();
}

export interface ExportOptions {
  readonly onProgress?: OnProgress;
  /** Told of each attachment that is left out because this replica lacks its bytes. Without it, the export fails. */
  readonly onMissing?: (path: string) => void;
}

/** The bundle as a zip, made as it is read. */
export async function* exportZip(
  replica: Replica,
  { onProgress, onMissing }: ExportOptions = {},
): AsyncIterable<Bytes> {
  const ready: Bytes[] = [];
  let [entries, bytes] = [0, 0];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    if ((bytes += chunk.length) > MAX_WRITTEN.bytes || entries > MAX_WRITTEN.entries) {
      throw new OkfError(
        "limit",
        "A zip holds at most 65,535 files and 4 GiB. Export to a folder, on the command line.",
      );
    }
    ready.push(chunk);
  });
  for await (const file of bundleFiles(replica, onProgress)) {
    if (onMissing && !(await isHere(replica, file))) {
      onMissing(file.path);
      continue;
    }
    // Attachments are mostly packed already.
    const entry = file.attachment
      ? new ZipPassThrough(file.path)
      : new ZipDeflate(file.path, { level: 3, mem: 4 });
    entries++;
    zip.add(entry);
    for await (const chunk of bytesOf(replica, file)) {
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
