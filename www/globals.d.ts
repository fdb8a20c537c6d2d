/** Defined by the script that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
declare namespace wasm_bindgen {
  /** Once the module has started, this only returns its exports. */
  function initSync(): Record<string, any>;
}

declare const fairshareRest: typeof import("./rest.js");

/** Defined by loader.js. */
declare const fairshareHost: { startWorker(): Worker };

/** What scripts/finish-site.js knows of a build. A file with a hash in its name never changes. */
declare const RELEASE: { id: string; bindings: string; wasm: string; rest?: string; code: string[]; reader: string; lessons: string[] };

declare const fairshareReader: typeof import("./reader.js");

/** Defined by storage.js. */
declare const fairshareStorage: { lendTrace(key: string, bytes: Blob, weeks: string): void };

/** Defined by tests/browser/site.js. */
declare const traffic: { worker: Worker; request: string; answer?: string }[];
