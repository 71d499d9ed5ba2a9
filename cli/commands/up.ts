import { statSync } from "node:fs";
import { dirname } from "node:path";
import { OkfError } from "../../core/errors.ts";
import { activeMember } from "../../core/governance/roster.ts";
import { keyOf, vaultOf } from "../../core/people/found.ts";
import { formatLink } from "../../core/people/links.ts";
import type { Replica } from "../../core/replica.ts";
import { counted } from "../../core/wording.ts";
import { type Bridge, startBridge } from "../../server-bridge/bridge.ts";
import { loadHashing } from "../../wasm/hash.ts";
import type { CommandSpec, Context } from "../command.ts";
import { keepInStep } from "../folder/keep.ts";
import { VaultDirectory } from "../hub/directory.ts";
import { HeldOutput } from "../hub/held-output.ts";
import { openBrowser } from "../hub/open-browser.ts";
import { bridgeOptions, type ServerOptions, withServerOptions } from "../hub/options.ts";
import { issueTicket } from "../hub/tickets.ts";
import { welcomeFolder } from "../hub/welcome.ts";
import { type Line, styled } from "../output.ts";
import { createVault } from "../replica/create.ts";
import { type Home, homeAt } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";
import { ifPresent } from "../system-error.ts";
import { assertSound } from "../upkeep/damage.ts";

interface Options extends ServerOptions {
  readonly open: boolean;
  readonly invite: boolean;
}

export default {
  examples: [
    "okfhub up ~/notes",
    "okfhub up",
    "okfhub up ~/notes ~/recipes --public-url https://wiki.example.org --no-invite",
  ],
  define: (command, context) =>
    withServerOptions(command)
      .argument(
        "[dir...]",
        "folders to serve, each made a vault if need be (default: the hub's own welcome folder)",
      )
      .option("--no-open", "open no browser")
      .option("--no-invite", "make and print no invite, as for a service whose output is logged")
      .action((paths: string[], options: Options) =>
        up(
          context,
          paths.map((path) => context.resolve(path)),
          options,
        ),
      ),
} satisfies CommandSpec;

async function up(context: Context, dirs: readonly string[], options: Options): Promise<void> {
  const { out } = context;
  dirs.forEach(assertServable);
  if (dirs.length === 0 && homeAt(context.dir))
    out.notice("To serve the vault in this folder, run `okfhub up .`");
  await loadHashing();
  const directory = new VaultDirectory(options.maxVaultSize);
  // The port comes first, so that a hub that cannot start has touched no folder.
  const bridge = await startBridge({ ...bridgeOptions(options, context), locate: directory.locate });
  const held = new HeldOutput(out.json);
  const stop = new AbortController();
  const kept: Promise<void>[] = [];
  try {
    const homes = new Map<string, Home>();
    for (const dir of dirs.length > 0 ? dirs : [welcomeFolder()]) {
      const home = homeAt(dir) ?? (await newVault(dir));
      if (homes.has(home.dir)) continue;
      assertSound(home);
      directory.add(await withReplica(home, vaultOf), home);
      homes.set(home.dir, home);
      const { stopped } = await keepInStep(home, held, stop.signal);
      stopped.catch(() => undefined);
      kept.push(stopped);
    }
    directory.open(bridge.url);
    const vaults = [];
    for (const home of homes.values()) {
      vaults.push(await withReplica(home, (replica) => describe(replica, home, bridge.url, options.invite)));
    }
    const interrupted = context.interrupted();
    announce(context, bridge, vaults);
    held.release();
    const link = vaults[0]?.invite ?? vaults[0]?.link;
    if (link && options.open && !out.json) openBrowser(link);
    await Promise.race([interrupted, ...kept]);
  } finally {
    // The devices go first, so that the folders get their last edits.
    await bridge.close();
    stop.abort();
    await Promise.allSettled(kept);
  }
  out.result({ event: "stopped" }, []);
}

function assertServable(dir: string): void {
  if (!ifPresent(() => statSync(dir))?.isDirectory()) {
    throw new OkfError("not-found", `There is no folder ${dir}. Check the path, or make the folder first.`);
  }
  for (let below = dir; !homeAt(dir) && dirname(below) !== below; below = dirname(below)) {
    const above = homeAt(dirname(below));
    if (above)
      throw new OkfError("exists", `${dir} is part of the vault in ${above.dir}. Serve that folder.`);
  }
}

async function newVault(dir: string): Promise<Home> {
  const { home, replica } = await createVault(dir);
  await replica.close();
  return home;
}

/** The invite is for a device of whoever runs the hub. Only an admin's replica can honour one. */
async function describe(replica: Replica, { dir }: Home, hub: string, invites: boolean) {
  const [vault, key] = [vaultOf(replica), keyOf(replica)?.key];
  const admits = invites && activeMember(replica.governance, replica.writer)?.role === "admin";
  const invite = admits ? formatLink({ hub, vault, key, invite: issueTicket(vault).ticket }) : undefined;
  const { pages } = await replica.pages.count();
  return { vault, dir, pages, link: formatLink({ hub, vault }), invite };
}

function announce(
  { out }: Context,
  bridge: Bridge,
  vaults: readonly Awaited<ReturnType<typeof describe>>[],
): void {
  const { url, port, secure } = bridge;
  const lines = vaults.flatMap(({ dir, pages, link, invite }): Line[] => [
    "",
    [
      "Serving ",
      styled("bold", dir),
      `, with ${counted(pages, "page")}. `,
      invite ? "This link lets one browser in, as an admin:" : "Members open it at:",
    ],
    "",
    ["  ", styled("cyan", invite ?? link)],
  ]);
  const hint = "For other devices and people, run `okfhub invite` in the folder. Ctrl+C stops the hub.";
  out.result({ event: "ready", url, port, invite: vaults[0]?.invite, vaults }, [
    ...lines,
    "",
    styled("dim", hint),
  ]);
  if (secure) return;
  out.warn(
    `Browsers will not run the app at ${url}, and syncing there is not encrypted. ` +
      "Give --tls-cert and --tls-key, or put the hub behind an HTTPS proxy and give --public-url.",
  );
}
