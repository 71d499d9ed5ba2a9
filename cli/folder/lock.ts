import { join } from "node:path";
import type { Home } from "../replica/home.ts";
import { openEnvironment } from "../store/lmdb.ts";

const locks = new Map<string, { environment: ReturnType<typeof openEnvironment>; queue: Promise<unknown> }>();

/**
 * Lets one pass at a time, of any process, work on a folder's files. The lock is a write transaction on an empty
 * database, because the system frees that the moment its holder dies, and Node has no `flock`.
 */
export function locked<T>(home: Home, body: () => Promise<T>): Promise<T> {
  // To open it again while this process holds it would wait for ever.
  const lock = locks.get(home.state) ?? {
    environment: openEnvironment(join(home.state, "lock"), { noSync: true }),
    queue: Promise.resolve(),
  };
  locks.set(home.state, lock);
  const done = lock.queue.then(async () => {
    const [outcome] = await lock.environment.transaction(() => Promise.allSettled([body()]));
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
  lock.queue = done.catch(() => undefined);
  return done;
}
