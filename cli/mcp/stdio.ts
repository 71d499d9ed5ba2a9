import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { fittedName } from "../../core/people/names.ts";
import type { Replica } from "../../core/replica.ts";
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
  let agent: Promise<Agent> | undefined;
  const deskFor = async (client: string | undefined) =>
    (await (agent ??= openAgent(host, home, name ?? fittedName(client, "agent")))).desk;
  const server = serveStdio(() => createServer(deskFor), { onerror: ({ message }) => log.warn(message) });
  await Promise.race([stopped, once(process.stdin, "end")]);
  await server.close();
  await (await agent)?.close();
  await remotes.close();
}
