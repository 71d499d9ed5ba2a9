import type { RecordId } from "../../core/ids.ts";
import { positionOf } from "../../core/log/order.ts";
import { explainRejection } from "../../core/sync/reasons.ts";
import { clearWarnings, isFork, readWarnings, type Warning } from "../../core/sync/warnings.ts";
import type { CommandSpec } from "../command.ts";
import { styled } from "../output.ts";
import { forgetReported, readReported } from "../remotes/rejections.ts";
import { findRemote } from "../remotes/remotes.ts";
import { withReplica } from "../replica/open.ts";

function explain(warning: Warning): string {
  const id = warning.subject as RecordId;
  if (warning.kind === "corrupt-blob") return `Blob ${id} was not what its id says, and was dropped.`;
  if (!isFork(warning)) return explainRejection({ id, reason: warning.kind });
  const { writer, counter } = positionOf(id);
  const whose = warning.kind === "fork" ? `Replica ${writer}` : "This replica";
  return `${whose} has two histories after its record ${counter}. Run \`okfhub reid --rescue\`.`;
}

export default {
  examples: ["okfhub warnings", "okfhub warnings --clear-reported origin"],
  define: (command, context) =>
    command
      .option("--clear", "forget the warnings, but for forks that have yet to be rescued")
      .option("--clear-reported [remote]", "have a remote's rejections, or all, reported again")
      .action((options: { clear?: true; clearReported?: true | string }) =>
        withReplica(context, async (replica, home) => {
          const { clear, clearReported: which } = options;
          if (clear) await clearWarnings(replica, (warning) => !isFork(warning));
          if (which) forgetReported(home, which === true ? undefined : findRemote(home, which));
          const warnings = (await readWarnings(replica)).map((warning) => ({
            ...warning,
            message: explain(warning),
          }));
          const reported = readReported(home).map(({ url, op, reason }) => ({ url, op, reason }));
          const lines = [
            ...warnings.map(({ firstSeen, peer, message }) => [
              styled("dim", `${new Date(firstSeen).toISOString().slice(0, 10)} from ${peer} `),
              message,
            ]),
            ...reported.map(
              ({ url, op, reason }) => `reported rejection (suppressed): ${op} by ${url}: ${reason}`,
            ),
          ];
          context.out.result(
            { warnings, reported_rejections: reported },
            lines.length > 0 ? lines : ["There are no warnings."],
          );
        }),
      ),
} satisfies CommandSpec;
