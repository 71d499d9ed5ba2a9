import { existsSync, mkdirSync } from "node:fs";
import { computer, type Defer, writeFiles } from "../../cli/testing/computer.ts";
import type { Files } from "./bundle.ts";

export type Hub = Awaited<ReturnType<typeof startHub>>;

/** A real `okfhub up` on a folder, which `fill` may add to first. It keeps its port when it is started again. */
export async function startHub(
  defer: Defer,
  files: Files,
  { args = [], fill }: { args?: string[]; fill?: (dir: string) => void } = {},
) {
  const cli = computer(defer);
  const dir = cli.path("wiki");
  mkdirSync(dir);
  fill?.(dir);
  writeFiles(dir, files);

  let running = cli.start("--json", "up", dir, "--port", "0", ...args);
  const ready = await running.event("ready");
  const { origin, pathname, port } = new URL(ready.invite);
  let firstInvite = ready.invite;

  /** Runs a command in the hub's folder, and gives its JSON. */
  const json = (...command: string[]) => cli.json("-C", dir, ...command);

  return {
    cli,
    dir,
    origin,
    /** Where it listens, which behind a proxy is not the port of `origin`. */
    port: ready.port,
    json,
    vault: pathname.split("/")[2],
    /** The address of a page, given without `.md`. */
    url: (path = "") => `${origin}${pathname}/${path}`,
    /** The first link is the one that `up` printed, which makes an admin. */
    async invite(role?: string): Promise<string> {
      if (role || !firstInvite) return (await json("invite", "--role", role ?? "writer")).invite;
      const link = firstInvite;
      firstInvite = undefined;
      return link;
    },
    /** Undefined if there is no such file. */
    read: (path: string) => (existsSync(cli.path(dir, path)) ? cli.read(cli.path(dir, path)) : undefined),
    write: (more: Files) => writeFiles(dir, more),
    pid: () => running.child.pid,
    stop: (signal?: NodeJS.Signals) => running.stop(signal),
    async start() {
      running = cli.start("--json", "up", dir, "--port", port, ...args);
      await running.event("ready");
    },
  };
}
