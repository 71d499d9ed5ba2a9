import { OkfError } from "../../core/errors.ts";
import { checkedName } from "../../core/people/names.ts";
import type { CommandSpec, Context } from "../command.ts";
import { openAgent } from "../mcp/agent.ts";
import { clientConfig, redeem } from "../mcp/setup.ts";
import { serveAgent } from "../mcp/stdio.ts";
import { type TermOptions, termsFrom, withTerms } from "../people/terms.ts";
import { findHome, type Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

interface Options extends TermOptions {
  readonly setup?: true;
  readonly invite?: string;
}

async function setUp(context: Context, name: string | undefined, options: Options): Promise<Home> {
  const { out } = context;
  if (options.invite !== undefined) {
    const joined = await redeem(options.invite, name, out);
    out.notice(`Joined as ${joined.name}.`);
    return joined.home;
  }
  return withReplica(context, async (replica, home) => {
    if (name === undefined) return home;
    const agent = await openAgent(replica, home, name, termsFrom(options));
    out.notice(`${name}: ${await agent.desk.terms()}`);
    await agent.desk.catalog.update();
    await agent.close();
    return home;
  });
}

export default {
  examples: [
    "okfhub mcp --setup",
    "okfhub mcp researcher --setup --namespace findings --review",
    "okfhub mcp --setup --invite 'https://wiki.example.org/v/…'",
  ],
  define: (command, context) =>
    withTerms(
      command
        .argument("[agent]", "the name that it writes under (default: its client's)")
        .option("--setup", "admit the agent, and print the config to paste into its client")
        .option("--invite <link>", "with --setup: join a hub on an agent's invite, with no folder here"),
    ).action(async (typed: string | undefined, options: Options) => {
      const name = typed === undefined ? undefined : checkedName(typed);
      const hasTerms = Object.values(termsFrom(options)).some((term) => term !== undefined);
      if (hasTerms && (!options.setup || name === undefined || options.invite !== undefined)) {
        throw new OkfError(
          "usage",
          "Terms are set once, for a named agent: okfhub mcp <agent> --setup --review.",
        );
      }
      if (!options.setup && options.invite === undefined) {
        return serveAgent(findHome(context.dir), name, context.interrupted());
      }
      const config = clientConfig(await setUp(context, name, options), name);
      context.out.notice("Add this to your MCP client's configuration:");
      context.out.result(config, [JSON.stringify(config, undefined, 2)]);
    }),
} satisfies CommandSpec;
