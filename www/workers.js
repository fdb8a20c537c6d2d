// Starts workers on the page's compiled module.

/** Follows the bindings. Starting is synchronous, so the module is listening before the next message. */
export const WORKER_PRELUDE = `;addEventListener("message", (event) => {
  event.stopImmediatePropagation();
  globalThis.fairshareHost = { tellProgress: (part) => event.ports[0].postMessage(part) };
  wasm_bindgen.initSync({ module: event.data });
}, { once: true });
addEventListener("unhandledrejection", (event) => reportError(event.reason));`;

/**
 * @param {string} address of the workers' script
 * @param {Promise<WebAssembly.Module>} compiled
 */
export async function workerStarter(address, compiled) {
  // The first gets ready while the module loads. Should it fail, the page starts its own and hears why.
  const ready = [new Worker(address)];
  ready[0].addEventListener("error", () => ready.pop());
  const module = await compiled;

  /** @param {Worker} worker */
  function connect(worker) {
    // Progress has its own channel, so that each request still gets exactly one message.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => worker.dispatchEvent(new MessageEvent("progress", { data }));
    worker.postMessage(module, [port2]);
    return worker;
  }
  ready.forEach(connect);
  return () => ready.pop() ?? connect(new Worker(address));
}
