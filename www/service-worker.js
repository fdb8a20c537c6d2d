// Keeps one whole release for use offline.
//
// The page comes from the network when there is one, and names its code by hashes. The cache is
// filled before this worker takes over, and answers only for its own release. So none are mixed.
/* global RELEASE */

const worker = /** @type {any} */ (self);
/** @type {string} */
const scope = worker.registration.scope;
const PREFIX = `fairshare ${scope} `;
const CACHE = PREFIX + RELEASE.id;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.code);
  await Promise.all(RELEASE.lessons.map(async (name) => {
    // A teacher may have taken a lesson away.
    const response = await fetch(name, { cache: "no-cache" });
    if (response.ok) await cache.put(name, response);
  }));
  const page = await (await fetch("index.html", { cache: "no-cache" })).text();
  if (!page.includes(RELEASE.id)) throw new Error("the host is between two releases");
  await cache.put("index.html", new Response(page, { headers: { "Content-Type": "text/html" } }));
  await worker.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @param {string} name
 */
async function fromNetworkFirst(request, name) {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(request, { cache: "no-cache" });
    if (response.ok && name !== "index.html") await cache.put(name, response.clone());
    return response;
  } catch {
    return (await cache.match(name)) ?? Response.error();
  }
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { origin, pathname, searchParams } = new URL(event.request.url);
  if (!(origin + pathname).startsWith(scope)) return;
  const name = (origin + pathname).slice(scope.length) || "index.html";
  if (RELEASE.code.includes(name)) {
    event.respondWith(caches.match(name, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)));
  } else if (name === "index.html" || searchParams.get("release") === RELEASE.id) {
    event.respondWith(fromNetworkFirst(event.request, name));
  }
});
