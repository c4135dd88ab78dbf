// The page's two modules, for the page and for its workers. `web/pack` splits and packs them.

/** What a worker needs to be told. @type {Modules} */
const modules = { toolsUrl: "" };

/**
 * For a function that is called before the page has fetched the tools at leisure.
 * @param {string} name
 */
function loadToolsAtOnce(name) {
  console.debug(`Function ${name} waits for the tools.`);
  const request = new XMLHttpRequest();
  request.open("GET", modules.toolsUrl, false);
  // Only text can be waited for. This encoding keeps each byte in the low half of a character.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const bytes = Uint8Array.from(request.responseText, (byte) => byte.charCodeAt(0));
  return new WebAssembly.Module(unpack(bytes));
}

/**
 * Adds to the first module's imports the functions that it leaves to the second.
 * @param {WebAssembly.Imports} imports
 * @param {() => WebAssembly.ModuleImports} page The first module's exports.
 */
// biome-ignore lint/correctness/noUnusedVariables: the bindings call it
function withTools(imports, page) {
  /** @type {WebAssembly.Exports} */
  let exports;
  /** @type {(target: object, name: string) => (...values: unknown[]) => unknown} */
  const get =
    (_, name) =>
    (...values) => {
      modules.tools ??= loadToolsAtOnce(name);
      exports ??= new WebAssembly.Instance(modules.tools, { ...imports, page: page() }).exports;
      return /** @type {Function} */ (exports[name])(...values);
    };
  return { ...imports, tools: new Proxy({}, { get }) };
}
