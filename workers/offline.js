/* global BUILD */
// The service worker: it keeps the app's own files, so that it opens offline. Packages are in IndexedDB.
// The build puts BUILD before this. A new build's worker waits until the old one's tabs have closed.

const { scope } = self.registration;
const CACHE = `touchstone ${scope} ${BUILD.version}`;
const PAGES = new Set(BUILD.files.map((file) => new URL(file, scope).href));

async function keepAll() {
  const cache = await caches.open(CACHE);
  for (const file of BUILD.files) {
    const response = await fetch(file);
    // A page may not be served from a response that was redirected, so such a one is copied. The others are not,
    // because V8 keeps no compiled code for a copy.
    if (response.ok)
      await cache.put(file, response.redirected ? new Response(response.body, response) : response);
  }
}

async function dropOlder() {
  for (const name of await caches.keys())
    if (name.startsWith(`touchstone ${scope} `) && name !== CACHE) await caches.delete(name);
}

async function asset(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request.url, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok) cache.put(request.url, response.clone()).catch(() => {});
  return response;
}

const page = (request, address) =>
  fetch(request).catch(
    async () => (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? Response.error(),
  );

addEventListener('install', (event) => event.waitUntil(keepAll()));
addEventListener('activate', (event) => event.waitUntil(dropOlder()));
addEventListener('fetch', (event) => {
  const { request } = event;
  const address = request.url.replace(/(index\.html)?([?#].*)?$/, '');
  if (address.startsWith(`${scope}assets/`)) event.respondWith(asset(request));
  else if (PAGES.has(address)) event.respondWith(page(request, address));
});
