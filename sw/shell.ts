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

/** Serves the app from the cache. An earlier build's files stay there for as long as a tab may be running it. */
export function serveShell(): void {
  const precache = new PrecacheController();
  precache.addToCacheList(self.__WB_MANIFEST);
  const serveApp = precache.createHandlerBoundToURL("/index.html");

  async function dropEarlierBuilds(event: ExtendableEvent) {
    const tabs = await self.clients.matchAll({ includeUncontrolled: true });
    const others = tabs.filter(({ id }) => id !== (event as FetchEvent).resultingClientId);
    const { installing, waiting } = self.registration;
    if (others.length === 0 && !installing && !waiting) await precache.activate(event);
  }

  self.addEventListener("install", (event) => event.waitUntil(exclusively(() => install(precache))));
  self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
  self.addEventListener("message", (event) => {
    if ((event.data as { type?: string } | null)?.type === "SKIP_WAITING") void self.skipWaiting();
  });

  registerRoute(
    new NavigationRoute(
      (options) => {
        options.event.waitUntil(exclusively(() => dropEarlierBuilds(options.event)));
        return serveApp(options);
      },
      // Every other address is the hub's, or a proxy's that wants the user to sign in.
      { allowlist: [/^\/(\?|$)/, /^\/v\//] },
    ),
  );
  registerRoute(new PrecacheRoute(precache));
  registerRoute(/\/assets\//, async ({ request }) => (await caches.match(request.url)) ?? fetch(request));
}
