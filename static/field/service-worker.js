// Keeps the app on the phone. The server puts FILES, PACKS, SCRIPTS and RELEASE above this line.
const CACHE = `field ${RELEASE}`;
const PACK_CACHE = `packs ${SCRIPTS}`;

const requestsFor = (files) => files.map(([url, integrity]) => new Request(url, { integrity }));

// English, and whichever others the phone has already.
async function wantedPacks() {
  const packs = Object.entries(PACKS);
  const kept = await Promise.all(packs.map(([url]) => caches.match(url, { ignoreVary: true })));
  return packs.filter((_, place) => place === 0 || kept[place]);
}

// All or nothing, and each file by its digest: an update that is cut short, or answered by a
// Wi-Fi portal, fails and leaves the last release in place.
async function install() {
  await (await caches.open(CACHE)).addAll(requestsFor(Object.entries(FILES)));
  await (await caches.open(PACK_CACHE)).addAll(requestsFor(await wantedPacks()));
}

// Runs only once every page of the last release is closed.
async function takeOver() {
  const names = await caches.keys();
  const older = names.filter((name) => /^(field|packs) /.test(name) && name !== CACHE && name !== PACK_CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request, path, cacheName) {
  const kept = await caches.match(path, { cacheName, ignoreVary: true });
  return kept ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { pathname: path, search } = new URL(event.request.url);
  if (event.request.method !== "GET") return;
  if (path in FILES) event.respondWith(answer(event.request, path, CACHE));
  else if (path.startsWith("/field/pack/") && !search) event.respondWith(answer(event.request, path, PACK_CACHE));
});
