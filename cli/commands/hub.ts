import { OkfError } from "../../core/errors.ts";
import { vaultName } from "../../core/people/found.ts";
import { formatHostingLink, hubOf } from "../../core/people/links.ts";
import { loadHashing } from "../../wasm/hash.ts";
import { type CommandSpec, withExamples } from "../command.ts";
import { hostedHomes, hubAddress, metricsToken } from "../hub/data.ts";
import { bytesIn } from "../hub/quota.ts";
import { HOSTING, issueTicket } from "../hub/tickets.ts";
import { styled } from "../output.ts";
import { withReplica } from "../replica/open.ts";

export default {
  examples: ["okfhub hub allow", "okfhub hub vaults", "okfhub hub token"],
  define(command, { out }) {
    withExamples(command.command("allow"), "okfhub hub allow")
      .description("Print a link that lets somebody put one vault on this hub")
      .option("--url <url>", "the hub's address (default: where it last ran)")
      .action(async ({ url = hubAddress.read() }: { url?: string }) => {
        if (url === undefined)
          throw new OkfError("usage", "No hub has run here. Start `okfhub up`, or give --url.");
        await loadHashing();
        const [hub, { ticket, expires }] = [hubOf(url), issueTicket(HOSTING)];
        const link = formatHostingLink({ hub, ticket });
        out.result({ link, expires: new Date(expires).toISOString() }, [link]);
        out.notice(
          "It lasts a day. Paste it in the app, or run `okfhub remote add '<link>'` and `okfhub sync` in a vault.",
        );
      });

    withExamples(command.command("vaults"), "okfhub hub vaults")
      .description("List the vaults that were put on this hub, with the directories to give to -C")
      .action(async () => {
        const vaults = [];
        for (const { dir, state } of hostedHomes()) {
          const about = await withReplica({ dir }, async (replica) => ({
            vault: replica.vault,
            name: await vaultName(replica),
            encrypted: replica.governance.keyId !== undefined,
            members: replica.governance.members.filter(({ kind, removed }) => kind !== "hub" && !removed)
              .length,
          }));
          vaults.push({ ...about, dir, bytes: bytesIn(state) });
        }
        const lines = vaults.flatMap(({ name, members, bytes, dir }) => [
          [styled("bold", name || "(empty)"), `  members: ${members}, ${Math.ceil(bytes / 2 ** 20)} MiB`],
          styled("dim", `  ${dir}`),
        ]);
        out.result(
          { vaults },
          lines.length > 0 ? lines : ["No vault has been put on this hub. See `okfhub hub allow`."],
        );
      });

    withExamples(
      command.command("token"),
      'curl -H "Authorization: Bearer $(okfhub hub token)" localhost:4680/metrics',
    )
      .description("Print the bearer token for /metrics")
      .action(() => out.result({ token: metricsToken() }, [metricsToken()]));
  },
} satisfies CommandSpec;
