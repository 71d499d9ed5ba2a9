import type { Replica } from "../../core/replica.ts";
import type { Context } from "../command.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";
import { troubles, withProgress } from "./telling.ts";
import { withFolder } from "./working-folder.ts";

/** Takes in the folder's edits, runs `body`, and writes out what changed. On a bare replica, just runs `body`. */
export function inStep<T>(
  context: Context,
  body: (replica: Replica, home: Home) => T | Promise<T>,
): Promise<T> {
  const { out } = context;
  return withReplica(context, (replica, home) => {
    if (home.bare) return body(replica, home);
    return withFolder(replica, home, async (folder) => {
      const ingested = await withProgress(out, "Reading files", (update) => folder.ingest({}, update));
      const result = await body(replica, home);
      const written = await withProgress(out, "Writing files", (update) => folder.materialize({}, update));
      for (const trouble of troubles(ingested, written)) out.warn(trouble);
      return result;
    });
  });
}
