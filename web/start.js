// Compiles the module once and starts the page, which hands it on to its workers.
(async () => {
  try {
    const response = await fetch(document.body.dataset.module ?? "");
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    await wasm_bindgen({ module_or_path: module });
    wasm_bindgen.start(module, document.getElementById("bindings")?.textContent ?? "");
  } catch (error) {
    document.querySelector(".splash")?.replaceChildren(`Structurizer could not start. ${error}`);
  }
})();
