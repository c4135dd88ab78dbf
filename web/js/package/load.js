// Follows the bindings, and loads the module on import: from disk in Node, or else by fetching it.
const moduleUrl = new URL("structurizer.wasm", import.meta.url);
const moduleBytes = globalThis.process?.versions?.node
  ? await globalThis.process.getBuiltinModule("node:fs/promises").readFile(moduleUrl)
  : await (await fetch(moduleUrl)).arrayBuffer();
initSync({ module: moduleBytes });
