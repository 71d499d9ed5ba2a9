import type { CommandSpec } from "../command.ts";

type Entry = readonly [purpose: string, load: () => Promise<{ default: CommandSpec }>];

/** In the order of `--help`. Only the command that runs is loaded. */
// prettier-ignore
export const COMMANDS: Readonly<Record<string, Entry>> = {
  // Start

  init: ["Make a vault in a folder, from the files that are there", () => import("./init.ts")],
  status: ["Show what the vault holds and what waits for you", () => import("./status.ts")],

  // Files

  // Pages

  // Sync

  // People and agents

  // Upkeep
};
