import { InvalidArgumentError } from "commander";
import { undoWriters } from "../../core/change/undo.ts";
import { findMember } from "../../core/people/members.ts";
import type { CommandSpec } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { styled } from "../output.ts";
import { hoursIn } from "../people/terms.ts";

function instant(text: string): number {
  const hours = hoursIn(text);
  if (hours !== undefined) return Date.now() - hours * 3_600_000;
  // A date alone would be read as UTC, and a date with a time as local.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length > 10 ? text : `${text}T00:00`) : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Give a span, as in 2h, or a time, as in 2027-01-31T09:00.");
  return time;
}

export default {
  examples: ["okfhub undo scribe --since 2h", "okfhub undo scribe --since 2027-01-31T09:00"],
  define: (command, context) =>
    command
      .argument("<member>", "a name, or the start of an id or key")
      .requiredOption("--since <when>", "a span such as 30m, 2h or 7d, or a date and time", instant)
      .action((query: string, { since }: { since: number }) =>
        inStep(context, async (replica) => {
          const { name, keys } = findMember(replica.governance, query);
          const undone = await undoWriters(replica, keys, since);
          const pathsOf = async (ids: typeof undone.pages) =>
            (await replica.pages.getMany(ids)).map(({ path }) => path);
          const [pages, entangled] = [await pathsOf(undone.pages), await pathsOf(undone.entangled)];
          context.out.result({ member: name, pages, entangled }, [
            undone.pages.length > 0
              ? `Undid what ${name} did to these pages:`
              : `${name} has changed nothing since then.`,
            ...pages.map((path) => [
              `  ${path}`,
              styled("yellow", entangled.includes(path) ? "  partly: others have built on it since" : ""),
            ]),
          ]);
        }),
      ),
} satisfies CommandSpec;
