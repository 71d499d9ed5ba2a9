import { existsSync } from "node:fs";
import type { Replica } from "../../core/replica.ts";
import type { Outcome } from "../../core/sync/options.ts";
import { explainRejection, refusedFiles } from "../../core/sync/reasons.ts";
import { counted } from "../../core/wording.ts";
import { type CommandSpec, type Context, EXIT } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { abridged } from "../folder/telling.ts";
import { parseAddress, spell } from "../remotes/address.ts";
import { reportRejections } from "../remotes/rejections.ts";
import { findRemote, listRemotes, type Remote } from "../remotes/remotes.ts";
import { syncRemote } from "../remotes/sync.ts";
import { requireTrust } from "../remotes/trust.ts";
import { findHome, type Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

interface Options {
  readonly yes?: true;
  readonly logOnly?: true;
  readonly exec?: string;
}

/** An address that the user types is their own act, and needs no trust. */
async function choose(context: Context, given: string | undefined, { yes, exec }: Options): Promise<Remote> {
  const home = findHome(context.dir);
  const isName = listRemotes(home).some(({ name }) => name === given);
  if (given !== undefined && !isName && (/[:/\\]/.test(given) || existsSync(context.resolve(given)))) {
    const address = parseAddress(given, context.dir, exec);
    return { name: spell(address), address, isDefault: false };
  }
  const stored = findRemote(home, given);
  await requireTrust(home, stored, context.out, yes ?? false);
  return exec === undefined
    ? stored
    : { ...stored, address: parseAddress(spell(stored.address), home.dir, exec) };
}

const amount = ({ records, blobs }: Outcome["sent"]) =>
  counted(records, "record") + (blobs === 0 ? "" : ` and ${counted(blobs, "blob")}`);

async function report({ out }: Context, replica: Replica, home: Home, remote: Remote, outcome: Outcome) {
  const { peer, received, sent, declined, lackingBlobs } = outcome;
  const refused = await refusedFiles(replica, outcome.refusedBlobs);
  await reportRejections({ replica, home, remote, out }, outcome.rejected, (rejected) => {
    const unsent = [...refused, ...rejected.filter(({ already_reported }) => !already_reported)];
    const warnings = [...unsent.map(({ message }) => message), ...declined.map(explainRejection)];
    for (const message of abridged(warnings)) out.warn(message);
    if (lackingBlobs.length > 0)
      out.notice(`Attachments that ${remote.name} could not supply yet: ${lackingBlobs.length}.`);
    if (unsent.length > 0) process.exitCode = EXIT.rejected;
    out.result(
      {
        ...{ remote: remote.name, url: spell(remote.address), peer: peer.writer, vault: replica.vault },
        ...{
          read_only: peer.readOnly,
          received,
          sent,
          rejected,
          rejected_reported: outcome.rejectionsReported,
        },
        ...{ refused, declined, lacking_blobs: lackingBlobs },
      },
      [
        peer.readOnly
          ? `Received ${amount(received)} from ${remote.name}. The remote is read-only; pulled only.`
          : `Received ${amount(received)} from ${remote.name}, and sent ${amount(sent)}.`,
      ],
    );
  });
}

async function moveOn(context: Context, remote: Remote): Promise<boolean> {
  const { followSuccessor } = await import("../upkeep/succession.ts");
  const moved = await withReplica(context, (old, home) => followSuccessor(home, old, context.out, remote));
  if (!moved)
    context.out.warn(
      `The vault was compacted, and ${remote.name} does not have its successor yet. Sync again soon.`,
    );
  return moved;
}

export default {
  examples: ["okfhub sync", "okfhub sync backup", "okfhub sync me@example.org:notes"],
  define: (command, context) =>
    command
      .argument("[remote]", "a remote's name, or an address (default: the default remote)")
      .option("--yes", "trust the remote if this folder has not contacted it before")
      .option("--log-only", "neither read nor write the folder's files")
      .option("--exec <path>", "where okfhub is on an SSH remote, if not on its PATH")
      .action(async (given: string | undefined, options: Options) => {
        const remote = await choose(context, given, options);
        const run = options.logOnly ? withReplica : inStep;
        const sync = () =>
          run(context, async (replica, home) => ({
            outcome: await syncRemote(replica, home, remote, context),
            isSealed: replica.governance.sealed !== undefined,
          }));
        let { outcome, isSealed } = await sync();
        while (isSealed && (await moveOn(context, remote))) ({ outcome, isSealed } = await sync());
        await withReplica(context, (replica, home) => report(context, replica, home, remote, outcome));
      }),
} satisfies CommandSpec;
