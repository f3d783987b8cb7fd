// The service worker, which keeps one whole version of the static folder and answers from it alone.
// A newer version is fetched beside it, and waits until no open page could still ask for a file of the older one.

/** Each file's integrity hash, and a digest of them all. build-lessons.mjs fills them in. */
declare const SITE: { version: string; files: Record<string, string> };

const worker = self as unknown as ServiceWorkerGlobalScope;
const { scope } = worker.registration;
// Caches belong to the origin, where other copies of the site may live under other paths.
const family = `rollscope ${scope} `;
const cacheName = family + SITE.version;
const kept = new Map(Object.entries(SITE.files).map(([name, integrity]) => [new URL(name, scope).href, integrity]));

/** A file of another version fails its hash, and the whole installation with it. The browser tries again later. */
async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  for (const [url, integrity] of kept) {
    const response = await fetch(url, { cache: "no-cache", integrity });
    // A copy, since some hosts redirect learn.html to learn, and a navigation refuses a redirected response.
    await cache.put(url, new Response(response.body, response));
  }
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(family) && name !== cacheName) await caches.delete(name);
  await worker.clients.claim();
}

async function takeOverIfAlone(): Promise<void> {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  if (pages.filter(({ url }) => fileAt(url)).length <= 1) await worker.skipWaiting();
}

function fileAt(address: string): string | undefined {
  const { origin, pathname } = new URL(address);
  return ["", "index.html", ".html"].map((ending) => origin + pathname + ending).find((url) => kept.has(url));
}

worker.oninstall = (event) => event.waitUntil(install());
worker.onactivate = (event) => event.waitUntil(activate());
worker.onmessage = (event) => event.waitUntil(takeOverIfAlone());
worker.onfetch = (event) => {
  const file = event.request.method === "GET" && fileAt(event.request.url);
  if (file) event.respondWith(caches.match(file, { cacheName }).then((found) => found ?? fetch(event.request)));
};
