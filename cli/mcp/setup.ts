import { realpathSync } from "node:fs";
import { OkfError } from "../../core/errors.ts";
import { memberOf } from "../../core/governance/governance.ts";
import { parseLink } from "../../core/people/links.ts";
import { loadHashing } from "../../wasm/hash.ts";
import { configDir } from "../config.ts";
import type { Output } from "../output.ts";
import { addRemote, listRemotes } from "../remotes/remotes.ts";
import { syncRemote } from "../remotes/sync.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";
import { agentHome } from "./enrol.ts";

/** Makes a replica for an agent that has no folder here, and syncs it with the hub that invited it. */
export async function redeem(invite: string, name: string | undefined, out: Output) {
  await loadHashing();
  const { vault, key, invite: secret } = parseLink(invite);
  const home = agentHome(vault, `invite ${secret ?? ""}`, key);
  const remote = listRemotes(home)[0] ?? addRemote(home, { url: invite });
  const member = await withReplica(home, async (replica) => {
    await syncRemote(replica, home, remote, { out, name });
    return memberOf(replica.governance, replica.writer);
  });
  if (member?.kind === "agent") return { home, name: member.name };
  throw new OkfError(
    "bad-invite",
    "That was a person's invite. Ask an admin to remove its member, and to invite an agent.",
  );
}

/** A client starts its servers with few variables and its own PATH, so everything is spelled out. */
export function clientConfig(home: Home, name: string | undefined) {
  const [, script = ""] = process.argv;
  const args = [realpathSync(script), "-C", home.dir, "mcp", ...(name === undefined ? [] : ["--", name])];
  const moved = Boolean(process.env.OKFHUB_CONFIG_DIR ?? process.env.XDG_CONFIG_HOME);
  const env = moved ? { OKFHUB_CONFIG_DIR: configDir() } : undefined;
  return { mcpServers: { okfhub: { command: process.execPath, args, env } } };
}
