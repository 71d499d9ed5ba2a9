import { OkfError } from "../../core/errors.ts";
import type { Replica } from "../../core/replica.ts";
import { syncOnce } from "../../core/sync/once.ts";
import type { Outcome } from "../../core/sync/options.ts";
import type { Context } from "../command.ts";
import type { Home } from "../replica/home.ts";
import { clientOptions, connect, type ConnectOptions } from "./connect.ts";
import type { Remote } from "./remotes.ts";

/** One sync of the log and its blobs, with a progress bar. It touches no file, and asks nothing about trust. */
export async function syncRemote(
  replica: Replica,
  home: Home,
  remote: Remote,
  { out, name, vault }: Pick<Context, "out"> & Pick<ConnectOptions, "name" | "vault">,
): Promise<Outcome> {
  const options = {
    name,
    vault,
    interactive: remote.address.kind === "ssh" && process.stderr.isTTY && !out.json,
    onRemark: out.json ? undefined : (line: string) => out.notice(`remote: ${line}`),
  };
  const stream = await connect(replica, home, remote.address, options);
  // Ending in good order keeps the part of an attachment that has come.
  const stop = new AbortController();
  const interrupt = () =>
    stop.abort(new OkfError("io", "The sync was interrupted. Run it again to go on from here."));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  const bar = out.progress(`Syncing with ${remote.name}`);
  try {
    return await syncOnce(replica, stream, {
      ...clientOptions(replica, home, remote, out, options),
      signal: stop.signal,
      onProgress: ({ done, total }) => bar.update(done, total),
    });
  } finally {
    bar.end();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
