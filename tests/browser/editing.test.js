import assert from "node:assert/strict";
import { scenario } from "./suite.js";

const LOOP = "start -> spin\nspin -> spin, stop\nstop -> return\n";

scenario("typing redraws, and stays at the same stage", async (app) => {
  await app.press("End");
  await app.type(LOOP);
  assert.deepEqual(await app.blocks("structure"), ["start", "spin", "stop"]);
  const [step, count] = await app.position();
  assert.equal(step, count);
});

scenario("an error is marked in place, over the last good picture", async (app, page) => {
  await app.type(LOOP);
  await app.type(`${LOOP}oops\n`);
  assert.match(await app.text(".stepper .fault"), /Line 4, column \d/);
  assert.equal(await app.text(".line.faulty"), "oops");
  assert.deepEqual(await app.blocks("structure"), ["start", "spin", "stop"]);
  await app.type(LOOP);
  assert.equal(await page.locator(".fault, .faulty").count(), 0);
});

scenario("keys in the editor edit, and undo works", async (app) => {
  await app.type("a -> b\n");
  await app.editor.focus();
  await app.press("Control+End", "t", "ArrowLeft", "f");
  assert.equal(await app.editor.inputValue(), "a -> b\nft");
  await app.settled();
  await app.press("Control+z");
  assert.equal(await app.editor.inputValue(), "a -> b\nt");
});

scenario("a block and its line select each other", async (app) => {
  await app.type(LOOP);
  await app.pane("structure").locator('[data-block="stop"]').click();
  assert.equal(await app.text(".line.selected"), "stop -> return");
  await app.editor.click({ position: { x: 10, y: 30 } });
  assert.equal(await app.text(".line.selected"), "spin -> spin, stop");
  assert.match(await app.text(".why"), /spin/);
});

scenario("names stay text", async (app, page) => {
  const name = "<img src=x onerror=alert(1)>";
  await app.open({ "<b>.dot": `digraph "<i>f" { "${name}" -> b }` });
  assert.deepEqual(await app.blocks("structure"), [name, "b"]);
  await app.pane("structure").locator("[data-block]").first().click();
  assert.equal(await page.locator("img, i").count(), 0);
  assert.match(await app.text(".subject"), /<b>\.dot/);
});
