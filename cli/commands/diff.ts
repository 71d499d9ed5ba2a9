import { OkfError } from "../../core/errors.ts";
import type { PageId } from "../../core/ids.ts";
import type { Replica } from "../../core/replica.ts";
import type { Page } from "../../core/vault/page.ts";
import { pageDiff } from "../../core/view/page-diff.ts";
import { replicaAtCheckpoint } from "../checkpoints.ts";
import type { CommandSpec } from "../command.ts";
import { diffLines } from "../pages/lines.ts";
import { type Scope, withPages } from "../pages/naming.ts";
import { previousVersion, versionOf } from "../pages/versions.ts";

type Pair = readonly [before: Page | undefined, after: Page | undefined];

const BATCH = 256;

export default {
  examples: ["okfhub diff plan", "okfhub diff plan 12@3fa9c1 15@3fa9c1", "okfhub diff --at before-review"],
  define: (command, context) =>
    command
      .argument("[page]", "a path, a title or an id; alone, shows its last change")
      .argument("[from]", "a version, as `okfhub log` names it")
      .argument("[to]", "another version; without it, the page as it is")
      .option("--at <checkpoint>", "compare with the vault as it was then: one page, or all")
      .action(
        (
          typed: string | undefined,
          from: string | undefined,
          to: string | undefined,
          { at }: { at?: string },
        ) => {
          if (at === undefined ? typed === undefined : from !== undefined) {
            throw new OkfError(
              "usage",
              "Name a page, with up to two versions, or give --at, with at most a page.",
            );
          }
          return withPages(context, async (scope) => {
            const { replica, home, find } = scope;
            const page = typed === undefined ? undefined : await find(typed, { deleted: true });
            const pairs =
              at === undefined
                ? page && [await versions(scope, page, from, to)]
                : await changedPages(await replicaAtCheckpoint(replica, home, at), replica, page?.id);
            const diffs = (pairs ?? []).flatMap(([before, after]) => {
              const [diff, either] = [pageDiff(before, after), after ?? before];
              return diff && either ? { id: either.id, path: either.path, diff } : [];
            });
            context.out.result(
              { diffs },
              diffs.flatMap(({ diff }) => diffLines(diff)),
            );
            if (diffs.length === 0) context.out.notice("Nothing differs.");
          });
        },
      ),
} satisfies CommandSpec;

const versions = async ({ replica }: Scope, page: Page, from?: string, to?: string): Promise<Pair> => [
  await (from === undefined ? previousVersion(replica, page) : versionOf(replica, page, from)),
  to === undefined ? page : await versionOf(replica, page, to),
];

async function changedPages(past: Replica, present: Replica, only?: PageId): Promise<Pair[]> {
  const listed = only ? [{ id: only }] : [...(await present.pages.list()), ...(await past.pages.list())];
  const ids = [...new Set(listed.map(({ id }) => id))];
  const pairs: Pair[] = [];
  for (let start = 0; start < ids.length; start += BATCH) {
    const batch = ids.slice(start, start + BATCH);
    const before = new Map((await past.pages.getMany(batch)).map((page) => [page.id, page]));
    for (const page of await present.pages.getMany(batch)) {
      const old = before.get(page.id);
      if (old?.version !== page.version || old.deleted?.op !== page.deleted?.op) pairs.push([old, page]);
    }
  }
  return pairs;
}
