import { placeOf } from "../../core/log/order.ts";
import { findMember, nameOf } from "../../core/people/members.ts";
import type { PageEvent } from "../../core/view/history.ts";
import { deedsOf } from "../../core/view/sittings.ts";
import { localTime } from "../../core/wording.ts";
import { type CommandSpec, wholeNumber } from "../command.ts";
import { styled } from "../output.ts";
import { table } from "../pages/lines.ts";
import { withPages } from "../pages/naming.ts";
import { versionName } from "../pages/versions.ts";

/** The most ops that one change of a page is expected to have. */
const OPS_PER_CHANGE = 16;

export default {
  examples: ["okfhub log", "okfhub log tables/orders", "okfhub log --by scribe -n 100"],
  define: (command, context) =>
    command
      .argument("[page]", "a path, a title or an id; it may be in the trash")
      .option("--by <member>", "only this member's changes")
      .option("-n, --limit <count>", "how many to show", wholeNumber, 30)
      .action((typed: string | undefined, { by, limit }: { by?: string; limit: number }) =>
        withPages(context, async ({ replica: { pages, governance }, find }) => {
          const writers = by === undefined ? undefined : findMember(governance, by).keys;
          const page = typed === undefined ? undefined : await find(typed, { deleted: true });
          const events = page
            ? await pages.history(page.id)
            : await pages.recent({ writers, limit: (limit + 1) * OPS_PER_CHANGE });
          const all = byChange(
            events.filter((event) => !event.idle && (writers?.includes(event.by.writer) ?? true)),
          );
          const shown = all.slice(0, limit);
          const read = page ? [page] : await pages.getMany([...new Set(shown.map(([first]) => first.page))]);
          const paths = new Map(read.map(({ id, path }) => [id, path]));
          const changes = shown.map((events) => {
            const [{ by, page, note, verdict }] = events;
            const [author, did] = [nameOf(governance, by.writer), deedsOf({ events })];
            return {
              version: versionName(by.op),
              at: new Date(by.at),
              author,
              writer: by.writer,
              page,
              path: paths.get(page),
              did,
              note,
              verdict,
            };
          });
          const rows = changes.map(({ version, at, author, path = "", did, note, verdict }) => [
            styled("yellow", version),
            styled("dim", localTime(at.getTime())),
            author,
            styled("cyan", page ? "" : path),
            did + (note ? `: ${note}` : "") + (verdict ? ` (not counted: ${verdict})` : ""),
          ]);
          context.out.result({ changes }, rows.length > 0 ? table(rows) : ["No changes."]);
          if (all.length > limit) context.out.notice("There are older changes: raise --limit to see them.");
        }),
      ),
} satisfies CommandSpec;

/** The ops of each record on each page, in the order given. */
function byChange(events: readonly PageEvent[]): [PageEvent, ...PageEvent[]][] {
  const changes = new Map<string, [PageEvent, ...PageEvent[]]>();
  for (const event of events) {
    const key = `${placeOf(event.by.op).counter} ${event.by.writer} ${event.page}`;
    if (!changes.get(key)?.push(event)) changes.set(key, [event]);
  }
  return [...changes.values()];
}
