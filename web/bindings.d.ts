/** What wasm-bindgen's `no-modules` output defines, as far as `start.js` uses it. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  start(modules: Modules, bindings: string): void;
};

/** What its `web` output defines ahead of `load.js`. */
declare function initSync(options: { module: ArrayBuffer | Uint8Array }): unknown;

type Modules = { page?: WebAssembly.Module; tools?: WebAssembly.Module; toolsUrl: string };

/** What `unpack.js` and `modules.js` define ahead of `start.js`. */
declare const modules: Modules;
declare function unpacked(packed: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>;
