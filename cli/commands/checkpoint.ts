import { deleteCheckpoint, listCheckpoints, makeCheckpoint } from "../checkpoints.ts";
import type { CommandSpec } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { styled } from "../output.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: [
    'okfhub checkpoint v1 -m "Before the rewrite"',
    "okfhub cat notes.md --at v1",
    "okfhub checkpoint",
  ],
  define: (command, context) =>
    command
      .argument("[name]", "what to call the vault as it is now; without it, lists the checkpoints")
      .option("-m, --message <note>", "say what this version is")
      .option("--delete", "forget a checkpoint that is not published")
      .action(async (name: string | undefined, options: { message?: string; delete?: true }) => {
        const { out } = context;
        if (name === undefined) {
          if (options.delete || options.message !== undefined) command.error("error: name the checkpoint");
          const checkpoints = await withReplica(context, listCheckpoints);
          const lines = checkpoints.map(({ name, note = "", at, published }) => [
            styled(
              "dim",
              `${new Date(at).toISOString().slice(0, 10)} ${published ? "published" : "private  "} `,
            ),
            styled("bold", name),
            note && `  ${note}`,
          ]);
          out.result({ checkpoints }, lines.length > 0 ? lines : ["There are no checkpoints."]);
        } else if (options.delete) {
          await withReplica(context, (replica, home) => deleteCheckpoint(replica, home, name));
          out.result({ deleted: name }, [`Deleted the checkpoint ${name}.`]);
        } else {
          const checkpoint = await inStep(context, (replica, home) =>
            makeCheckpoint(replica, home, name, options.message),
          );
          out.result(checkpoint, [
            `Made the checkpoint ${name}. It stays here until you run \`okfhub publish\`.`,
          ]);
        }
      }),
} satisfies CommandSpec;
