import { Option } from "commander";
import { counted } from "../../core/wording.ts";
import type { CommandSpec, Context } from "../command.ts";
import { section, spellRemark, troubles, withProgress } from "../folder/telling.ts";
import { withFolder } from "../folder/working-folder.ts";
import { styled } from "../output.ts";
import { createReplica, createVault } from "../replica/create.ts";

interface Options {
  readonly bare?: true;
  readonly encrypted?: true;
  readonly name?: string;
}

export default {
  examples: ["okfhub init ~/notes", "okfhub init --bare /srv/okfhub/notes"],
  define: (command, context) =>
    command
      .argument("[dir]", "the folder, which is made if need be", ".")
      .option("--name <name>", "the vault's name (default: the folder's)")
      .option("--encrypted", "let only those with the vault's key read its pages")
      .addOption(
        new Option("--bare", "make an empty replica without files, to sync to").conflicts([
          "encrypted",
          "name",
        ]),
      )
      .action((dir: string, options: Options) =>
        options.bare ? initBare(context, dir) : init(context, dir, options),
      ),
} satisfies CommandSpec;

function initBare(context: Context, path: string): void {
  const { dir } = createReplica(context.resolve(path), { bare: true });
  context.out.result({ dir, bare: true }, [
    `Made a bare replica in ${dir}. It takes the first vault synced to it.`,
  ]);
}

async function init(context: Context, path: string, options: Options): Promise<void> {
  const { out } = context;
  const { home, replica, vault, recoveryKey } = await createVault(context.resolve(path), options);
  try {
    const [ingested, written] = await withFolder(
      replica,
      home,
      async (folder) =>
        [
          await withProgress(out, "Reading files", (update) => folder.ingest({}, update)),
          await folder.materialize({ keepStamps: true }),
        ] as const,
    );
    for (const trouble of troubles(ingested, written)) out.warn(trouble);
    const count = await replica.pages.count();
    const { skipped, warnings, pending } = ingested;
    out.result({ dir: home.dir, bare: false, vault, ...count, recoveryKey, skipped, warnings, pending }, [
      ...section("Skipped", skipped.map(spellRemark)),
      `Made a vault in ${home.dir}, with ${counted(count.pages, "page")} and ${counted(count.attachments, "attachment")}.`,
      ...(recoveryKey
        ? [
            "Keep this recovery key. If every device is lost, nothing else opens the vault:",
            styled("bold", recoveryKey),
          ]
        : []),
      "To open it in the app, run `okfhub up` with its folder.",
    ]);
  } finally {
    await replica.close();
  }
}
