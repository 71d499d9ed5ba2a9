/** The tab's side of the service worker, and of the browser's care for what is stored. */
import type { VaultId } from "../core/ids.ts";

interface SyncManager {
  register(tag: string): Promise<void>;
}

const UPDATE_CHECK_MILLISECONDS = 60 * 60 * 1000;

/**
 * Makes the app work offline. When a later build has been fetched, `onUpdate` gets a function that reloads this
 * tab into it. Tabs that do not take the offer go on with the build that they have.
 */
export async function registerServiceWorker(onUpdate: (apply: () => void) => void): Promise<void> {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { Workbox } = await import("workbox-window");
  const workbox = new Workbox("/sw.js");
  // This fails if the hub is out of reach before the first install, and the next visit tries again.
  const registration = await workbox.register({ immediate: true }).catch(() => undefined);
  if (!registration) return;
  // The entry's name holds the hash of every other script's, and so tells one build from another.
  registration.active?.postMessage({ type: "RUNNING", entry: document.scripts[0]?.src });

  const apply = () => {
    if (!registration.waiting) return location.reload();
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    workbox.messageSkipWaiting();
  };
  // Workbox's own `waiting` event misses an install that the navigation began, and every update but the first.
  const offer = () => registration.waiting && registration.active && onUpdate(apply);
  const follow = () => registration.installing?.addEventListener("statechange", offer, { once: true });
  registration.addEventListener("updatefound", follow);
  follow();
  offer();

  const check = () => void workbox.update().catch(() => undefined);
  setInterval(check, UPDATE_CHECK_MILLISECONDS);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}

/** WebKitGTK has none. */
const storage = navigator.storage as StorageManager | undefined;

/** Asks the browser never to evict the vaults to make room. True if it has promised. */
export const requestPersistence = async (): Promise<boolean> => (await storage?.persist()) ?? false;

export const isPersistent = async (): Promise<boolean> => (await storage?.persisted()) ?? false;

/** Where the browser has Background Sync, has the service worker sync a vault once there is a network. */
export async function syncInBackground(vault: VaultId): Promise<void> {
  if (!("SyncManager" in globalThis)) return;
  const registration = (await navigator.serviceWorker.ready) as unknown as { sync: SyncManager };
  // The user may have turned it off, and then the next tab sends the changes.
  await registration.sync.register(vault).catch(() => undefined);
}
