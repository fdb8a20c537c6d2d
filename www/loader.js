// Compiles the wasm, starts it on the page, and hands it to each worker.
// src/web/host.rs is the other side of `fairshareHost`.
/* global RELEASE, fairshareReader, fairshareRest, fairshareStorage, wasm_bindgen */
import { downloadRest } from "./download.js";
import { serveFigure, tell } from "./figure.js";
import { openFiles } from "./files.js";
import { keepFocus } from "./focus.js";
import { WORKER_PRELUDE, workerStarter } from "./workers.js";

/** @typedef {ReturnType<typeof openFiles>} Files */

const lesson = new URLSearchParams(location.search).get("lesson");
const isFigure = new URLSearchParams(location.hash.slice(1)).has("figure");

/** After the first curves the browser optimises the wasm. More work then would stall a first drag. */
const SETTLING_MS = 600;

let [inputTime, isShown] = [0, false];
for (const type of ["input", "change", "click", "keydown", "hashchange"]) {
  addEventListener(type, (event) => (inputTime = event.timeStamp), true);
}

/** @param {number} start 0 if nothing was touched yet */
function measureUpdate(start) {
  requestAnimationFrame(() => {
    // A message sent from a frame's callback arrives once that frame is painted.
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      channel.port1.close();
      if (!isShown) {
        isShown = true;
        performance.measure("fairshare:load");
        dispatchEvent(new Event("fairshare-shown"));
      } else if (start) {
        // Each measure that is kept pins a page of the browser's heap.
        performance.clearMeasures("fairshare:update");
        performance.measure("fairshare:update", { start });
      }
    };
    channel.port2.postMessage(0);
  });
}

/** @param {BlobPart[]} parts */
function scriptAddress(...parts) {
  return URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
}

/** @param {BlobPart} source */
function runScript(source) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error("the browser would not run its script"));
    document.head.append(Object.assign(document.createElement("script"), { src: scriptAddress(source), onload, onerror }));
  });
}

/** @param {Files} files */
async function openSaved(files) {
  const { link, key, weeks } = JSON.parse(await files.text("saved"));
  if (!location.hash) history.replaceState(null, "", `#${link}`);
  if (key) fairshareStorage.lendTrace(key, new Blob([await files.read("trace")]), weeks);
}

/** @param {Files} files */
async function startExplorer(files) {
  // Not compileStreaming, which needs the host to know wasm's media type.
  const compiled = files.read(RELEASE.wasm).then((wasm) => WebAssembly.compile(wasm));
  const rest = downloadRest(files);
  const bindings = await files.read(RELEASE.bindings);
  const starter = workerStarter(scriptAddress(bindings, WORKER_PRELUDE), compiled, rest);
  const [module, startWorker] = await Promise.all([compiled, starter, runScript(bindings)]);
  fairshareRest.expect(await rest.atStart);
  if (files.isSavedCopy && !isFigure) await openSaved(files);

  const fairshareHost = {
    measureUpdate,
    serveFigure,
    inputTime: () => inputTime,
    isFigure: () => isFigure,
    startWorker,
    /** @type {(figures: string, sentence: string, link: string, goalMet?: boolean) => void} */
    tellResult: (figures, sentence, link, goalMet) =>
      tell({ type: "fairshare:result", figures: JSON.parse(figures), sentence, link, goalMet }),
    /** @param {string} message */
    tellError: (message) => tell({ type: "fairshare:error", message }),
    /** @type {(link: string, key: string, weeks: string, trace: Uint8Array<ArrayBuffer>) => Promise<string>} */
    makeCopy: (link, key, weeks, trace) =>
      files.copy({ saved: new TextEncoder().encode(JSON.stringify({ link, key, weeks })), trace }),
    siteAddress: () => (files.isPacked ? undefined : new URL(".", location.href).href),
  };
  Object.assign(globalThis, { fairshareHost });
  keepFocus();
  await wasm_bindgen({ module_or_path: module });
  fairshareRest.expect(await rest.compiled);
  fairshareRest.join();
}

/** @param {Files} files */
async function startLesson(files) {
  await runScript(await files.read(RELEASE.reader));
  await fairshareReader.showLesson(lesson || "index", files.text);
  dispatchEvent(new Event("fairshare-shown"));
}

addEventListener("DOMContentLoaded", () => {
  const files = openFiles();
  const [app, splash, progress] = ["#app", ".splash", "#progress"].map(
    (selector) => /** @type {Element} */ (document.querySelector(selector)),
  );
  document.body.classList.toggle("embedded", isFigure);
  if (!isFigure && !files.isPacked) {
    // Where it is refused, as on plain HTTP, the page works but is not kept for use offline.
    const register = () => navigator.serviceWorker?.register("service-worker.js").catch(() => {});
    addEventListener("fairshare-shown", () => setTimeout(register, SETTLING_MS), { once: true });
  }
  /** @type {(what: string, error: Error) => void} */
  const fail = (what, error) => {
    progress.textContent = `The explorer ${what}: ${error.message}. Reload the page to try again; the address still holds your settings.`;
    app.replaceChildren(splash);
    if (isFigure) tell({ type: "fairshare:error", message: error.message });
  };
  // After a trap the page's module is dead, and its controls would only look alive. A worker's comes with no `error`.
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && fail("has stopped", error));
  (lesson === null ? startExplorer(files) : startLesson(files)).catch((error) => fail("could not start", error));
});
