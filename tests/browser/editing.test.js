import assert from "node:assert/strict";
import { isInside, nest, scenario } from "./suite.js";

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

const REFUSED = "void old() { goto nowhere; }\n";
const SOUND = "void first() { a(); }\nvoid second() { while (b()) c(); }\n";

scenario("an edit stays with its function, and marks its own typo", async (app, page) => {
  await app.open({ "a.c": REFUSED + SOUND });
  await app.press("f");
  await page.locator("button.entry", { hasText: "second" }).click();
  await app.settled();
  const text = `void added() { }\n${REFUSED}${SOUND}`;
  await app.type(text);
  assert.match(await app.text(".subject"), /second/);
  await app.type(`${text}void last() { if a) { } }\n`);
  assert.match(await app.text(".line.faulty"), /^void last/);
  assert.match(await app.text(".stepper .fault"), /^Line 5/);
  assert.doesNotMatch(await app.text(".stepper .fault"), /`/);
  await app.type(text);
  assert.match(await app.text(".subject"), /second/);
});

scenario("the list leads to a refused function, and keeps its sort", async (app, page) => {
  await app.bring({ "a.c": SOUND + REFUSED });
  await app.press("f");
  await page.getByText("2 functions in 1 file, and 1 function refused").waitFor();
  await page.locator(".headings").getByRole("button", { name: "Loops" }).click();
  await page.locator("button.entry", { hasText: "old" }).click();
  await app.settled();
  assert.match(await app.text(".line.faulty"), /^void old/);
  assert.equal(await app.text(".notes code"), "nowhere");
  await app.press("f");
  assert.match(await app.text('.headings [aria-pressed="true"]'), /Loops/);
});

scenario("a click low in the editor leaves its line in sight", async (app, page) => {
  await app.open({ "deep.cfg": nest(25) });
  const editor = page.locator(".editor");
  const { x, y, width, height } = await editor.boundingBox();
  await page.mouse.click(x + 80, y + height - 30);
  assert(await isInside(page.locator(".line.selected"), editor));
  assert((await page.locator(".why").boundingBox()).x >= x + width);
});

scenario("a new graph takes the keyboard, and Tab indents it", async (app, page) => {
  await app.click("Open");
  await app.click("A new graph");
  await app.settled();
  await app.press("Control+a", "Tab");
  assert.equal(await app.editor.inputValue(), "    entry -> done\n    done  -> return\n");
  await app.press("Shift+Tab", "Control+End", "Tab", "f");
  assert.equal(await app.editor.inputValue(), "entry -> done\ndone  -> return\n    f");
  await app.press("Shift+Tab", "g");
  assert.equal(await app.editor.inputValue(), "entry -> done\ndone  -> return\nfg");
  await app.press("Escape");
  await app.editor.focus();
  await app.press("Tab");
  assert.equal(await page.locator("textarea:focus").count(), 0);
});
