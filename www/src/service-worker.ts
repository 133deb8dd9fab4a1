// Keeps the hosted page working offline. The network comes first, so a new release shows at the next visit.
declare const self: ServiceWorkerGlobalScope;
/** Changes with each build, which makes the browser install this worker again. */
declare const RELEASE: string;

const SLOW_NETWORK_MS = 4000;
const scope = self.registration.scope;
const cacheName = `highwater ${scope} ${RELEASE}`;
const files = ["index.html", "highwater.html", "highwater-viewer.js"].map((name) => scope + name);

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  // Some hosts redirect index.html to the folder, and a redirected answer may not serve a navigation.
  for (const url of files) {
    const response = await fetch(url, { cache: "no-cache" });
    if (response.ok) await cache.put(url, new Response(response.body, response));
  }
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter(
    (name) => name.startsWith(`highwater ${scope} `) && name !== cacheName,
  );
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request, file: string): Promise<Response> {
  const kept = await caches.match(file, { cacheName });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) return fresh;
  const tooSlow = new Promise<Response>((resolve) => setTimeout(resolve, SLOW_NETWORK_MS, kept));
  return Promise.race([
    fresh.then((response) => (response.status < 500 ? response : kept)).catch(() => kept),
    tooSlow,
  ]);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = origin + pathname.replace(/\/$/, "/index.html");
  // Traces are never kept.
  if (files.includes(file)) event.respondWith(answer(event.request, file));
});

export {};
