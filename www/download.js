// When the rest of the wasm is fetched. A build that is not split has none.
/* global RELEASE */

const SIGNS_OF_USE = ["pointermove", "pointerdown", "focusin", "keydown", "dragenter"];

/** @typedef {WebAssembly.Module | string} Rest its address, until it is compiled */

/**
 * @param {ReturnType<typeof import("./files.js").openFiles>} files
 * @returns {{ atStart: Promise<Rest>, compiled: Promise<Rest> }} `compiled` stays pending if it fails
 */
export function downloadRest(files) {
  const { rest } = RELEASE;
  /** @type {PromiseWithResolvers<Rest>} */
  const { promise: compiled, resolve } = Promise.withResolvers();
  if (!rest) return { atStart: Promise.resolve(""), compiled };

  const compile = async () => {
    resolve(await WebAssembly.compile(await files.read(rest)));
    return compiled;
  };
  // The first part covers the presets alone. Nor is there any gain in putting off a file that is at hand.
  const isPreset = /^(#preset=[\w-]+)?$/.test(location.hash);
  if (!isPreset || files.isPacked || navigator.serviceWorker?.controller) return { atStart: compile(), compiled };

  const asked = new AbortController();
  const ask = () => {
    asked.abort();
    // The call that needs it tries again, and says so if that fails too.
    compile().catch(() => {});
  };
  const listen = () => {
    for (const type of SIGNS_OF_USE) addEventListener(type, ask, { capture: true, signal: asked.signal });
    navigator.serviceWorker?.addEventListener("controllerchange", ask, { signal: asked.signal });
  };
  addEventListener("fairshare-shown", listen, { once: true });
  return { atStart: Promise.resolve(new URL(rest, location.href).href), compiled };
}
