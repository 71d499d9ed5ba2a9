import { OkfError } from "../../core/errors.ts";
import type { PageId } from "../../core/ids.ts";
import { isInside } from "../../core/okf/paths.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { oneLine } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";

export default {
  examples: ["okfhub rm drafts/plan", "okfhub rm -r drafts"],
  define: (command, context) =>
    command
      .argument("<pages...>", "each a path, a title or an id")
      .option("-r, --recursive", "take folders too, with all that is in them")
      .action((names: string[], { recursive }: { recursive?: true }) =>
        withPages(context, async ({ replica, pathOf, find }) => {
          const listed = await replica.pages.list();
          const ids = new Set<PageId>();
          for (const name of names) {
            if (name.trim() === "") throw new OkfError("usage", "A name is empty. Nothing was deleted.");
            const folder = pathOf(name);
            const inside = listed.filter(({ path }) => isInside(path, folder));
            if (inside.length > 0 && !recursive) {
              const holds = counted(inside.length, "file");
              throw new OkfError(
                "usage",
                `${JSON.stringify(name)} is a folder with ${holds}. Add -r to delete them all.`,
              );
            }
            for (const { id } of inside.length > 0 ? inside : [await find(name)]) ids.add(id);
          }
          const pages = await replica.pages.getMany([...ids]);
          await replica.changeMany(pages, (draft, page) => draft.delete(page));
          const deleted = pages.map(({ id, path }) => ({ id, path }));
          context.out.result(
            { deleted },
            deleted.map(({ path }) => `Deleted ${oneLine(path)}`),
          );
          context.out.notice("`okfhub undelete` brings a page back.");
        }),
      ),
} satisfies CommandSpec;
