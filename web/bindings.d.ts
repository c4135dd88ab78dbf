/** What wasm-bindgen's `no-modules` output defines, as far as `start.js` uses it. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  start(module: WebAssembly.Module, bindings: string): void;
};

/** What its `web` output defines ahead of `load.js`. */
declare function initSync(options: { module: ArrayBuffer | Uint8Array }): unknown;
