import { publishCheckpoint } from "../checkpoints.ts";
import type { CommandSpec } from "../command.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub checkpoint v1 && okfhub publish v1 && okfhub sync"],
  define: (command, context) =>
    command
      .argument("<checkpoint>", "the name of one that `okfhub checkpoint` made")
      .action(async (name: string) => {
        const checkpoint = await withReplica(context, (replica, home) =>
          publishCheckpoint(replica, home, name),
        );
        context.out.result(checkpoint, [`Published ${name}. Others get it with the next sync.`]);
      }),
} satisfies CommandSpec;
