import type { CommandSpec } from "../command.ts";

type Entry = readonly [purpose: string, load: () => Promise<{ default: CommandSpec }>];

/** In the order of `--help`. Only the command that runs is loaded. */
// prettier-ignore
export const COMMANDS: Readonly<Record<string, Entry>> = {
  // Start
  up: ["Serve the app and a folder's vault, and keep the two in step", () => import("./up.ts")],
  join: ["Make a folder a replica of a vault, by an invite or an address", () => import("./join.ts")],
  init: ["Make a vault in a folder, from the files that are there", () => import("./init.ts")],
  status: ["Show what the vault holds and what waits for you", () => import("./status.ts")],

  // Files
  import: ["Copy a folder or a zip into the vault", () => import("./import.ts")],
  export: ["Copy the vault's files out, to a folder or a zip", () => import("./export.ts")],
  ingest: ["Take in what was done to the folder's files", () => import("./ingest.ts")],
  materialize: ["Write the vault's pages to the folder", () => import("./materialize.ts")],

  // Pages
  ls: ["List pages, with their type, trust and staleness if asked", () => import("./ls.ts")],
  cat: ["Print a page, a section of it, or an attachment", () => import("./cat.ts")],
  search: ["Search the text of all pages", () => import("./search.ts")],
  mv: ["Rename or move a page or a folder, and rewrite the links to it", () => import("./mv.ts")],
  rm: ["Move pages to the trash", () => import("./rm.ts")],
  undelete: ["Bring pages back from the trash", () => import("./undelete.ts")],
  log: ["Show who changed what, in the vault or on one page", () => import("./log.ts")],
  diff: ["Show how a page, or the vault since a checkpoint, has changed", () => import("./diff.ts")],
  restore: ["Give a page the text and fields of an earlier version", () => import("./restore.ts")],
  wanted: ["List the pages that links ask for and nobody has written", () => import("./wanted.ts")],
  flags: ["List the conflicts and whatever else waits for a decision", () => import("./flags.ts")],
  resolve: ["Show both sides of a flag, or settle it", () => import("./resolve.ts")],
  check: ["Check OKF conformance, links, staleness and footnotes", () => import("./check.ts")],

  // Sync
  sync: ["Exchange changes with a remote", () => import("./sync.ts")],
  watch: ["Keep the files, the vault and its remotes in step until stopped", () => import("./watch.ts")],
  remote: ["List, add, change, trust and remove remotes", () => import("./remote.ts")],
  serve: ["Be the far end of an SSH remote", () => import("./serve.ts")],
  checkpoint: ["Name the vault as it is now, privately, or list the names", () => import("./checkpoint.ts")],
  publish: ["Share a checkpoint", () => import("./publish.ts")],
  warnings: ["Show what remotes sent or refused that was wrong", () => import("./warnings.ts")],
  reid: ["Give a copied replica a key of its own, and rescue its changes", () => import("./reid.ts")],

  // People and agents
  mcp: ["Serve the vault to an AI agent, which writes under its own name", () => import("./mcp.ts")],
  invite: ["Make a link that admits one device", () => import("./invite.ts")],
  writers: ["List the members, their devices and the open invites", () => import("./writers.ts")],
  "add-writer": ["Admit a key, with the changes held for it", () => import("./add-writer.ts")],
  "remove-writer": ["Remove a member, or one device", () => import("./remove-writer.ts")],
  policy: ["Set a member's role, folders, rate and review", () => import("./policy.ts")],
  review: ["List, show, accept and decline the changes that wait", () => import("./review.ts")],
  undo: ["Take back all that one member did since a time", () => import("./undo.ts")],
  "recovery-key": ["Print an encrypted vault's recovery key", () => import("./recovery-key.ts")],

  // Upkeep
  backup: ["Copy a replica with its keys, even while it is served, or restore one", () => import("./backup.ts")],
  compact: ["Start the vault afresh with the same pages and people, and shed its history", () => import("./compact.ts")],
  hub: ["Let others put vaults on this hub, and list those that are there", () => import("./hub.ts")],
};
