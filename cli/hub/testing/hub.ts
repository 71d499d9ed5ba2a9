import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { once } from "node:events";
import { expect } from "vitest";
import { readFiles, sandbox } from "../../testing/sandbox.ts";

/** Polls for as long as a test may take. */
export const eventually = (read: () => unknown) => expect.poll(read, { timeout: 50_000, interval: 25 });

/** `okfhub up` on the folder `wiki` of a computer of its own. */
export async function runningHub(files: Record<string, string | Uint8Array> = {}, ...args: string[]) {
  const cli = sandbox({ OKFHUB_NAME: "owner" });
  mkdirSync(cli.path("wiki"));
  cli.write(Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`wiki/${path}`, bytes])));
  const process = cli.start("--json", "up", "wiki", "--port", "0", ...args);
  const ready = await process.event("ready");
  const json = (...command: string[]) => cli.json("-C", "wiki", ...command);
  return {
    cli,
    process,
    ready,
    json,
    files: () => readFiles(cli.path("wiki")),
    invite: async (...options: string[]): Promise<string> => (await json("invite", ...options)).invite,
    async restart(dir = "wiki") {
      const again = cli.start("--json", "up", dir, "--port", String(ready.port), ...args);
      await again.event("ready");
      return again;
    },
  };
}

/** For a program that cannot pick one itself. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
