import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { nest, scenario } from "./suite.js";

const NAMES = ["<script>a()</script>", '<img src=x onerror="a()">', "%{\\n}", "größe 入口", "&lt;"];
const [first, head, body, last, done] = NAMES.map((name) => `"${name.replaceAll('"', '\\"')}"`);
const HOSTILE = `digraph ${first} {
  ${first} -> ${head} -> ${body} -> ${last} -> ${head}; ${body} -> ${done} }`;

async function save(app, name) {
  await app.click("Export");
  const download = app.page.waitForEvent("download");
  await app.page.locator(".export").getByRole("button", { name }).click();
  const file = await download;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** Opens a saved file as a user would, in a tab of its own. */
async function view(page, bytes, contentType) {
  const tab = await page.context().newPage();
  await tab.goto(`data:${contentType};base64,${bytes.toString("base64")}`);
  return tab;
}

const blocksOf = (tab) =>
  tab.locator("[data-block]").evaluateAll((all) => all.map((it) => it.getAttribute("data-block")));

scenario("each view is saved as it is at this step", async (app, page) => {
  await app.stage("Order");
  await app.press("ArrowRight");
  const [step] = await app.position();
  const { name, bytes } = await save(app, "Order and intervals as SVG");
  assert.equal(name, `main-intervals-${step}.svg`);
  const tab = await view(page, bytes, "image/svg+xml");
  assert.deepEqual((await blocksOf(tab)).sort(), (await app.blocks("intervals")).sort());
  assert.equal(await tab.locator(".focus").textContent(), "1rows");
  await app.click("Export");
  assert(await page.getByRole("button", { name: "Structure as SVG" }).isDisabled());
});

scenario("a PNG is the SVG, painted at twice its size", async (app, page) => {
  const svg = (await save(app, "Control-flow graph as SVG")).bytes.toString();
  const size = svg.match(/width="(\d+)" height="(\d+)"/).slice(1);
  const { bytes } = await save(app, "Control-flow graph as PNG");
  assert.deepEqual(
    [bytes.readUInt32BE(16), bytes.readUInt32BE(20)],
    size.map((side) => 2 * side),
  );
  const colours = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const pixels = context.getImageData(0, 0, image.width, image.height).data;
      return new Set(new Uint32Array(pixels.buffer)).size;
    },
    [...bytes],
  );
  assert(colours > 50);
});

scenario("names stay text in the page and in every file", async (app, page) => {
  await app.open({ "names.dot": HOSTILE });
  const sorted = NAMES.toSorted();
  for (const key of ["cfg", "dominators", "intervals", "structure"]) {
    assert.deepEqual((await app.blocks(key)).sort(), sorted, key);
  }
  assert.equal(await page.locator("main :is(script, img)").count(), 0);

  const svg = await save(app, "Control-flow graph as SVG");
  assert.match(svg.name, /^\w+-graph-\d+\.svg$/);
  await app.stage("Order");
  for (const [{ bytes }, type] of [
    [svg, "image/svg+xml"],
    [await save(app, "Handout"), "text/html"],
  ]) {
    const tab = await view(page, bytes, type);
    assert.deepEqual([...new Set(await blocksOf(tab))].sort(), sorted);
    assert.equal(await tab.locator("script, img, parsererror").count(), 0);
  }
  const text = (await save(app, "Program as text")).bytes.toString();
  for (const name of NAMES) assert(text.includes(name), name);

  const { bytes } = await save(app, "Graph as DOT");
  assert.equal(
    execFileSync("dot", ["-Tplain"], { input: bytes })
      .toString()
      .match(/^node /gm).length,
    5,
  );
  await app.open({ "again.dot": bytes });
  assert.deepEqual((await app.blocks("cfg")).sort(), sorted);
});

scenario("a handout prints one entry for each step of the stage", async (app, page) => {
  await app.stage("Dominators");
  const { name, bytes } = await save(app, "Handout");
  assert.equal(name, "main-dominators.html");
  const tab = await view(page, bytes, "text/html");
  assert.equal(await tab.locator("li").count(), (await app.blocks("cfg")).length);
  assert((await app.narration()).includes(await tab.locator("li p").first().innerText()));
  assert((await tab.pdf()).length > 5000);
});

scenario("the program is saved as text, as TikZ and as shaders", async (app) => {
  const text = async (name) => (await save(app, name)).bytes.toString();
  await app.click("Marked");
  assert.match(await text("Program as text"), /break 0 +\/\/ launcher/);
  await app.click("Lowered");
  assert.doesNotMatch(await text("Program as text"), /break 0/);
  assert.match(await text("Structure as TikZ"), /\\begin\{tikzpicture\}[\s\S]*\{entry\}/);
  assert.match(await text("WGSL"), /@compute/);
  assert.match(await text("WebAssembly"), /\(func \(export "main"\)/);
  assert.equal((await save(app, "SPIR-V")).bytes.readUInt32LE(0), 0x07230203);
});

scenario("what is too large for its form is refused, with a way out", async (app, page) => {
  await app.open({ "deep.cfg": nest(1500) });
  await app.stage("Order");
  for (const [name, reason] of [
    ["Control-flow graph as TikZ", /TeX/],
    ["Control-flow graph as PNG", /too large for a PNG/],
    ["Handout", /400/],
  ]) {
    await app.click("Export");
    await page.getByRole("button", { name }).click();
    assert.match(await page.getByRole("alert").filter({ hasText: reason }).innerText(), /SVG/);
  }
});

scenario("a PNG that no canvas holds is scaled down", async (app, page) => {
  const chain = Array.from({ length: 1500 }, (_, n) => `b${n} -> b${n + 1}\n`);
  await app.open({ "long.cfg": chain.join("") });
  await app.stage("Order");
  const height = async () => (await save(app, "Control-flow graph as PNG")).bytes.readUInt32BE(20);
  assert(Math.abs((await height()) - 32_000) <= 1);
  await page.evaluate(() => {
    const toBlob = HTMLCanvasElement.prototype.toBlob;
    HTMLCanvasElement.prototype.toBlob = function (done) {
      return this.height > 16_384 ? done(null) : toBlob.call(this, done);
    };
  });
  assert(Math.abs((await height()) - 16_000) <= 1);
});

scenario("the structure is exported as it is folded", async (app) => {
  await app.pane("structure").locator(".row", { hasText: "loop 1" }).first().hover();
  await app.pane("structure").getByRole("button", { name: "Fold" }).click();
  const svg = (await save(app, "Structure as SVG")).bytes.toString();
  assert.deepEqual(
    [/>rows</.test(svg), />test</.test(svg), />… }</.test(svg)],
    [true, false, true],
  );
});
