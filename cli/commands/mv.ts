import { moveFolder, movePage } from "../../core/intents/move.ts";
import { fileNameOf, isInside, joinPath } from "../../core/okf/paths.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { oneLine } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";

export default {
  examples: [
    "okfhub mv drafts/plan plans/2027",
    "okfhub mv drafts/plan.md plans/",
    "okfhub mv drafts archive/drafts",
  ],
  define: (command, context) =>
    command
      .argument("<from>", "a page, an attachment or a folder")
      .argument("<to>", "its path afterwards, or a folder to move it into")
      .option("--no-links", "leave all links as they are")
      .action((typed: string, to: string, options: { links: boolean }) =>
        withPages(context, async ({ replica, pathOf, find, catalog }) => {
          await catalog();
          const listed = await replica.pages.list();
          const isFolder = (folder: string) => listed.some(({ path }) => isInside(path, folder));
          const [from, target] = [pathOf(typed), pathOf(to)];
          const page = isFolder(from) ? undefined : await find(typed);
          const into = to.endsWith("/") || (isFolder(target) && !isInside(`${target}/`, from));
          const path = into ? joinPath(target, fileNameOf(page?.claim ?? from)) : target;
          const result = await (page
            ? movePage(replica, page.id, path, options)
            : moveFolder(replica, from, path, options));

          const { moved, relinked, skipped } = result;
          const links = relinked.reduce((sum, each) => sum + each.links, 0);
          context.out.result(result, [
            oneLine(
              page
                ? `Moved ${page.path} to ${moved[0]?.to ?? path}.`
                : `Moved ${counted(moved.length, "file")} from ${from}/ to ${path}/.`,
            ),
            ...(links > 0
              ? [`Rewrote ${counted(links, "link")} in ${counted(relinked.length, "page")}.`]
              : []),
          ]);
          for (const each of skipped)
            context.out.warn(`${each} still links to the old place: you may not change it.`);
        }),
      ),
} satisfies CommandSpec;
