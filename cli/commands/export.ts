import { readdirSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { OkfError } from "../../core/errors.ts";
import { assertUnlocked } from "../../core/view/attachments.ts";
import { counted } from "../../core/wording.ts";
import { replicaAtCheckpoint } from "../checkpoints.ts";
import { type CommandSpec, type Context, EXIT } from "../command.ts";
import { exportToFolder, exportToZip } from "../folder/export.ts";
import { section, spellRemark, troubles, withProgress } from "../folder/telling.ts";
import { FolderRules } from "../folder/walk.ts";
import { withFolder } from "../folder/working-folder.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";
import { ifPresent } from "../system-error.ts";

function isInBundle(home: Home, target: string, isFolder: boolean): boolean {
  const name = relative(home.dir, target).replaceAll(sep, "/");
  return (
    !home.bare &&
    !isAbsolute(name) &&
    !/^\.\.(?:\/|$)/.test(name) &&
    !new FolderRules(home.dir).outside(name, isFolder)
  );
}

async function run(context: Context, target: string, at: string | undefined): Promise<void> {
  const { out } = context;
  const isZip = /\.zip$/i.test(target);
  if (!isZip && ifPresent(() => readdirSync(target))?.some((name) => !name.startsWith("."))) {
    throw new OkfError(
      "exists",
      `${target} has files in it. Export to an empty folder, or to one that does not exist.`,
    );
  }
  const report = await withReplica(context, async (replica, home) => {
    assertUnlocked(replica);
    if (isInBundle(home, target, !isZip)) {
      const advice = "Export to a place outside it, or name that place in .okfignore.";
      throw new OkfError(
        "invalid-path",
        `${target} is inside the vault's folder, and would be taken in. ${advice}`,
      );
    }
    if (!home.bare && at === undefined) {
      for (const trouble of troubles(await withFolder(replica, home, (folder) => folder.ingest())))
        out.warn(trouble);
    }
    const source = at === undefined ? replica : await replicaAtCheckpoint(replica, home, at);
    const result = await withProgress(out, "Exporting", (update) =>
      (isZip ? exportToZip : exportToFolder)(source, target, update),
    );
    return { target, ...(await source.pages.count()), failed: result };
  });
  out.result(report, [
    ...section("Left out", report.failed.map(spellRemark)),
    `Exported a vault of ${counted(report.pages, "page")} and ${counted(report.attachments, "attachment")} to ${target}.`,
  ]);
  if (report.failed.length > 0) process.exitCode = EXIT.error;
}

export default {
  examples: ["okfhub export ../bundle", "okfhub export ../notes-v1.zip --at v1"],
  define: (command, context) =>
    command
      .argument("<target>", "an empty folder, or a name that ends in .zip")
      .option("--at <checkpoint>", "the vault as it was at this checkpoint")
      .action((target: string, { at }: { at?: string }) => run(context, context.resolve(target), at)),
} satisfies CommandSpec;
