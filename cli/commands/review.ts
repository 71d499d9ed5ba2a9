import { OkfError } from "../../core/errors.ts";
import { findMember } from "../../core/people/members.ts";
import type { Replica } from "../../core/replica.ts";
import { type CommandSpec, type Context, withExamples } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import { type Line, styled } from "../output.ts";
import { diffLines, oneLine } from "../pages/lines.ts";
import { type Item, itemsToReview } from "../people/review-items.ts";
import { withReplica } from "../replica/open.ts";

interface Choice {
  readonly by?: string;
  readonly all?: true;
}

export default {
  examples: [
    "okfhub review",
    "okfhub review show 3fa9c1d2",
    "okfhub review accept 3fa9c1d2",
    "okfhub review decline --by scribe",
  ],
  define(command, context) {
    const { out } = context;
    const subcommand = (name: string, description: string, isDefault = false) =>
      withExamples(command.command(name, { isDefault }), `okfhub review ${name} 3fa9c1d2 notes/plan.md`)
        .description(description)
        .argument("[changes...]", "each by its id or its page's path")
        .option("--by <member>", "those of one member");
    const print = (show: (item: Item) => Line[]) => (names: string[], choice: Choice) =>
      withReplica(context, async (replica) => {
        const items = await chosen(replica, names, choice);
        const review = items.map(({ decide, ...item }) => item);
        out.result({ review }, items.length > 0 ? items.flatMap(show) : ["Nothing waits for review."]);
      });

    subcommand("list", "List the changes that wait (the default)", true).action(
      print((item) => [heading(item)]),
    );
    subcommand("show", "Show changes as diffs").action(
      print((item) => [heading(item), ...diffLines(item.diff), ""]),
    );
    subcommand("accept", "Make changes count, with credit to their authors")
      .option("--all", "every change that waits")
      .action((names: string[], choice: Choice) => settle(context, names, choice, true));
    subcommand("decline", "Turn changes down; they stay readable in history")
      .option("--all", "every change that waits")
      .action((names: string[], choice: Choice) => settle(context, names, choice, false));
  },
} satisfies CommandSpec;

const heading = ({ id, path, author, reason }: Item): Line => [
  styled("cyan", id),
  `  ${oneLine(path)}  `,
  styled("dim", `${author}: ${reason}`),
];

async function chosen(replica: Replica, names: readonly string[], { by }: Choice): Promise<Item[]> {
  const keys = by === undefined ? undefined : findMember(replica.governance, by).keys;
  const items = (await itemsToReview(replica)).filter(({ writer }) => keys?.includes(writer) ?? true);
  const isNamed = ({ id, path }: Item, name: string) =>
    [id, path, path.replace(/\.md$/, "")].includes(name.normalize());
  const unknown = names.find((name) => !items.some((item) => isNamed(item, name)));
  if (unknown !== undefined) {
    throw new OkfError(
      "not-found",
      `No change ${JSON.stringify(unknown)} waits. Its author may have gone on: see \`okfhub review\`.`,
    );
  }
  return items.filter((item) => names.length === 0 || names.some((name) => isNamed(item, name)));
}

function settle(
  context: Context,
  names: readonly string[],
  choice: Choice,
  accepted: boolean,
): Promise<void> {
  if (names.length === 0 && !choice.by && !choice.all) {
    throw new OkfError("usage", "Name the changes by id or path, or give --by or --all.");
  }
  return inStep(context, async (replica) => {
    const items = await chosen(replica, names, choice);
    await replica.changeMany(items, (draft, item) => item.decide(draft, accepted));
    const settled = items.map(({ id, path, author }) => ({ id, path, author }));
    const lines = settled.map(
      ({ path, author }) => `${accepted ? "Accepted" : "Declined"} ${path}, by ${author}.`,
    );
    context.out.result(
      { [accepted ? "accepted" : "declined"]: settled },
      lines.length > 0 ? lines : ["Nothing waits for review."],
    );
  });
}
