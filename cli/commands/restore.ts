import { OkfError } from "../../core/errors.ts";
import type { CommandSpec } from "../command.ts";
import { oneLine } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";
import { previousVersion, versionName, versionOf } from "../pages/versions.ts";

export default {
  examples: ["okfhub restore plan", "okfhub restore plan 12@3fa9c1"],
  define: (command, context) =>
    command
      .argument("<page>", "a path, a title or an id; it may be in the trash")
      .argument("[version]", "as `okfhub log` names it; without it, the one before the last change")
      .action((typed: string, name: string | undefined) =>
        withPages(context, async ({ replica, find }) => {
          const page = await find(typed, { deleted: true });
          const old = await (name === undefined
            ? previousVersion(replica, page)
            : versionOf(replica, page, name));
          if (!old)
            throw new OkfError(
              "not-found",
              `${JSON.stringify(page.path)} has not changed since it was made.`,
            );
          const version = versionName(old.op);
          await replica.change((draft) => draft.restore(page.id, old.op), { note: `restored ${version}` });
          context.out.result({ id: page.id, path: page.path, version }, [
            `Restored ${oneLine(page.path)} to ${version}. Later versions stay in its history.`,
          ]);
        }),
      ),
} satisfies CommandSpec;
