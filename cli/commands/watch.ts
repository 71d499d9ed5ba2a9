import { OkfError } from "../../core/errors.ts";
import { toHex } from "../../core/bytes.ts";
import type { CommandSpec } from "../command.ts";
import { keepInStep } from "../folder/keep.ts";
import { listRemotes } from "../remotes/remotes.ts";
import { findHome, type Home, requireFolder } from "../replica/home.ts";
import { ownKeys } from "../replica/keys.ts";

const KEY_CHECK_MILLISECONDS = 1000;

/** To sign on with a key that `reid` has given up would fork its chain again. Returns how to stop looking. */
function onKeyChange(home: Home, changed: () => void): () => void {
  const seed = () => toHex(ownKeys(home)?.seed ?? new Uint8Array());
  const first = seed();
  const timer = setInterval(() => [first, ""].includes(seed()) || changed(), KEY_CHECK_MILLISECONDS);
  return () => clearInterval(timer);
}

export default {
  examples: ["okfhub watch -C ~/notes", "okfhub watch --json --no-sync"],
  define: (command, context) =>
    command.option("--no-sync", "contact no remote").action(async ({ sync }: { sync: boolean }) => {
      const { out } = context;
      const home = findHome(context.dir);
      requireFolder(home);
      const remotes = sync ? listRemotes(home).length : 0;
      const stop = new AbortController();
      void context.interrupted().then(() => stop.abort());
      const { stopped } = await keepInStep(home, out, stop.signal, { offline: !sync });
      out.result({ event: "started", dir: home.dir, remotes }, [
        `Watching ${home.dir}. Press Ctrl+C to stop.`,
      ]);
      const rekeyed = new OkfError(
        "duplicate-replica",
        "This replica has been given another key. Start `okfhub watch` again.",
      );
      await stopped.finally(onKeyChange(home, () => stop.abort(rekeyed)));
      if (stop.signal.reason === rekeyed) throw rekeyed;
    }),
} satisfies CommandSpec;
