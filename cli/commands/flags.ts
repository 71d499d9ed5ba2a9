import { nameOf } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { localTime } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { type Output, styled } from "../output.ts";
import { flagItems, flagJson } from "../pages/flag-items.ts";
import { table } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";
import { versionName } from "../pages/versions.ts";

export default {
  examples: ["okfhub flags", "okfhub flags --audit"],
  define: (command, context) =>
    command
      .option("--audit", "list instead every op that was ever flagged or did not count")
      .action(({ audit }: { audit?: true }) =>
        withPages(context, async ({ replica }) => {
          const { out } = context;
          if (audit) return listAudit(replica, out);
          const flags = (await flagItems(replica)).map(flagJson);
          const rows = flags.map(({ id, kind, path, description }) => [
            styled("cyan", id),
            styled("yellow", kind),
            path,
            styled("dim", description),
          ]);
          out.result({ flags }, flags.length > 0 ? table(rows) : ["Nothing waits for a decision."]);
          if (flags.length > 0) out.notice("`okfhub resolve <id>` shows both sides of one.");
        }),
      ),
} satisfies CommandSpec;

async function listAudit({ pages, governance }: Replica, out: Output): Promise<void> {
  const entries = await pages.audit();
  const read = await pages.getMany([...new Set(entries.flatMap(({ page }) => page ?? []))]);
  const paths = new Map(read.map(({ id, path }) => [id, path]));
  const audit = entries.map(({ by, ...entry }) => ({
    ...entry,
    version: versionName(by.op),
    at: new Date(by.at),
    author: nameOf(governance, by.writer),
    path: entry.page && paths.get(entry.page),
  }));
  const rows = audit.map(({ version, at, author, path = "", verdict, flag = "" }) => [
    styled("yellow", version),
    styled("dim", localTime(at.getTime())),
    author,
    styled("cyan", path),
    verdict ? `not counted: ${verdict}` : flag,
  ]);
  out.result({ audit }, rows.length > 0 ? table(rows) : ["No op was ever flagged."]);
}
