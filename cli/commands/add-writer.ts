import { Option } from "commander";
import { fromHex } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { isWriterId, type WriterId } from "../../core/ids.ts";
import { writerOf } from "../../core/log/keys.ts";
import { findMember } from "../../core/people/members.ts";
import { addWriter } from "../../core/people/requests.ts";
import type { Replica } from "../../core/replica.ts";
import type { CommandSpec } from "../command.ts";
import { askKeeper } from "../people/keeper.ts";
import { type TermOptions, termsFrom, withTerms } from "../people/terms.ts";

interface Options extends TermOptions {
  readonly name?: string;
  readonly agent?: true;
  readonly for?: string;
}

/** A writer's id, a public key, or the start of the id of one writer that the log knows. */
function writerNamed({ log }: Replica, typed: string): WriterId {
  const text = typed.trim().toLowerCase();
  if (/^[0-9a-f]{64}$/.test(text)) return writerOf(fromHex(text));
  const [known, ...others] = [...log.heads.keys()].filter(
    (writer) => text.length >= 4 && writer.startsWith(text),
  );
  if (known && others.length === 0) return known;
  if (isWriterId(text)) return text;
  throw new OkfError(
    "usage",
    "Give a writer's id of 32 hex digits. `okfhub writers` shows it on that device.",
  );
}

export default {
  examples: [
    "okfhub add-writer 5f1c09aa --name scribe --agent --namespace drafts --review",
    "okfhub add-writer 5f1c09aa --for editor",
  ],
  define: (command, context) =>
    withTerms(command)
      .argument("<writer>", "the key's id, as `okfhub writers` shows it")
      .option("--name <name>", "what to call it")
      .option("--agent", "it is an AI agent, not a person")
      .addOption(
        new Option("--for <member>", "make it another device of this member").conflicts([
          "name",
          "agent",
          "role",
          "namespace",
          "rate",
          "review",
        ]),
      )
      .action((typed: string, options: Options) =>
        askKeeper(context, async (replica) => {
          const writer = writerNamed(replica, typed);
          const member =
            options.for === undefined ? undefined : findMember(replica.governance, options.for).id;
          const kind = options.agent ? "agent" : "person";
          await addWriter(replica, { writer, member, name: options.name, kind, ...termsFrom(options) });
          return () => ({
            facts: { writer, member: member ?? writer },
            line: `Admitted ${writer}, from its first change.`,
          });
        }),
      ),
} satisfies CommandSpec;
