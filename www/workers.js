// Starts workers on the page's compiled module.

/** Follows the bindings. Starting is synchronous, so the module is listening before the next message. */
export const WORKER_PRELUDE = `;addEventListener("message", (event) => {
  event.stopImmediatePropagation();
  globalThis.fairshareHost = { tellProgress: (part) => event.ports[0].postMessage(part) };
  fairshareRest.expect(event.data.rest);
  wasm_bindgen.initSync({ module: event.data.module });
  event.ports[0].onmessage = ({ data }) => {
    fairshareRest.expect(data);
    fairshareRest.join();
  };
}, { once: true });
addEventListener("unhandledrejection", (event) => reportError(event.reason));`;

/**
 * @param {string} address of the workers' script
 * @param {Promise<WebAssembly.Module>} compiled
 * @param {ReturnType<typeof import("./download.js").downloadRest>} download
 */
export async function workerStarter(address, compiled, download) {
  // The first gets ready while the module loads. Should it fail, the page starts its own and hears why.
  const ready = [new Worker(address)];
  ready[0].addEventListener("error", () => ready.pop());
  let [module, rest] = await Promise.all([compiled, download.atStart]);
  download.compiled.then((whole) => (rest = whole));

  /** @param {Worker} worker */
  function connect(worker) {
    // Progress has its own channel, so that each request still gets exactly one message.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => worker.dispatchEvent(new MessageEvent("progress", { data }));
    worker.postMessage({ module, rest }, [port2]);
    if (typeof rest === "string") download.compiled.then((whole) => port1.postMessage(whole));
    return worker;
  }
  ready.forEach(connect);
  return () => ready.pop() ?? connect(new Worker(address));
}
