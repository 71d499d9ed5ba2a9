import { readFileSync } from "node:fs";
import { Option } from "commander";
import { textIn } from "../../core/bundle/incoming.ts";
import type { Draft } from "../../core/change/draft.ts";
import { OkfError } from "../../core/errors.ts";
import { parseFile } from "../../core/okf/file.ts";
import type { CommandSpec } from "../command.ts";
import { styled } from "../output.ts";
import { type FlagItem, flagItems, flagJson, type Side, SIDES } from "../pages/flag-items.ts";
import { diffLines, oneLine } from "../pages/lines.ts";
import { type Scope, withPages } from "../pages/naming.ts";

interface Options {
  readonly keep?: Side;
  readonly with?: string;
}

export default {
  examples: [
    "okfhub resolve plan",
    "okfhub resolve plan --keep both",
    "okfhub resolve 3fa9c1d2 --with ~/merged.md",
  ],
  define: (command, context) =>
    command
      .argument("<flag>", "its id from `okfhub flags`, or its page")
      .addOption(
        new Option("--keep <side>", "what the vault shows, what it keeps aside, or both").choices(SIDES),
      )
      .addOption(new Option("--with <file>", "settle a conflict with this file's text").conflicts("keep"))
      .action((typed: string, options: Options) =>
        withPages(context, async (scope) => {
          const items = await flagsNamed(scope, typed);
          if (options.keep === undefined && options.with === undefined) {
            const flags = items.map((item) => ({ ...flagJson(item), diff: item.diff() }));
            const lines = flags.flatMap(({ id, path, description, diff, choices }) => [
              [styled("cyan", id), oneLine(`  ${path}: ${description}`)],
              ...diffLines(`--- current\n+++ other\n${diff}`),
              choices.length > 0 ? `Settle it with: okfhub resolve ${id} --keep ${choices.join("|")}` : "",
            ]);
            return context.out.result({ flags }, lines);
          }
          const [item, ...others] = items;
          if (others.length > 0) {
            throw new OkfError(
              "usage",
              `That page has several flags. Name one: ${items.map(({ id }) => id).join(", ")}.`,
            );
          }
          const file = options.with && context.resolve(options.with);
          await scope.replica.change(decision(item, options.keep, file));
          context.out.result({ resolved: flagJson(item) }, [
            `Settled the ${item.kind} on ${oneLine(item.pages[0].path)}.`,
          ]);
        }),
      ),
} satisfies CommandSpec;

async function flagsNamed({ replica, find }: Scope, typed: string): Promise<[FlagItem, ...FlagItem[]]> {
  const items = await flagItems(replica);
  const named = items.find(({ id }) => id === typed);
  if (named) return [named];
  const page = await find(typed, { deleted: true });
  const [first, ...others] = items.filter(({ pages }) => pages.some(({ id }) => id === page.id));
  if (first) return [first, ...others];
  throw new OkfError("not-found", `${JSON.stringify(page.path)} has no flag. \`okfhub flags\` lists them.`);
}

function decision(
  { kind, choices, rewrite }: FlagItem,
  keep?: Side,
  file?: string,
): (draft: Draft) => Promise<void> {
  if (file && rewrite) {
    const text = textIn(readFileSync(file));
    if (text === undefined) throw new OkfError("invalid", `${file} is not UTF-8 text. Save it as UTF-8.`);
    const { body } = parseFile(text.replace(/^\uFEFF/, "")).content;
    return (draft) => rewrite(draft, body);
  }
  const choice = keep && choices[keep];
  if (choice) return choice;
  const ways = kind === "proposal" ? "`okfhub review`" : `--keep ${Object.keys(choices).join(" or --keep ")}`;
  throw new OkfError("usage", `This ${kind} is settled with ${ways}.`);
}
