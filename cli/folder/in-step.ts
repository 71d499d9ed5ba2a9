import type { Replica } from "../../core/replica.ts";
import type { Context } from "../command.ts";
import type { Home } from "../replica/home.ts";
import { withReplica } from "../replica/open.ts";

/** Takes in the folder's edits, runs `body`, and writes out what changed. On a bare replica, just runs `body`. */
export function inStep<T>(
  context: Context,
  body: (replica: Replica, home: Home) => T | Promise<T>,
): Promise<T> {
  return withReplica(context, body);
}
