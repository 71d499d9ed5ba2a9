import { keyOf, vaultName } from "../../core/people/found.ts";
import type { Replica } from "../../core/replica.ts";
import { readWarnings } from "../../core/sync/warnings.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { section } from "../folder/telling.ts";
import { withFolder } from "../folder/working-folder.ts";
import { type Line, styled } from "../output.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

async function statusOf(replica: Replica, home: Home) {
  const { pages, vault = null, writer, log } = replica;
  const flags = await pages.flags();
  return {
    dir: home.dir,
    bare: home.bare,
    vault,
    name: vault && (await vaultName(replica)),
    writer,
    ...(await pages.count()),
    conflicts: flags.filter(({ kind }) => kind === "conflict" || kind === "collision").length,
    flags: flags.length,
    warnings: (await readWarnings(replica)).length,
    locked: replica.governance.keyId !== undefined && !keyOf(replica),
    lackingBlobs: (await log.lackingBlobs()).length,
    viewHash: await pages.viewHash(),
    folder: home.bare ? undefined : await withFolder(replica, home, (folder) => folder.differences()),
  };
}

function linesOf(status: Awaited<ReturnType<typeof statusOf>>): Line[] {
  const { name, dir, conflicts, flags, warnings, lackingBlobs, folder } = status;
  if (name === null) return [`${dir} holds no vault yet. It takes the first one that it syncs with.`];
  const when = (count: number, text: string) => (count > 0 ? [styled("yellow", text)] : []);
  return [
    [styled("bold", name), ` in ${dir}${status.bare ? " (bare)" : ""}`],
    status.locked
      ? "It is encrypted and this replica lacks its key, so it stores pages that it cannot count or read."
      : `${counted(status.pages, "page")}, ${counted(status.attachments, "attachment")}, ${counted(conflicts, "conflict")}`,
    ...when(flags, `${counted(flags, "decision")} to make: see \`okfhub flags\``),
    ...when(warnings, `${counted(warnings, "warning")} from syncing: see \`okfhub warnings\``),
    ...when(lackingBlobs, `${counted(lackingBlobs, "attachment")} yet to come: run \`okfhub sync\``),
    ...section("Not ingested yet (`okfhub ingest` or `okfhub sync`)", folder?.changed ?? []),
    ...section(
      "Missing (`okfhub ingest --yes` deletes, `okfhub materialize` restores)",
      folder?.missing ?? [],
    ),
    styled("dim", `View ${status.viewHash.slice(0, 12)}, replica ${status.writer}`),
  ];
}

export default {
  examples: ["okfhub status", "okfhub status -C ~/notes --json"],
  define: (command, context) =>
    command.action(async () => {
      const status = await withReplica(context, statusOf);
      context.out.result(status, linesOf(status));
    }),
} satisfies CommandSpec;
