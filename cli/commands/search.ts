import { type Filters, QUERY_SYNTAX } from "../../core/search/query.ts";
import type { Paging } from "../../core/search/search.ts";
import { counted } from "../../core/wording.ts";
import { type CommandSpec, wholeNumber } from "../command.ts";
import { styled } from "../output.ts";
import { standingOf, summaryJson, withFilters } from "../pages/filters.ts";
import { highlighted, oneLine } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";

export default {
  examples: [
    "okfhub search late orders",
    `okfhub search '"order id" tag:sales -draft'`,
    "okfhub search revenue --trust human-reviewed",
  ],
  define: (command, context) =>
    withFilters(command)
      .argument("<query...>", QUERY_SYNTAX)
      .option("--folder <folder>", "only pages in this folder")
      .option("-n, --limit <count>", "how many to show", wholeNumber, 10)
      .option("--offset <count>", "how many to pass over", wholeNumber)
      .action((words: string[], options: Filters & Paging) =>
        withPages(context, async ({ catalog, pathOf }) => {
          const { out } = context;
          const folder = options.folder && pathOf(options.folder);
          const { hits, ...found } = await (await catalog()).search(words.join(" "), { ...options, folder });
          if (found.loose) out.notice("No page has all of these words. These have some.");
          const lines = hits.flatMap((hit) => [
            [
              styled("cyan", oneLine(hit.path)),
              `  ${hit.title}`,
              styled("yellow", `  ${standingOf(hit)}`.trimEnd()),
            ],
            ...(hit.snippet.text ? [["  ", ...highlighted(hit.snippet)]] : []),
          ]);
          out.result({ ...found, hits: hits.map(summaryJson) }, lines);
          const shown = (options.offset ?? 0) + hits.length;
          if (found.total === 0) out.notice("No page matches.");
          else if (!found.exact && hits.length < (options.limit ?? 0)) {
            out.notice(
              "Too many pages have these words to look through them all for the phrase. Add a rarer word.",
            );
          } else if (shown < found.total) {
            out.notice(
              `${found.exact ? "" : "At most "}${counted(found.total, "page")} match. For more, add --offset ${shown}.`,
            );
          }
        }),
      ),
} satisfies CommandSpec;
