import type { VaultId } from "../core/ids.ts";
import type { Replica } from "../core/replica.ts";
import { loadHashing } from "../wasm/hash.ts";
import { openReplica } from "./open.ts";
import { entryOf, storageOf } from "./registry.ts";
import { SharedLink } from "./shared-link.ts";
import { IndexedStore } from "./store/store.ts";

const REST_MILLISECONDS = 5000;

/** A vault, open in this worker. */
export interface Session {
  readonly id: VaultId;
  readonly replica: Replica;
  readonly link: SharedLink;
}

const sessions = new Map<VaultId, Promise<Session>>();
/** Names a vault that every tab must let go of. */
const closings = new BroadcastChannel("okfhub-closings");
closings.onmessage = ({ data }: MessageEvent<VaultId>) => void close(data);

async function open(id: VaultId): Promise<Session> {
  const [entry] = await Promise.all([entryOf(id), loadHashing()]);
  const store = new IndexedStore(storageOf(id).store);
  const replica = await openReplica(entry, store);
  shrinkAtRest(replica, store);
  return { id, replica, link: new SharedLink(replica, entry) };
}

function shrinkAtRest(replica: Replica, store: IndexedStore): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const postpone = () => {
    clearTimeout(timer);
    // A store that could not be shrunk is only larger.
    timer = setTimeout(() => void store.shrink().catch(() => undefined), REST_MILLISECONDS);
  };
  postpone();
  replica.subscribe(postpone);
}

export function sessionOf(id: VaultId): Promise<Session> {
  let session = sessions.get(id);
  if (!session) {
    sessions.set(id, (session = open(id)));
    session.catch(() => sessions.delete(id));
  }
  return session;
}

async function close(id: VaultId): Promise<void> {
  const session = await sessions.get(id)?.catch(() => undefined);
  sessions.delete(id);
  session?.link.close();
  await session?.replica.close();
}

export function closeEverywhere(id: VaultId): Promise<void> {
  closings.postMessage(id);
  return close(id);
}
