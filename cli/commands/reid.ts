import { OkfError } from "../../core/errors.ts";
import { isKeeper } from "../../core/people/keeper.ts";
import type { Replica } from "../../core/replica.ts";
import { forksOnRecord, yieldForks } from "../../core/sync/forks.ts";
import type { CommandSpec, Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { forgetReported } from "../remotes/rejections.ts";
import { findRemote } from "../remotes/remotes.ts";
import { syncRemote } from "../remotes/sync.ts";
import { requireTrust } from "../remotes/trust.ts";
import { formerWriters, retire } from "../replica/former.ts";
import { findHome, type Home } from "../replica/home.ts";
import { newSecret, readKeys, writeKeys } from "../replica/keys.ts";
import { openReplica, withReplica } from "../replica/open.ts";

interface Options {
  readonly rescue?: true;
  readonly keepKey?: true;
  readonly yes?: true;
}

const KEEPER_WARNING =
  "This replica's key is the vault's keeper, and without it nobody can be admitted or removed. If another copy " +
  "goes on as the keeper, add --yes. If this one was restored from a backup, add --rescue --keep-key.";

/** If it is cut short, the next sync signs whatever is still set aside. */
async function reid(replica: Replica, home: Home, { rescue, yes }: Options) {
  const forks = await forksOnRecord(replica);
  if (forks.length > 0 && !rescue) {
    throw new OkfError(
      "usage",
      "This replica holds changes that its remote cannot take. Add --rescue to keep them.",
    );
  }
  const { writer } = replica;
  // A fork of somebody else's chain is no reason to give up our key.
  const rekeys = forks.length === 0 || forks.some((fork) => fork.writer === writer);
  if (rekeys && isKeeper(replica) && !yes) throw new OkfError("forbidden", KEEPER_WARNING);
  if (rekeys) {
    retire(home, writer);
    writeKeys(home, { ...readKeys(home), seed: newSecret() });
  }
  const renamed = await openReplica(home);
  try {
    await yieldForks(renamed, formerWriters(home));
    if (rescue) forgetReported(home);
    return { writer: renamed.writer, previous: writer, rescued: await renamed.reauthor() };
  } finally {
    await renamed.close();
  }
}

/** Under the same key our changes must follow the remote's branch of our chain, so this takes a sync. */
async function rescueInPlace(context: Context): Promise<void> {
  const home = findHome(context.dir);
  const remote = findRemote(home);
  await requireTrust(home, remote, context.out, false);
  const writer = await inStep(context, async (replica) => {
    await yieldForks(replica, formerWriters(home));
    forgetReported(home);
    await syncRemote(replica, home, remote, context);
    return replica.writer;
  });
  context.out.result({ writer, previous: writer }, [
    `Took the history that ${remote.name} holds, and put your changes on it.`,
  ]);
}

export default {
  examples: ["okfhub reid --rescue && okfhub sync", "okfhub reid --rescue --keep-key"],
  define: (command, context) =>
    command
      .option("--rescue", "take the remote's side of a fork, and sign this replica's own changes again")
      .option("--keep-key", "with --rescue, for a restored replica that has no living twin; syncs too")
      .option("--yes", "give up the key even if it is the vault's keeper")
      .action(async (options: Options) => {
        if (options.keepKey && !options.rescue) command.error("error: --keep-key goes with --rescue");
        if (options.keepKey) return rescueInPlace(context);
        const result = await withReplica(context, (replica, home) => reid(replica, home, options));
        const renamed = [
          `This replica is ${result.writer} from here on.`,
          "An SSH or file remote admits it as a writer. For a hub, give `okfhub remote set-url` an invite link.",
        ];
        context.out.result(result, [
          ...(result.writer === result.previous ? [] : renamed),
          `Records signed again: ${result.rescued}. Run \`okfhub sync\` next.`,
        ]);
      }),
} satisfies CommandSpec;
