import { Option } from "commander";
import type { CommandSpec } from "../command.ts";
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
      .action(async (path: string, options: Options) => {
        const { out } = context;
        if (options.bare) {
          const { dir } = createReplica(context.resolve(path), { bare: true });
          out.result({ dir, bare: true }, [
            `Made a bare replica in ${dir}. It takes the first vault synced to it.`,
          ]);
          return;
        }
        const { home, replica } = await createVault(context.resolve(path), options);
        await replica.close();
        out.result({ dir: home.dir, bare: false, vault: replica.vault }, [`Made a vault in ${home.dir}.`]);
      }),
} satisfies CommandSpec;
