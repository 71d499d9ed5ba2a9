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
  sync: ["Exchange changes with a remote", () => import("./sync.ts")],
  remote: ["List, add, change, trust and remove remotes", () => import("./remote.ts")],
  serve: ["Be the far end of an SSH remote", () => import("./serve.ts")],
  checkpoint: ["Name the vault as it is now, privately, or list the names", () => import("./checkpoint.ts")],
  publish: ["Share a checkpoint", () => import("./publish.ts")],
  warnings: ["Show what remotes sent or refused that was wrong", () => import("./warnings.ts")],
  reid: ["Give a copied replica a key of its own, and rescue its changes", () => import("./reid.ts")],

  // People and agents

  // Upkeep
};
