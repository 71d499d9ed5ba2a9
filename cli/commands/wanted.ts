import { type CommandSpec, wholeNumber } from "../command.ts";
import { styled } from "../output.ts";
import { table } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";

const REFERRERS_SHOWN = 2;

export default {
  examples: ["okfhub wanted", "okfhub wanted -n 5 --json"],
  define: (command, context) =>
    command
      .option("-n, --limit <count>", "how many to show", wholeNumber, 30)
      .action(({ limit }: { limit: number }) =>
        withPages(context, async ({ catalog }) => {
          const all = await (await catalog()).wanted();
          const wanted = all
            .slice(0, limit)
            .map((page) => ({ ...page, referrers: page.referrers.map(({ path }) => path) }));
          const rows = wanted.map(({ path, referrers }) => {
            const more = referrers.length > REFERRERS_SHOWN ? ", …" : "";
            return [
              String(referrers.length),
              path,
              styled("dim", `from ${referrers.slice(0, REFERRERS_SHOWN).join(", ")}${more}`),
            ];
          });
          context.out.result(
            { total: all.length, wanted },
            all.length > 0 ? table(rows) : ["No link asks for a missing page."],
          );
          if (all.length > limit)
            context.out.notice(`${all.length - limit} more are wanted: raise --limit to see them.`);
        }),
      ),
} satisfies CommandSpec;
