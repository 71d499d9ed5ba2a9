import { readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { OkfError } from "../../core/errors.ts";
import { type Compacted, makeSuccessor } from "../../core/generations/compact.ts";
import { isBlobId } from "../../core/ids.ts";
import { spillOf } from "../../core/log/record.ts";
import { request } from "../../core/people/requests.ts";
import type { Replica } from "../../core/replica.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec, Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { section, withProgress } from "../folder/telling.ts";
import { bytesIn } from "../hub/quota.ts";
import { reachKeeper } from "../people/keeper.ts";
import { generations, successorDir } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { openReplica, withReplica } from "../replica/open.ts";
import { randomName } from "../store/durable.ts";
import { ifPresent } from "../system-error.ts";
import { followSuccessor } from "../upkeep/succession.ts";

const RECENT_MS = 10 * 60_000;

export default {
  examples: ["okfhub compact", "okfhub compact --prune"],
  define: (command, context) =>
    command
      .option("--force", "go on in spite of conflicts, and keep each side as a page")
      .option(
        "--prune",
        "instead, delete this replica's earlier generations and the attachments that only they name",
      )
      .action((options: { force?: true; prune?: true }) =>
        options.prune
          ? withReplica(context, (replica, home) => prune(context, replica, home))
          : compact(context, options.force),
      ),
} satisfies CommandSpec;

async function compact(context: Context, force?: true): Promise<void> {
  const { out } = context;
  await inStep(context, async (replica, home) => {
    if (await reachKeeper(replica, home, context)) return;
    throw new OkfError(
      "io",
      "Only the vault's keeper can seal it, and it is out of reach. Check `okfhub sync`.",
    );
  });
  const { seal, ...made } = await withReplica(context, async (old, home) => {
    const compacted = await buildSuccessor(context, old, home, force);
    const dir = successorDir(home, compacted.seal.successor);
    try {
      await request(old, compacted.seal);
      if (!old.governance.sealed) await reachKeeper(old, home, context);
      if (old.governance.requests.some(({ change }) => change.kind === "seal")) return compacted;
      if (old.governance.sealed?.successor !== compacted.seal.successor) {
        throw new OkfError(
          "locked",
          "Somebody wrote to the vault meanwhile, so nothing was compacted. Try again.",
        );
      }
    } catch (error) {
      rmSync(dir, { recursive: true });
      throw error;
    }
    return compacted;
  });
  if (
    !(await withReplica(
      context,
      (old, home) => old.vault === seal.successor || followSuccessor(home, old, out),
    ))
  ) {
    throw new OkfError("io", "The keeper has not answered yet. Run `okfhub sync` to finish the compaction.");
  }
  const { predecessor } = await inStep(context, ({ governance }) => governance);
  out.result({ vault: seal.successor, predecessor, ...made }, [
    ...section(
      "Conflicts, kept as pages",
      made.copies.map(({ from, to }) => `${from} -> ${to}`),
    ),
    `Compacted ${counted(made.pages, "file")} into generation ${predecessor?.generation ?? 2}. Devices move to it when they sync.`,
    "Once they all have, `okfhub compact --prune` deletes the history from this replica.",
  ]);
}

/** Its directory is named by its id, which is known only once it is founded. */
async function buildSuccessor({ out }: Context, old: Replica, home: Home, force?: true): Promise<Compacted> {
  const dir = successorDir(home, `partial-${randomName()}`);
  try {
    const next = await openReplica(home, { dir });
    const making = withProgress(out, "Compacting", (onProgress) =>
      makeSuccessor(old, next, { force, onProgress }),
    );
    const compacted = await making.finally(() => next.close());
    renameSync(dir, successorDir(home, compacted.seal.successor));
    return compacted;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

async function prune({ out }: Context, replica: Replica, home: Home): Promise<void> {
  const began = Date.now();
  const { current, successors } = generations.read(home);
  if (!current)
    throw new OkfError("not-found", "This replica has no earlier generation. See `okfhub compact`.");
  if (replica.governance.sealed)
    throw new OkfError("sealed", "This generation has a successor too. Sync first.");
  const before = bytesIn(home.state);
  const earlier = successors.slice(
    0,
    successors.findIndex(({ vault }) => vault === current),
  );
  for (const dir of [home.state, ...earlier.map(({ vault }) => successorDir(home, vault))]) {
    for (const name of ["store", "cache"]) rmSync(join(dir, name), { recursive: true, force: true });
  }
  const named = new Set<string>();
  for await (const record of replica.log.since(new Map())) {
    for (const id of [...record.blobs, spillOf(record) ?? []].flat()) named.add(id);
  }
  const blobs =
    ifPresent(() => readdirSync(join(home.state, "blobs"), { recursive: true, withFileTypes: true })) ?? [];
  for (const { name, parentPath } of blobs) {
    const path = join(parentPath, name);
    // A blob is stored a moment before the record that names it.
    if (isBlobId(name) && !named.has(name) && statSync(path).mtimeMs < began - RECENT_MS) rmSync(path);
  }
  const freed = Math.max(0, before - bytesIn(home.state));
  out.result({ freed }, [
    `Deleted the earlier generations, which freed ${(freed / 2 ** 20).toFixed(1)} MiB.`,
  ]);
}
