/** The tab's side of the worker. Arguments must be plain data: pass `$state.snapshot` of Svelte's state. */
import { wrap } from "comlink";
import type { VaultId } from "../core/ids.ts";
import "./calls.ts";
import type { Called } from "./calls.ts";
import type * as Device from "./device.ts";
import type { VaultApi } from "./vault.ts";

export type { SyncStatus } from "./status.ts";

/** One vault, open in this tab. */
export type Vault = Called<VaultApi>;

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

/** Resolves if the worker's script cannot be fetched, in which case no call is ever answered. */
export const unloadable = new Promise<void>((resolve) => {
  worker.addEventListener("error", (event) => {
    if (!(event instanceof ErrorEvent)) resolve();
  });
});

const remote = wrap(worker) as unknown as Called<{
  device: typeof Device;
  vaults: Record<VaultId, VaultApi>;
}>;

/** The vaults that this browser holds. */
export const device = remote.device;

/**
 * The first call opens the vault, and fails with `not-found` if this browser does not hold it. The result is not
 * a promise, and must not be awaited or returned from an async function.
 */
export const vaultOf = (id: VaultId): Vault => remote.vaults[id] as Vault;
