import type { CommandSpec } from "../command.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub status", "okfhub status -C ~/notes --json"],
  define: (command, context) =>
    command.action(() =>
      withReplica(context, async ({ pages, vault, writer }, { dir, bare }) => {
        const [count, flags, viewHash] = await Promise.all([pages.count(), pages.flags(), pages.viewHash()]);
        const conflicts = flags.filter(({ kind }) => kind === "conflict" || kind === "collision").length;
        context.out.result({ dir, bare, vault, writer, ...count, conflicts, viewHash }, [
          `${count.pages} pages, ${count.attachments} attachments, ${conflicts} conflicts`,
        ]);
      }),
    ),
} satisfies CommandSpec;
