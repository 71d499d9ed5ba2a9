import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../../core/errors.ts";
import { fittedName } from "../../core/people/names.ts";
import type { Replica } from "../../core/replica.ts";
import type { WatchReport } from "../folder/rhythm.ts";
import { watchFolder } from "../folder/watch.ts";
import { type Line, Output } from "../output.ts";
import { followRemotes } from "../remotes/follow.ts";
import type { Home } from "../replica/home.ts";
import { type Agent, openAgent } from "./agent.ts";
import { createServer } from "./server.ts";

/** Standard output belongs to the protocol. */
class Log extends Output {
  override result(_value: unknown, lines: readonly Line[]): void {
    for (const line of lines) this.notice(line);
  }
}

/** Serves one client until it hangs up or `stopped` resolves. Without a `name` the agent takes the client's. */
export async function serveAgent(
  host: Replica,
  home: Home,
  name: string | undefined,
  stopped: Promise<void>,
) {
  const log = new Log(false);
  const remotes = followRemotes(host, home, log);
  const onReport = ({ warnings }: WatchReport) => warnings.forEach((warning) => log.warn(warning));
  // The agent can work without the folder, whose files catch up at the next `sync` or `watch`.
  const folder = home.bare
    ? undefined
    : watchFolder(host, home, { onReport }).catch((error: unknown) => log.warn(messageOf(error)));
  let agent: Promise<Agent> | undefined;
  async function deskFor(client: string | undefined) {
    await folder;
    agent ??= openAgent(host, home, name ?? fittedName(client, "agent"));
    return (await agent).desk;
  }
  const server = serveStdio(() => createServer(deskFor), { onerror: ({ message }) => log.warn(message) });
  await Promise.race([stopped, once(process.stdin, "end")]);
  await server.close();
  await (await agent)?.close();
  await Promise.all([remotes.close(), (await folder)?.close()]);
}
