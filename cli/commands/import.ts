import { openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { importFiles, type ImportOptions, type ImportReport } from "../../core/bundle/import.ts";
import type { Source } from "../../core/bundle/source.ts";
import type { Archive } from "../../core/bundle/zip-directory.ts";
import { OkfError } from "../../core/errors.ts";
import { counted } from "../../core/wording.ts";
import { type CommandSpec, EXIT } from "../command.ts";
import { sourceFile } from "../folder/contents.ts";
import { inStep } from "../folder/in-step.ts";
import { Names } from "../folder/names.ts";
import { section, spellRemark, withProgress } from "../folder/telling.ts";
import { walk } from "../folder/walk.ts";
import type { Line } from "../output.ts";
import { withReplica } from "../replica/open.ts";

/** Stays open until the command ends. A `Blob` would open the file again for every slice. */
function archiveAt(path: string, size: number): Archive {
  const descriptor = openSync(path, "r");
  const read = (start: number, end: number) => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    if (bytes.length > 0) readSync(descriptor, bytes, { position: start });
    return Promise.resolve(bytes.buffer);
  };
  return { size, slice: (start, end) => ({ arrayBuffer: () => read(start, end) }) };
}

async function sourceAt(given: string): Promise<Source> {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new OkfError("not-found", `There is no folder or zip at ${given}. Check the path.`);
  const path = realpathSync.native(given);
  if (stats.isFile() && /\.zip$/i.test(given)) {
    return (await import("../../core/bundle/zip.ts")).zipSources(archiveAt(path, stats.size));
  }
  const root = stats.isDirectory() ? path : dirname(path);
  const listing = walk(root, [stats.isDirectory() ? "" : basename(path)]);
  const names = new Names();
  return {
    ...listing,
    files: listing.files.map((found) => sourceFile(root, found, names.pathOf(found.name))),
  };
}

function linesOf({
  pages,
  attachments,
  replaced,
  unchanged,
  skipped,
  warnings,
  failed,
}: ImportReport): Line[] {
  const also = [
    replaced > 0 ? ` Replaced ${replaced}.` : "",
    unchanged > 0 ? ` The vault had ${counted(unchanged, "file")} already.` : "",
  ];
  return [
    ...section("Skipped", skipped.map(spellRemark)),
    ...section("Imported, with a warning", warnings.map(spellRemark)),
    ...section("Not imported", failed.map(spellRemark)),
    `Imported ${counted(pages, "page")} and ${counted(attachments, "attachment")}.${also.join("")}`,
  ];
}

export default {
  examples: ["okfhub import ~/old-notes", "okfhub import handbook.zip --into handbook"],
  define: (command, context) =>
    command
      .argument("<source>", "a folder, a zip or one file, which is left untouched")
      .option("--into <folder>", "put the files in this folder of the vault")
      .option(
        "--replace",
        "make a file the next revision of the page at its path, rather than a copy beside it",
      )
      .option("--log-only", "leave the working folder's files alone")
      .action(async (path: string, { logOnly, ...options }: ImportOptions & { logOnly?: true }) => {
        const { out } = context;
        const source = await sourceAt(context.resolve(path));
        const report = await (logOnly ? withReplica : inStep)(context, (replica) =>
          withProgress(out, "Importing", (onProgress) =>
            importFiles(replica, source, { ...options, onProgress }),
          ),
        );
        out.result(report, linesOf(report));
        if (report.failed.length > 0) process.exitCode = EXIT.error;
      }),
} satisfies CommandSpec;
