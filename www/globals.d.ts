/** Defined by the script that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

/** Defined by loader.js. */
declare const fairshareHost: { startWorker(): Worker };
