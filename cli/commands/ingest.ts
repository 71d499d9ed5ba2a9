import { type CommandSpec, EXIT } from "../command.ts";
import { changeLines, section, spellRemark, troubles, withProgress } from "../folder/telling.ts";
import { withFolder } from "../folder/working-folder.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub ingest", "okfhub ingest --yes"],
  define: (command, context) =>
    command
      .option("-y, --yes", "move the pages of missing files to the trash")
      .action(async ({ yes }: { yes?: true }) => {
        const { out } = context;
        const report = await withReplica(context, (replica, home) =>
          withFolder(replica, home, (folder) =>
            withProgress(out, "Reading files", (update) =>
              folder.ingest({ deletions: yes && "all" }, update),
            ),
          ),
        );
        const { changes, waiting, pending, warnings, skipped } = report;
        out.result({ changes, waiting, pending, warnings, skipped }, [
          ...(changes.length > 0 ? changeLines(changes) : ["No file has changed."]),
          ...section("Skipped", skipped.map(spellRemark)),
          ...section("Missing", waiting),
        ]);
        for (const trouble of troubles(report)) out.warn(trouble);
        if (pending.length > 0) process.exitCode = EXIT.error;
      }),
} satisfies CommandSpec;
