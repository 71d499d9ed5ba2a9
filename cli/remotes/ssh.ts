import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import type { ByteStream } from "../../core/ports.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import { reasonOf } from "../system-error.ts";
import { checkSsh, type SshAddress } from "./address.ts";

const TAIL_LINES = 5;
/** How long ssh may take to end by itself. It never does when the network is gone. */
const GRACE_MILLISECONDS = 3000;

export interface SshOptions {
  /** Whether ssh may ask for a passphrase, or about a host key, on the terminal. */
  readonly interactive?: boolean;
  /** Takes each line that ssh or the remote command writes to stderr. Without it, the last go in the error. */
  readonly onRemark?: (line: string) => void;
}

/** `OKFHUB_SSH` is split at spaces, but not inside quotes. No shell ever sees it. */
function program(): string[] {
  const words = process.env.OKFHUB_SSH?.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? ["ssh"];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function argumentsFor(address: SshAddress, interactive: boolean): string[] {
  checkSsh(address);
  const { user, host, port, path, exec } = address;
  return [
    ...(port === undefined ? [] : ["-p", String(port)]),
    ...(user === undefined ? [] : ["-l", user]),
    ...(interactive ? [] : ["-o", "BatchMode=yes"]),
    "--",
    host.replace(/^\[(.*)\]$/, "$1"),
    `${exec} serve --stdio '${path.replaceAll("'", String.raw`'\''`)}'`,
  ];
}

/** Keys, host keys, agents and proxies are all left to the system's ssh and the user's configuration of it. */
export async function connectSsh(address: SshAddress, options: SshOptions): Promise<ByteStream> {
  const [command = "ssh", ...fixed] = program();
  const child = spawn(command, [...fixed, ...argumentsFor(address, options.interactive ?? false)]);
  await once(child, "spawn").catch((cause: unknown) => {
    const advice = "Install OpenSSH, or name the program in OKFHUB_SSH.";
    throw new OkfError("io", `Cannot run ${command}: ${reasonOf(cause)}. ${advice}`, { cause });
  });
  let tail: string[] = [];
  createInterface(child.stderr).on("line", (line) => {
    if (options.onRemark) options.onRemark(line);
    else tail = [...tail, line.slice(0, 500)].slice(-TAIL_LINES);
  });
  const closed = new Promise<number | null>((resolve) => child.once("close", resolve));
  const pipes = streamOfPipes(child.stdout, child.stdin);

  async function* incoming(): AsyncIterable<Bytes> {
    yield* pipes.incoming;
    const code = await closed;
    if (code !== 0) throw new OkfError("io", [failure(address, code), ...tail].join("\n"));
  }
  function close() {
    pipes.close();
    setTimeout(() => {
      child.kill();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    }, GRACE_MILLISECONDS).unref();
  }
  return { ...pipes, incoming: incoming(), close };
}

function failure({ host, exec }: SshAddress, code: number | null): string {
  if (code === 127)
    return `${host} has no program ${exec}. Install okfhub there, or give its path with \`okfhub remote set-url --exec\`.`;
  if (code === 2)
    return `${exec} on ${host} does not understand \`serve --stdio\`. Check that it is okfhub, and upgrade it.`;
  return `The SSH connection to ${host} ended (${code === null ? "killed" : `exit code ${code}`}).`;
}
