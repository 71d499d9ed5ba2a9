import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OkfError } from "../../core/errors.ts";
import type { Home } from "../replica/home.ts";
import { isRunning } from "../processes.ts";

const MAX_SESSIONS = 8;

/** Counts this process among those that serve a replica, or fails with `locked`. Returns how to leave. */
export function takeSeat({ state }: Home): () => void {
  const dir = join(state, "sessions");
  const leave = (pid: string) => rmSync(join(dir, pid), { force: true });
  const own = String(process.pid);
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, own), "");
  for (const pid of readdirSync(dir)) if (!isRunning(Number(pid))) leave(pid);
  if (readdirSync(dir).length <= MAX_SESSIONS) return () => leave(own);
  leave(own);
  throw new OkfError("locked", `The remote is serving ${MAX_SESSIONS} others already. Try again shortly.`);
}
