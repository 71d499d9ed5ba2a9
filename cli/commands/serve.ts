import { InvalidArgumentError } from "commander";
import { MIB } from "../../core/sync/frames.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import type { CommandSpec } from "../command.ts";
import { serveHome } from "../serve/access.ts";
import { confine } from "../serve/confine.ts";
import { requestOf, type ServeOptions } from "../serve/request.ts";
import { takeSeat } from "../serve/seats.ts";

function mebibytes(text: string): number {
  if (!/^\d{1,8}(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number of MiB.");
  return Math.round(Number(text) * MIB);
}

export default {
  examples: [
    "okfhub serve --stdio /srv/okfhub/notes",
    "okfhub serve --stdio --read-only --root /srv/okfhub --from-ssh-original-command",
  ],
  define: (command, context) =>
    command
      .argument("[path]", "the replica", ".")
      .requiredOption("--stdio", "speak the sync protocol on stdin and stdout")
      .option("--root <dir>", "refuse any replica outside this folder")
      .option("--read-only", "let the client pull, and take nothing from it")
      .option("--from-ssh-original-command", "take the path from the client, as an SSH forced command")
      .option("--max-blob-size <MiB>", "the largest attachment to take (default: 2048)", mebibytes)
      .action(async (path: string, options: ServeOptions & { maxBlobSize?: number }) => {
        // A client that has gone must not end the process before what it sent is put away.
        for (const output of [process.stdout, process.stderr])
          output.removeAllListeners("error").on("error", () => undefined);
        const stream = streamOfPipes(process.stdin, process.stdout);
        const stop = new AbortController();
        void context.interrupted().then(() => stop.abort());
        try {
          await serveHome(stream, () => {
            const { path: wanted, root, readOnly } = requestOf(path, options, context.dir);
            const home = confine(wanted, root);
            if (!readOnly) process.once("exit", takeSeat(home));
            return { home, readOnly, maxBlobSize: options.maxBlobSize, signal: stop.signal };
          });
        } finally {
          process.stdin.destroy();
        }
      }),
} satisfies CommandSpec;
