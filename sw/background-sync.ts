import { isVaultId, type VaultId } from "../core/ids.ts";

declare const self: ServiceWorkerGlobalScope;

async function send(vault: VaultId): Promise<void> {
  const [{ withReplica }, { connect }, { syncOnce }] = await Promise.all([
    import("../worker/open.ts"),
    import("../worker/link.ts"),
    import("../core/sync/once.ts"),
  ]);
  await withReplica(vault, async (replica) => syncOnce(replica, await connect(replica, vault), { vault }));
}

/** Sends what a closed tab left unsent. The event's tag is the vault, and the browser retries one that fails. */
export function sendInBackground(): void {
  self.addEventListener("sync", (fired) => {
    const event = fired as ExtendableEvent & { readonly tag: string };
    if (isVaultId(event.tag)) event.waitUntil(send(event.tag));
  });
}
