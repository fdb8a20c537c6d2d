// Compiles the one wasm module, starts it on the page, and hands it to each worker.
// src/web/host.rs is the other side of `fairshareHost`.
/* global wasm_bindgen */
(() => {
  let inputTime = 0;
  for (const type of ["input", "change", "click", "keydown", "hashchange"]) {
    addEventListener(type, (event) => (inputTime = event.timeStamp), true);
  }

  /** @param {number} start 0 if nothing was touched yet */
  function measureUpdate(start) {
    requestAnimationFrame(() => {
      // A message sent from a frame's callback arrives once that frame is painted.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        performance.measure(start ? "fairshare:update" : "fairshare:load", { start });
        channel.port1.close();
      };
      channel.port2.postMessage(0);
    });
  }

  async function start() {
    const bindings = /** @type {HTMLScriptElement} */ (document.getElementById("bindings"));
    const response = await fetch(bindings.dataset.wasm ?? "");
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Not compileStreaming, which needs the host to know wasm's media type.
    const module = await WebAssembly.compile(await response.arrayBuffer());

    // Starting is synchronous, so the module is listening before the next message is delivered.
    const source = `importScripts(${JSON.stringify(bindings.src)});
      addEventListener("message", (event) => {
        event.stopImmediatePropagation();
        wasm_bindgen.initSync({ module: event.data });
      }, { once: true });`;
    const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    function startWorker() {
      const worker = new Worker(address);
      worker.postMessage(module);
      return worker;
    }

    const fairshareHost = { startWorker, measureUpdate, inputTime: () => inputTime };
    Object.assign(globalThis, { fairshareHost });
    await wasm_bindgen({ module_or_path: module });
  }

  addEventListener("DOMContentLoaded", () => {
    const [app, splash, progress] = ["#app", ".splash", "#progress"].map(
      (selector) => /** @type {Element} */ (document.querySelector(selector)),
    );
    start().catch((error) => {
      progress.textContent = `The explorer could not start: ${error.message}. Reload the page to try again; the address still holds your settings.`;
      app.replaceChildren(splash);
    });
  });
})();
