import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { OkfError } from "../../core/errors.ts";
import { fittedName } from "../../core/people/names.ts";
import type { Replica } from "../../core/replica.ts";
import { keepInStep } from "../folder/keep.ts";
import { type Line, Output } from "../output.ts";
import type { Home } from "../replica/home.ts";
import { type Agent, openAgent } from "./agent.ts";
import { createServer } from "./server.ts";

/** Standard output belongs to the protocol. */
class Log extends Output {
  override result(_value: unknown, lines: readonly Line[]): void {
    for (const line of lines) this.notice(line);
  }
}

/** Serves one client until it hangs up or `interrupted` resolves. Without a `name` the agent takes the client's. */
export async function serveAgent(home: Home, name: string | undefined, interrupted: Promise<void>) {
  const [log, stop] = [new Log(false), new AbortController()];
  let seat: { readonly host: Replica; agent?: Promise<Agent> } | undefined;
  const inStep = keepInStep(home, log, stop.signal, {
    companion(host) {
      seat = { host };
      return async () => {
        const leaving = seat?.agent;
        seat = undefined;
        await (await leaving?.catch(() => undefined))?.close();
      };
    },
  });

  async function deskFor(client: string | undefined) {
    await inStep;
    if (!seat) throw new OkfError("sealed", "The vault is being compacted. Try again in a moment.");
    const taken = seat;
    taken.agent ??= openAgent(taken.host, home, name ?? fittedName(client, "agent")).catch(
      (error: unknown) => {
        // The next call tries again.
        taken.agent = undefined;
        throw error;
      },
    );
    return (await taken.agent).desk;
  }

  // A client starts its servers well before it calls them. A failure here is met again by the first call.
  if (name !== undefined)
    deskFor(name)
      .then(({ catalog }) => catalog.update())
      .catch(() => undefined);
  const server = serveStdio(() => createServer(deskFor), { onerror: ({ message }) => log.warn(message) });
  void Promise.race([interrupted, once(process.stdin, "end")]).then(() => stop.abort());
  await inStep.then(({ stopped }) => stopped).finally(() => server.close());
}
