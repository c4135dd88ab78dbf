// Compiles the modules once and starts the page, which hands them on to its workers.
(async () => {
  /** @param {string} url */
  async function load(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
    return WebAssembly.compile(unpack(new Uint8Array(await response.arrayBuffer())));
  }

  async function loadTools() {
    const tools = await load(modules.toolsUrl);
    modules.tools ??= tools;
  }

  try {
    const { page = "", tools = "" } = document.body.dataset;
    modules.toolsUrl = new URL(tools, location.href).href;
    const areToolsDue = tools.startsWith("data:") || /&(mode|strategy)=/.test(location.hash);
    [modules.page] = await Promise.all([load(page), areToolsDue && loadTools()]);
    await wasm_bindgen({ module_or_path: modules.page });
    wasm_bindgen.start(modules, document.getElementById("bindings")?.textContent ?? "");
    if (areToolsDue) return;
    // Whoever only looks never needs the tools, and whoever reaches for a menu soon will.
    const kinds = ["pointermove", "pointerdown", "keydown", "dragenter"];
    Promise.race(
      kinds.map((kind) => new Promise((go) => addEventListener(kind, go, { once: true }))),
    )
      .then(loadTools)
      .catch(console.warn);
  } catch (error) {
    const advice = location.protocol === "file:" ? " From disk, open structurizer.html." : "";
    const message = `Structurizer could not start. ${error}${advice}`;
    document.querySelector(".splash")?.replaceChildren(message);
  }
})();
