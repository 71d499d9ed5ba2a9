/** What the page commands' arguments name. */
import { realpathSync } from "node:fs";
import { isAbsolute, posix, relative, sep } from "node:path";
import { findDeleted, findPage, pageAtPath } from "../../core/intents/find.ts";
import { tidyPath } from "../../core/okf/paths.ts";
import type { Replica } from "../../core/replica.ts";
import { Catalog } from "../../core/search/catalog.ts";
import type { Page } from "../../core/vault/page.ts";
import { assertUnlocked } from "../../core/view/attachments.ts";
import type { Context } from "../command.ts";
import { inStep } from "../folder/in-step.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

export interface Scope {
  readonly replica: Replica;
  readonly home: Home;
  /** As a shell means a path: from the current directory, or with a slash before it from the vault's root. */
  readonly pathOf: (typed: string) => string;
  /** By a path from the current directory, or else by whatever `findPage` takes. */
  readonly find: (typed: string, options?: { deleted: boolean }) => Promise<Page>;
  /** Up to date, with a progress bar if that takes long. */
  readonly catalog: () => Promise<Catalog>;
}

function scopeOf(context: Context, replica: Replica, home: Home): Scope {
  assertUnlocked(replica);
  const slashed = (path: string) => path.replaceAll(sep, "/");
  const here = slashed(relative(home.dir, realpathSync(context.dir)));
  const pathOf = (typed: string) => {
    const path = posix.join(here, slashed(isAbsolute(typed) ? relative(context.dir, typed) : typed));
    return tidyPath(isAbsolute(typed) && path.startsWith("..") ? typed : path);
  };
  return {
    replica,
    home,
    pathOf,
    find: async (typed, options) =>
      (await pageAtPath(replica, pathOf(typed))) ??
      (options?.deleted ? await findDeleted(replica, pathOf(typed)) : undefined) ??
      findPage(replica, typed, options),
    async catalog() {
      const [catalog, bar] = [Catalog.of(replica), context.out.progress("Indexing")];
      await catalog.update(({ done, total }) => bar.update(done, total));
      bar.end();
      return catalog;
    },
  };
}

/** Runs `body` on the vault with the folder's edits in it, or else on the vault as of the checkpoint `at`. */
export function withPages<T>(context: Context, body: (scope: Scope) => Promise<T>, at?: string): Promise<T> {
  if (at === undefined) return inStep(context, (replica, home) => body(scopeOf(context, replica, home)));
  return withReplica(context, async (replica, home) => {
    const { replicaAtCheckpoint } = await import("../checkpoints.ts");
    return body(scopeOf(context, await replicaAtCheckpoint(replica, home, at), home));
  });
}
