import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Replica } from "../../core/replica.ts";
import type { Output } from "../output.ts";
import { followRemotes } from "../remotes/follow.ts";
import type { Home } from "../replica/home.ts";
import { openReplica } from "../replica/open.ts";
import { followSuccessor } from "../upkeep/succession.ts";
import { changeLines } from "./telling.ts";
import { watchFolder } from "./watch.ts";

const RETRY_MS = 1000;

/** Is given each generation's replica, and returns how to let go of it. */
type Companion = (replica: Replica) => () => Promise<void>;

interface KeepOptions {
  readonly companion?: Companion;
  /** Contact no remote. A compaction then ends the watch. */
  readonly offline?: boolean;
}

/**
 * Keeps a replica in step with its files and its remotes, and moves on with it when the vault is compacted.
 * Resolves once the files are in step for the first time. `stopped` settles after `stop`, or at a failure.
 */
export async function keepInStep(
  home: Home,
  out: Output,
  stop: AbortSignal,
  options: KeepOptions = {},
): Promise<{ stopped: Promise<void> }> {
  let generation = await begin(home, out, options);
  async function run(): Promise<void> {
    for (;;) {
      const { replica, close } = generation;
      try {
        await sealedOrStopped(replica, stop).finally(close);
        if (!options.offline) await moveOn(home, replica, out, stop);
      } finally {
        await replica.close();
      }
      if (stop.aborted || options.offline) return;
      generation = await begin(home, out, options);
    }
  }
  return { stopped: run() };
}

async function begin(home: Home, out: Output, { companion, offline }: KeepOptions) {
  const replica = await openReplica(home);
  const bar = out.progress("Reading files");
  try {
    const files = home.bare
      ? undefined
      : await watchFolder(replica, home, {
          onProgress: (done, total) => bar.update(done, total),
          onReport({ warnings, ...report }) {
            for (const warning of warnings) out.warn(warning);
            out.result({ event: "folder", ...report }, changeLines(report.changes));
          },
        });
    const remotes = offline ? undefined : followRemotes(replica, home, out);
    const leave = companion?.(replica);
    const close = async () => {
      await leave?.();
      await Promise.all([files?.close(), remotes?.close()]);
    };
    return { replica, close };
  } catch (error) {
    await replica.close();
    throw error;
  } finally {
    bar.end();
  }
}

function sealedOrStopped(replica: Replica, stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const check = () => (stop.aborted || replica.governance.sealed) && resolve();
    replica.subscribe(check);
    stop.addEventListener("abort", check);
    check();
  });
}

/** The successor comes after the seal, and may be slow to. Meanwhile edits wait in their files. */
async function moveOn(home: Home, sealed: Replica, out: Output, stop: AbortSignal): Promise<void> {
  for (let told = ""; !stop.aborted; await sleep(RETRY_MS, 0, { signal: stop }).catch(() => undefined)) {
    try {
      if (await followSuccessor(home, sealed, out)) return;
    } catch (error) {
      if (told !== messageOf(error)) out.warn((told = messageOf(error)));
    }
  }
}
