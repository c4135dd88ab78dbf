// Compiles the module while it downloads, then starts the page, which hands it on to its workers.
{
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const [status, retry] = ["status", "retry"].map(element);
  const progress = /** @type {HTMLProgressElement} */ (element("progress"));
  const loading = status.textContent;

  /** @param {RequestCache} cache */
  const compile = async (cache) => {
    const response = await fetch(document.body.dataset.module ?? "", { cache });
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, controller) {
        progress.value += chunk.length;
        controller.enqueue(chunk);
      },
    });
    // Streaming insists on this media type, which not every host gives.
    const headers = { "Content-Type": "application/wasm" };
    return WebAssembly.compileStreaming(
      new Response(response.body?.pipeThrough(counter), { headers }),
    );
  };

  /** @param {string} message @param {boolean} hasFailed */
  const show = (message, hasFailed) => {
    status.textContent = message;
    Object.assign(progress, { value: 0, hidden: hasFailed });
    retry.hidden = !hasFailed;
  };

  /** @param {RequestCache} cache */
  const start = async (cache) => {
    show(loading, false);
    try {
      const module = await compile(cache);
      await wasm_bindgen({ module_or_path: module });
      wasm_bindgen.start(module, element("bindings").textContent);
    } catch (error) {
      const advice = location.protocol === "file:" ? " From disk, open structurizer.html." : "";
      show(`Structurizer could not load (${error}).${advice}`, true);
      retry.focus();
    }
  };

  // What failed may be a damaged or outdated copy in the browser's cache.
  retry.addEventListener("click", () => start("reload"));
  start("default");
}
