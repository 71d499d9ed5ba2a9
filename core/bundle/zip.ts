import {
  BlobReader,
  type FileEntry,
  Uint8ArrayReader,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { type Bytes, toUtf8 } from "../bytes.ts";
import { messageOf, OkfError } from "../errors.ts";
import type { Replica } from "../replica.ts";
import { bundleFiles, isHere, type OnProgress } from "./files.ts";
import { chunksOf, type Remark, type Source, type SourceFile } from "./source.ts";

const MAX_ENTRIES = 200_000;
const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;
/** Past the first 256 MiB, a zip may unpack to this many times its own size. Text packs to about a fifth. */
const MAX_RATIO = 100;
const FREE_BYTES = 256 * 1024 ** 2;

const ESCAPES = /^(?:\/|[a-z]:\/)|(?:^|\/)\.\.(?:\/|$)/i;

/**
 * The files in a zip, which are unpacked only as they are read. Where one folder holds them all, it is taken for
 * the root. A zip with a name that leads out of it, or that would unpack to too much, is refused whole.
 */
export async function zipSources(zip: Blob): Promise<Source> {
  const entries = await entriesOf(zip);
  const visible = [...entries.keys()].filter((path) => !/^(?:\.|__MACOSX\/)/.test(path));
  const top = /^[^/]+\//.exec(visible[0] ?? "")?.[0] ?? "";
  const root = visible.every((path) => path.startsWith(top)) ? top : "";
  const [files, skipped]: [SourceFile[], Remark[]] = [[], []];
  for (const [name, entry] of entries) {
    const path = name.startsWith(root) ? name.slice(root.length) : name;
    if (entry.symlink) skipped.push({ path, message: "a symbolic link" });
    else if (!name.startsWith("__MACOSX/"))
      files.push({ path, size: entry.uncompressedSize, read: () => unpack(entry) });
  }
  return { files, skipped };
}

async function entriesOf(zip: Blob): Promise<Map<string, FileEntry>> {
  const reader = new ZipReader(new BlobReader(zip), { useWebWorkers: false, checkCrc32: true });
  const entries = new Map<string, FileEntry>();
  const limit = Math.min(MAX_UNPACKED_BYTES, FREE_BYTES + zip.size * MAX_RATIO);
  let [count, unpacked] = [0, 0];
  try {
    for await (const entry of reader.getEntriesGenerator({ filenameValidation: "tolerant" })) {
      const name = entry.filename.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
      const refuse = (code: "invalid-path" | "limit" | "unsupported" | "invalid", reason: string) =>
        new OkfError(
          code,
          `This zip ${reason}, so nothing was imported. If you trust it, unpack it and import the folder.`,
        );
      if (ESCAPES.test(name) && name !== "/")
        throw refuse("invalid-path", `has a name that leads out of it, ${JSON.stringify(name)}`);
      if (entry.encrypted) throw refuse("unsupported", "has a password");
      if (entries.has(name)) throw refuse("invalid", `has two files named ${JSON.stringify(name)}`);
      if (++count > MAX_ENTRIES) throw refuse("limit", `has more than ${MAX_ENTRIES} entries`);
      if ((unpacked += entry.uncompressedSize) > limit)
        throw refuse("limit", `unpacks to over ${Math.floor(limit / 2 ** 20)} MiB`);
      if (!entry.directory && !name.endsWith("/")) entries.set(name, entry);
    }
  } catch (cause) {
    if (cause instanceof OkfError) throw cause;
    throw new OkfError(
      "invalid",
      `This is not a whole zip file (${messageOf(cause)}). Make or download it again.`,
      { cause },
    );
  }
  return entries;
}

/** What `produce` writes, as it writes it. Fails if `produce` does, even after the last byte. */
async function* piped(produce: (sink: WritableStream<Bytes>) => Promise<unknown>): AsyncIterable<Bytes> {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Bytes, Bytes>({
    start: (controller) => void (fail = (error) => controller.error(error)),
  });
  const produced = produce(writable);
  produced.catch((error: unknown) => fail(error));
  yield* chunksOf(readable);
  await produced;
}

/** The library fails an entry as soon as it gives more bytes than its header said. */
const unpack = (entry: FileEntry) => piped((sink) => entry.getData(sink));

export interface ExportOptions {
  readonly onProgress?: OnProgress;
  /** Told of each attachment that is left out because this replica lacks its bytes. Without it, the export fails. */
  readonly onMissing?: (path: string) => void;
}

/** The bundle as a zip, made as it is read. */
export const exportZip = (
  replica: Replica,
  { onProgress, onMissing }: ExportOptions = {},
): AsyncIterable<Bytes> =>
  piped(async (sink) => {
    const writer = new ZipWriter(sink, { useWebWorkers: false });
    for await (const file of bundleFiles(replica, onProgress)) {
      const { path, attachment, page } = file;
      const lastModDate = new Date(page?.changed.at ?? replica.ports.clock.now());
      if (!attachment) await writer.add(path, new Uint8ArrayReader(toUtf8(file.text)), { lastModDate });
      else if (await isHere(replica, file)) {
        const source = { readable: streamOf(replica.readAttachment(attachment)), size: attachment.size };
        await writer.add(path, source, { lastModDate, level: 0 });
      } else if (onMissing) onMissing(path);
      else
        throw new OkfError("not-found", `${path} has not reached this device yet. Sync, and export again.`);
    }
    await writer.close();
  });

function streamOf(chunks: AsyncIterable<Bytes>): ReadableStream<Bytes> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}
