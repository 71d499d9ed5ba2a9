import { counted } from "../../core/wording.ts";
import { type CommandSpec, EXIT } from "../command.ts";
import { section, troubles, withProgress } from "../folder/telling.ts";
import { withFolder, type WorkingFolder } from "../folder/working-folder.ts";
import type { Output } from "../output.ts";
import { withReplica } from "../replica/open.ts";

async function materialize(folder: WorkingFolder, out: Output, forceMirror = false) {
  const displaced = forceMirror ? await folder.displace() : undefined;
  const report = await withProgress(out, "Writing files", (update) =>
    folder.materialize({ restore: true }, update),
  );
  return { ...report, pending: (await folder.differences()).changed, displaced };
}

export default {
  examples: ["okfhub materialize", "okfhub materialize --force-mirror"],
  define: (command, context) =>
    command
      .option("--force-mirror", "first move files with changes that are not ingested to .okfhub/displaced")
      .action(async ({ forceMirror }: { forceMirror?: true }) => {
        const { out } = context;
        const report = await withReplica(context, (replica, home) =>
          withFolder(replica, home, (folder) => materialize(folder, out, forceMirror)),
        );
        const { written, removed, pending, awaited, failed, displaced } = report;
        out.result(report, [
          `Wrote ${counted(written.length, "file")} and removed ${removed.length}.`,
          ...(displaced ? [`The files that were in the way are in ${displaced}.`] : []),
          ...section("Yet to come (`okfhub sync`)", awaited),
          ...section("Pending ingest, and left as they are (`okfhub ingest`)", pending),
        ]);
        for (const trouble of troubles(undefined, { ...report, pending: [] })) out.warn(trouble);
        if (pending.length + failed.length > 0) process.exitCode = EXIT.error;
      }),
} satisfies CommandSpec;
