// Joins the rest of the wasm to the part that starts first, on the page and in each worker.
// scripts/split-wasm.js makes the parts. This script goes in front of the bindings.
/* global wasm_bindgen */

/** @type {import("./download.js").Rest} */
let rest;
/** @type {WebAssembly.Table | undefined} */
let functions;

/** What the first part calls in place of the rest's functions. Each is named by its place among them. */
export const placeholders = new Proxy({}, {
  get: (_, place) => (/** @type {unknown[]} */ ...values) => join().get(Number(place))(...values),
});

/**
 * To be called before the first part starts, and again once the rest is compiled.
 * @param {typeof rest} source
 */
export function expect(source) {
  rest = source;
}

/** Joining replaces the placeholders, so only the call that causes it goes through one. */
export function join() {
  if (!functions) {
    const primary = wasm_bindgen.initSync();
    new WebAssembly.Instance(typeof rest === "string" ? new WebAssembly.Module(fetchAtOnce(rest)) : rest, { primary });
    // wasm-split adds its own table after the module's.
    functions = Object.values(primary).findLast((it) => it instanceof WebAssembly.Table);
  }
  return /** @type {WebAssembly.Table} */ (functions);
}

/**
 * For a call that comes before the download has ended: wasm cannot wait for a promise.
 * @param {string} address
 */
function fetchAtOnce(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  // A page may wait only for text, and this character set keeps each byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  try {
    request.send();
  } catch {
    // The status is then 0.
  }
  if (request.status !== 200) {
    const error = new WebAssembly.RuntimeError("the rest of its code did not load");
    reportError(error);
    throw error;
  }
  const text = request.responseText;
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}
