import { chmodSync, existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { OkfError } from "../../core/errors.ts";
import { vaultOf } from "../../core/people/found.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec, Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { hostedDir, hostedHomes, hubDir } from "../hub/data.ts";
import { generations } from "../replica/generations.ts";
import { createHome, findHome, type Home, homeAt } from "../replica/home.ts";
import { readKeys, writeKeys } from "../replica/keys.ts";
import { withReplica } from "../replica/open.ts";
import { Setting } from "../replica/settings.ts";
import { copyReplica } from "../upkeep/backup.ts";
import { damaged } from "../upkeep/damage.ts";

/** Of a backup: the store's version when it was made. One that has moved on is a replica in use. */
const backedUp = new Setting<{ writer: string; version: number } | undefined>(
  "backup",
  z.object({ writer: z.string(), version: z.int() }),
  undefined,
);

export default {
  examples: [
    "okfhub backup /mnt/backups/notes -C ~/notes",
    "okfhub backup /mnt/backups/hub --hub",
    "okfhub backup /mnt/backups/notes --restore ~/notes",
  ],
  define: (command, context) =>
    command
      .argument("<backup>", "a directory. Backing up to it again copies only the attachments that it lacks")
      .option("--hub", "every vault that was put on this hub, and its welcome folder, each in a subdirectory")
      .option(
        "--restore [dir]",
        "the other way: make dir a working folder again, or without dir put the vault on this hub",
      )
      .action(async (path: string, options: { hub?: true; restore?: string | true }) => {
        const dir = context.resolve(path);
        if (options.restore && options.hub)
          command.error("error: restore a hub's vaults one at a time, without --hub");
        if (options.restore)
          return restore(
            context,
            dir,
            options.restore === true ? undefined : context.resolve(options.restore),
          );
        const homes = options.hub
          ? [...hostedHomes(), homeAt(hubDir("Welcome")) ?? []].flat()
          : [findHome(context.dir)];
        const backups = [];
        for (const home of homes)
          backups.push(await backUp(home, options.hub ? join(dir, basename(home.dir)) : dir));
        const lines = backups.map(
          ({ from, dir, pages }) => `Backed up ${from}, with ${counted(pages, "page")}, to ${dir}.`,
        );
        context.out.result(
          options.hub ? { backups } : backups[0],
          lines.length > 0 ? lines : ["This hub holds no vault."],
        );
        context.out.notice(
          "A backup holds its replica's keys. Keep it private, and never run it beside the original.",
        );
      }),
} satisfies CommandSpec;

const stateOf = (home: Home) =>
  withReplica(home, async (replica) => {
    const { vault, writer, pages, governance, ports } = replica;
    const version = await ports.store.read((snapshot) => Promise.resolve(snapshot.version));
    return { vault, writer, version, keeper: governance.keeper === writer, ...(await pages.count()) };
  });

/** A backup is a bare replica with the original's keys inside. */
async function backUp(home: Home, dir: string) {
  const { writer } = await stateOf(home);
  const earlier = homeAt(dir);
  const made = earlier && backedUp.read(earlier);
  const isOurs =
    made?.writer === writer &&
    earlier &&
    (made.version < 0 || made.version === (await stateOf(earlier)).version);
  if (earlier ? !isOurs : existsSync(dir) && readdirSync(dir).some((name) => name !== "lost+found")) {
    throw new OkfError(
      "exists",
      `${dir} is not empty, and is no unchanged backup of this replica. Choose another directory.`,
    );
  }
  const copy = earlier ?? createHome(dir, true);
  chmodSync(copy.state, 0o700);
  backedUp.write(copy, { writer, version: -1 });
  writeKeys(copy, readKeys(home));
  await copyReplica(home, copy);
  damaged.write(copy, false);
  const { version, ...state } = await stateOf(copy);
  backedUp.write(copy, { writer, version });
  return { from: home.dir, dir: copy.dir, ...state };
}

async function restore(context: Context, from: string, to: string | undefined): Promise<void> {
  const backup = homeAt(from);
  if (!backup?.bare)
    throw new OkfError("not-found", `${from} is no backup. Name the directory that \`okfhub backup\` made.`);
  // A hub finds a vault under the id that it came with.
  const dir =
    to ?? hostedDir(generations.read(backup).successors[0]?.of ?? (await withReplica(backup, vaultOf)));
  if (homeAt(dir))
    throw new OkfError("exists", `${dir} holds a vault. Move its .okfhub away first, or restore elsewhere.`);
  const home = createHome(dir, to === undefined);
  writeKeys(home, readKeys(backup));
  await copyReplica(backup, home);
  await inStep({ ...context, dir }, () => undefined);
  const { version, ...state } = await stateOf(home);
  context.out.result({ dir: home.dir, ...state }, [
    `Restored ${counted(state.pages, "page")} to ${home.dir}.`,
  ]);
  context.out.notice(
    "Devices bring back what the backup lacks. Let one connect before you change anything here.",
  );
}
