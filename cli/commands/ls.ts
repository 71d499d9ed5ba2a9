import { OkfError } from "../../core/errors.ts";
import { foldPath, isInside } from "../../core/okf/paths.ts";
import { nameOf } from "../../core/people/members.ts";
import type { Filters } from "../../core/search/query.ts";
import { localTime } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { type Output, styled } from "../output.ts";
import { standingOf, summaryJson, withFilters } from "../pages/filters.ts";
import { oneLine, table } from "../pages/lines.ts";
import { type Scope, withPages } from "../pages/naming.ts";

interface Options extends Filters {
  readonly long?: true;
  readonly deleted?: true;
  readonly at?: string;
}

export default {
  examples: ["okfhub ls", "okfhub ls tables -l", "okfhub ls --type Metric --stale", "okfhub ls --deleted"],
  define: (command, context) =>
    withFilters(command)
      .argument("[folder]", "list what is in it, at any depth", ".")
      .option("-l, --long", "also show each page's type, standing and title")
      .option("--deleted", "list the trash")
      .option("--at <checkpoint>", "as the vault was then")
      .action((typed: string, { long, deleted, at, ...filters }: Options) => {
        const list = async (scope: Scope) => {
          const folder = scope.pathOf(typed);
          const within = ({ path }: { path: string }) =>
            isInside(path, folder) || foldPath(path) === foldPath(folder);
          if (deleted) return listTrash(scope, within, context.out);
          const listed = (await scope.replica.pages.list()).filter(within);
          if (listed.length === 0 && typed !== ".") {
            throw new OkfError(
              "not-found",
              `Nothing is in ${JSON.stringify(typed)}. \`okfhub ls\` lists all pages.`,
            );
          }
          if (!long && Object.keys(filters).length === 0) {
            return context.out.result(
              { pages: listed },
              listed.map(({ path }) => oneLine(path)),
            );
          }
          const pages = (await (await scope.catalog()).summaries(filters)).filter(within);
          const rows = pages.map((page) =>
            long && !page.attachment
              ? [
                  page.path,
                  styled("cyan", page.type ?? ""),
                  styled("yellow", standingOf(page)),
                  styled("dim", page.title),
                ]
              : [page.path],
          );
          context.out.result({ pages: pages.map(summaryJson) }, table(rows));
        };
        return withPages(context, list, at);
      }),
} satisfies CommandSpec;

async function listTrash(
  { replica }: Scope,
  within: (page: { path: string }) => boolean,
  out: Output,
): Promise<void> {
  const pages = (await replica.pages.trash())
    .filter(within)
    .map(({ id, path, changed, deleted = changed }) => ({
      id,
      path,
      by: nameOf(replica.governance, deleted.writer),
      at: new Date(deleted.at),
    }));
  const rows = pages.map(({ id, path, by, at }) => [
    path,
    styled("dim", `${id.slice(0, 8)}  ${localTime(at.getTime())}  ${by}`),
  ]);
  out.result({ pages }, pages.length > 0 ? table(rows) : ["The trash is empty."]);
}
