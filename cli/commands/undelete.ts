import { OkfError } from "../../core/errors.ts";
import type { PageId } from "../../core/ids.ts";
import { findDeleted } from "../../core/intents/find.ts";
import { foldPath, isInside } from "../../core/okf/paths.ts";
import type { Page } from "../../core/vault/page.ts";
import type { CommandSpec } from "../command.ts";
import { oneLine } from "../pages/lines.ts";
import { type Scope, withPages } from "../pages/naming.ts";

export default {
  examples: ["okfhub undelete drafts/plan", "okfhub undelete drafts/"],
  define: (command, context) =>
    command.argument("<pages...>", "each a path, a title, an id or a folder").action((names: string[]) =>
      withPages(context, async (scope) => {
        const { replica } = scope;
        const ids = new Set<PageId>();
        for (const name of names) for (const { id } of await inTrash(scope, name)) ids.add(id);
        await replica.changeMany([...ids], (draft, id) => draft.undelete(id));
        const pages = await replica.pages.getMany([...ids]);
        context.out.result(
          { undeleted: pages.map(({ id, path }) => ({ id, path })) },
          pages.map(({ path, claim }) =>
            oneLine(`Brought back ${path}${path === claim ? "" : `, since ${claim} is taken`}`),
          ),
        );
      }),
    ),
} satisfies CommandSpec;

async function inTrash({ replica, pathOf }: Scope, name: string): Promise<Page[]> {
  const page = (await findDeleted(replica, pathOf(name))) ?? (await findDeleted(replica, name));
  if (page) return [page];
  // Of several that had one path, the last to be deleted comes back.
  const inside = (await replica.pages.trash()).filter(({ path }) => isInside(path, pathOf(name))).reverse();
  if (inside.length > 0) return [...new Map(inside.map((each) => [foldPath(each.path), each])).values()];
  throw new OkfError(
    "not-found",
    `${JSON.stringify(name)} is not in the trash. \`okfhub ls --deleted\` lists what is.`,
  );
}
