import { findMember } from "../../core/people/members.ts";
import { renameMember, setPolicy } from "../../core/people/requests.ts";
import { termsOf } from "../../core/people/terms.ts";
import type { Replica } from "../../core/replica.ts";
import type { CommandSpec } from "../command.ts";
import { askKeeper } from "../people/keeper.ts";
import { describeTerms, type TermOptions, termsFrom, withTerms } from "../people/terms.ts";
import { withReplica } from "../replica/open.ts";

async function describe(replica: Replica, query: string) {
  const { id, name, role, policy } = findMember(replica.governance, query);
  const terms = { role, ...(await termsOf(replica, policy)) };
  return { facts: { member: id, name, ...terms }, line: `${name}: ${describeTerms(terms)}` };
}

export default {
  examples: [
    "okfhub policy scribe --namespace drafts --namespace inbox.md --rate 30 --review",
    "okfhub policy scribe --no-review",
    "okfhub policy editor --role admin",
  ],
  define: (command, context) =>
    withTerms(command)
      .argument("<member>", "a name, or the start of an id or key. With no option, its policy is shown")
      .option("--no-namespace", "let it write anywhere")
      .option("--no-rate", "lift its rate ceiling")
      .option("--no-review", "let its later changes count at once")
      .option("--name <name>", "rename it")
      .action((query: string, { name, ...options }: TermOptions & { name?: string }) => {
        const setsTerms = Object.keys(options).length > 0;
        if (!setsTerms && name === undefined) {
          return withReplica(context, async (replica) => {
            const { facts, line } = await describe(replica, query);
            context.out.result(facts, [line]);
          });
        }
        return askKeeper(context, async (replica) => {
          const { id } = findMember(replica.governance, query);
          if (setsTerms) await setPolicy(replica, id, termsFrom(options));
          if (name !== undefined) await renameMember(replica, name, id);
          return () => describe(replica, id);
        });
      }),
} satisfies CommandSpec;
