// Compiles the module once and starts the page, which hands it on to its workers.
(async () => {
  /**
   * A release is packed inside the module of `web/unpack`.
   * @param {WebAssembly.Module} outer
   */
  async function unpacked(outer) {
    const [packed] = WebAssembly.Module.customSections(outer, "packed");
    if (!packed) return outer;
    const { memory, room, unpack } = /** @type {Unpacker} */ (
      (await WebAssembly.instantiate(outer)).exports
    );
    const from = room(packed.byteLength);
    new Uint8Array(memory.buffer).set(new Uint8Array(packed), from);
    // LZMA's header states the length.
    const length = new DataView(packed).getUint32(5, true);
    const to = unpack(length);
    if (!to) throw new Error("Its module is damaged.");
    return WebAssembly.compile(new Uint8Array(memory.buffer, to, length));
  }

  try {
    const response = await fetch(document.body.dataset.module ?? "");
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    const module = await unpacked(await WebAssembly.compile(await response.arrayBuffer()));
    await wasm_bindgen({ module_or_path: module });
    wasm_bindgen.start(module, document.getElementById("bindings")?.textContent ?? "");
  } catch (error) {
    const advice = location.protocol === "file:" ? " From disk, open structurizer.html." : "";
    const message = `Structurizer could not start. ${error}${advice}`;
    document.querySelector(".splash")?.replaceChildren(message);
  }
})();
