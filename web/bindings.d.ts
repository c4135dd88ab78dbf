/** What wasm-bindgen's `no-modules` output defines, as far as `start.js` uses it. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  start(modules: Modules, bindings: string): void;
};

/** What its `web` output defines ahead of `load.js`. */
declare function initSync(options: { module: ArrayBuffer | Uint8Array }): unknown;

type Modules = { page?: WebAssembly.Module; tools?: WebAssembly.Module; toolsUrl: string };

/** What `modules.js` and the bindings of `web/unpack` define ahead of `start.js`. */
declare const modules: Modules;
declare function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
