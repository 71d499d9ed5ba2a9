import { fromUtf8 } from "../../core/bytes.ts";
import { messageOf, OkfError } from "../../core/errors.ts";
import type { VaultId } from "../../core/ids.ts";
import { Door } from "../../core/people/door.ts";
import type { ByteStream } from "../../core/ports.ts";
import { Channels } from "../../core/sync/channels.ts";
import { refuse, type Visit } from "../../core/sync/login.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import { generationDir, tendGenerations } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";
import { openReplica } from "../replica/open.ts";
import { assertSound } from "../upkeep/damage.ts";
import { Quota } from "./quota.ts";

const MAX_BLOB_BYTES = 2 * 2 ** 30;

/** The bridge reads our stderr into its log. */
const onError = (error: unknown) => void process.stderr.write(`${messageOf(error)}\n`);

/** The far end of the bridge: serves one vault to any number of devices over stdio, until stdin ends. */
export async function serveChannels(home: Home, vault: VaultId, maxBytes: number): Promise<void> {
  // A service manager signals every process. The bridge stops this one, after it has told the devices.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
  const opening = open(home, vault, maxBytes);
  opening.catch(onError);
  const visits = new Set<Promise<void>>();

  async function receive(stream: ByteStream, visit: Visit): Promise<void> {
    const opened = await opening.catch(() => undefined);
    const advice = "Its operator will find the cause in the hub's log.";
    try {
      if (!opened) throw new OkfError("corrupt", `The hub cannot open this vault. ${advice}`);
      assertSound(home);
    } catch (error) {
      await refuse(stream, error instanceof OkfError ? error : new OkfError("io", advice));
      // The bridge starts another process for the next visitor, which may find things mended.
      if (!opened) process.stdin.destroy();
      return;
    }
    await opened.door.receive(stream, visit);
  }

  await new Channels(streamOfPipes(process.stdin, process.stdout))
    .run((stream, greeting) => {
      const visit = receive(stream, JSON.parse(fromUtf8(greeting)) as Visit).finally(() =>
        visits.delete(visit),
      );
      visits.add(visit);
    })
    .catch(onError);
  await Promise.all(visits);
  await (await opening).close();
}

async function open(home: Home, vault: VaultId, maxBytes: number) {
  const quota = new Quota(generationDir(home, vault), home.state, maxBytes);
  const replica = await openReplica(home, { vault, guard: (blobs) => quota.guard(blobs) });
  const maxBlobSize = Math.min(MAX_BLOB_BYTES, maxBytes);
  const door = new Door(replica, { assertRoom: quota.assertRoom, maxBlobSize, onError });
  const stopTending = tendGenerations(home, replica, onError);
  return {
    door,
    async close() {
      door.close();
      stopTending();
      await replica.close();
    },
  };
}
