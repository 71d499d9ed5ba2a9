import { InvalidArgumentError, Option } from "commander";
import type { VaultId } from "../../core/ids.ts";
import { MIB } from "../../core/sync/frames.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import type { CommandSpec } from "../command.ts";
import { findHome } from "../replica/home.ts";
import { serveHome } from "../serve/access.ts";
import { confine } from "../serve/confine.ts";
import { requestOf, type ServeOptions } from "../serve/request.ts";
import { takeSeat } from "../serve/seats.ts";

interface Options extends ServeOptions {
  readonly maxBlobSize?: number;
  /** How a hub starts a vault's process: stdio then carries a channel for each device. */
  readonly bridge?: VaultId;
  readonly maxVaultSize: number;
}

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
      .addOption(new Option("--bridge <vault>").hideHelp())
      .addOption(new Option("--max-vault-size <bytes>").argParser(Number).default(Infinity).hideHelp())
      .action(async (path: string, options: Options) => {
        // A client that has gone must not end the process before what it sent is put away.
        for (const output of [process.stdout, process.stderr])
          output.removeAllListeners("error").on("error", () => undefined);
        if (options.bridge) {
          const { serveChannels } = await import("../hub/serve-channels.ts");
          return serveChannels(findHome(context.resolve(path)), options.bridge, options.maxVaultSize);
        }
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
