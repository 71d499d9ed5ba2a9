import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { NavigationRoute, registerRoute } from "workbox-routing";

declare const self: ServiceWorkerGlobalScope;

/** An install that is cut short keeps the batches that it finished. */
const BATCH_FILES = 48;

/** All builds share one cache, so installing one and clearing out the others must take turns. */
const exclusively = (work: () => Promise<unknown>) => navigator.locks.request("okfhub-shell", work);

/** Workbox would fetch the files one by one, which on a distant hub takes longer than the clone. */
async function install(precache: PrecacheController): Promise<void> {
  const cache = await caches.open(precache.strategy.cacheName);
  const held = new Set((await cache.keys()).map(({ url }) => url));
  const lacking = [...precache.getURLsToCacheKeys().values()].filter((key) => !held.has(key));
  while (lacking.length > 0) {
    const keys = lacking.splice(0, BATCH_FILES);
    await cache.addAll(
      keys.map((key) => new Request(key, { integrity: precache.getIntegrityForCacheKey(key) })),
    );
  }
}

/** Where the browser can, it takes assets from the cache itself, and spares each a trip through this worker. */
function bypassForAssets(event: ExtendableEvent, cacheName: string): Promise<void> | undefined {
  const { addRoutes } = event as { addRoutes?: (rule: object) => Promise<void> };
  return addRoutes?.call(event, { condition: { urlPattern: "/assets/*" }, source: { cacheName } });
}

/** Serves the app from the cache. An earlier build's files stay there for as long as a tab may be running it. */
export function serveShell(): void {
  const precache = new PrecacheController();
  precache.addToCacheList(self.__WB_MANIFEST);

  /** Asked for by a tab that has this build. */
  async function dropEarlierBuilds(event: ExtendableMessageEvent) {
    const tabs = await self.clients.matchAll({ includeUncontrolled: true });
    const { installing, waiting } = self.registration;
    if (tabs.length === 1 && !installing && !waiting) await precache.activate(event);
  }

  self.addEventListener("install", (event) => {
    const bypass = bypassForAssets(event, precache.strategy.cacheName);
    event.waitUntil(Promise.allSettled([bypass]).then(() => exclusively(() => install(precache))));
  });
  self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
  self.addEventListener("message", (event) => {
    const { type, entry = "" } = event.data as { type?: string; entry?: string };
    if (type === "SKIP_WAITING") void self.skipWaiting();
    if (type === "RUNNING" && precache.getCacheKeyForURL(entry)) {
      event.waitUntil(exclusively(() => dropEarlierBuilds(event)));
    }
  });

  // Every other address is the hub's, or a proxy's that wants the user to sign in.
  const allowlist = [/^\/(\?|$)/, /^\/v\//];
  registerRoute(new NavigationRoute(precache.createHandlerBoundToURL("/index.html"), { allowlist }));
  registerRoute(new PrecacheRoute(precache));
  registerRoute(/\/assets\//, async ({ request }) => (await caches.match(request.url)) ?? fetch(request));
}
