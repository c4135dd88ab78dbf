import assert from "node:assert/strict";
import { data, isInside, nest, scenario } from "./suite.js";

const PANES = ["cfg", "dominators", "intervals", "structure"];
const marks = (app, mark) => app.pane("structure").locator(`[data-mark="${mark}"]`);
const rows = (app) => app.page.locator(".program .row").allTextContents();

scenario("it opens on a trampoline, with all four views in the window", async (app, page) => {
  assert.match(await app.narration(), /trampoline/);
  assert.match(await app.text(".verdict"), /Equivalent/);
  for (const key of PANES) {
    const box = await app.pane(key).boundingBox();
    assert(box.width > 250 && box.height > 250 && box.y + box.height <= 900, key);
    assert((await app.blocks(key)).includes("entry"), key);
  }
  assert(await page.locator(".listing").evaluate((list) => list.scrollHeight <= list.clientHeight));
});

scenario("a log steps from its graph to the marks that vkd3d logged", async (app) => {
  const log = data("search.log");
  await app.open({ "search.log": log });
  await app.press("Home");
  assert.deepEqual(await app.blocks("structure"), []);
  const [, count] = await app.position();
  for (let step = 2; step <= count; step++) {
    const before = await app.narration();
    await app.press("ArrowRight");
    assert.notEqual(await app.narration(), before);
  }
  assert.deepEqual(await app.position(), [count, count]);
  const logged = (mark) => log.toString().split(mark).length - 1;
  for (const form of ["Lowered", "Marked"]) {
    await app.click(form);
    assert.equal(await marks(app, "launcher").count(), logged("# launch"), form);
    assert.equal(await marks(app, "trampoline").count(), logged(", tramp"), form);
  }
  assert(logged(", tramp") > 0);
});

scenario("every example plays to its end and is equivalent", async (app, page) => {
  await app.click("Examples");
  const titles = await page.locator(".menu-item > span").allInnerTexts();
  await app.press("Escape");
  assert(titles.length >= 12);
  for (const title of titles) {
    await app.example(title);
    assert.match(await app.text(".verdict"), /Equivalent/, title);
    const [, count] = await app.position();
    await app.press("Home", "b");
    // A round trip for each key would make this the slowest test.
    await page.evaluate(async (count) => {
      for (let step = 0; step < count; step++) {
        dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        await new Promise((done) => setTimeout(done));
      }
    }, count);
    await app.drawn();
    assert.deepEqual(await app.position(), [count, count], title);
  }
});

scenario("the stages, the scrubber and play move through the steps", async (app, page) => {
  await app.stage("Order");
  assert.match(await app.text(".ready"), /rows/);
  await app.press("]");
  assert.equal(await app.text(".stages [aria-current]"), "Intervals");
  await page.getByRole("slider").fill("2");
  assert.equal((await app.position())[0], 3);
  await app.click("Play");
  await page.locator(".count", { hasText: /^4 / }).waitFor();
  await app.click("Pause");
});

scenario("a rewrite shows its before and after, with the jump count", async (app, page) => {
  await app.example("While loop");
  await app.stage("Optimise");
  const [before, after] = await page.locator(".change .side").allInnerTexts();
  assert.match(before, /2 jumps to loop 0[\s\S]*continue 0/);
  assert.match(after, /1 jump to loop 0/);
  assert.doesNotMatch(after, /continue/);
});

scenario("a far jump shows its route through each trampoline", async (app, page) => {
  await app.open({ "deep.cfg": nest(3) });
  await marks(app, "launcher").filter({ hasText: "break 0" }).last().click();
  assert.match(await app.text(".why .links"), /after loop 2[\s\S]*after loop 1[\s\S]*done/);
  assert.equal(await page.locator(".route path").count(), 3);
  await page.locator(".why").getByRole("button", { name: "after loop 1" }).click();
  assert.equal(await app.text(".why h2"), "Trampoline of loop 1");
});

scenario("a block is found by an instruction, and shows its instructions", async (app, page) => {
  await app.open({ "search.ll": data("search.ll") });
  await app.press("/");
  await page.getByRole("dialog").getByRole("textbox").fill("%26 =");
  await app.press("Enter");
  assert.match((await page.locator(".line.selected").allInnerTexts()).join(), /%26 =/);
  await app.press("1");
  assert.match(await app.text(".why pre"), /%26 =/);
  await app.stage("Launchers");
  await app.click("Show instructions");
  assert((await rows(app)).some((row) => row.includes("%26 =")));
});

scenario("a folded loop opens again when something in it is wanted", async (app) => {
  await app.open({ "deep.cfg": nest(3) });
  const all = await rows(app);
  await app.pane("structure").locator(".row", { hasText: "loop" }).first().hover();
  await app.pane("structure").getByRole("button", { name: "Fold" }).click();
  assert.deepEqual(await app.blocks("structure"), ["entry", "done"]);
  await app.press("t");
  assert.deepEqual(await rows(app), all);
});

scenario("keys go round the trampolines, and to the steps about the selection", async (app) => {
  await app.open({ "deep.cfg": nest(3) });
  const titles = [];
  for (const key of ["t", "t", "t", "T"]) {
    await app.press(key);
    titles.push((await app.text(".why h2")).at(-1));
  }
  assert.deepEqual(titles, ["2", "1", "2", "1"]);
  await app.press("Home", ".");
  assert.equal(await app.text(".stages [aria-current]"), "Trampolines");
  assert.match(await app.narration(), /loop 1/);
});

scenario("◆ goes on after a look at the causing edge, which Source shows", async (app, page) => {
  await app.open({ "search.ll": data("search.ll") });
  await app.click("Next trampoline");
  const first = await app.text(".why h2");
  assert.match(await app.text(".why"), /is taken when !?%\d+/);
  await page.locator(".why .mention", { hasText: "→" }).first().click();
  assert.match(await app.text(".why h2"), /^Edge/);
  assert.match(await app.text(".line.selected"), /br i1/);
  assert(await isInside(page.locator(".line.selected"), page.locator(".editor")));
  await app.click("Next trampoline");
  assert.match(await app.text(".why h2"), /^Trampoline/);
  assert.notEqual(await app.text(".why h2"), first);
});

scenario("another strategy keeps the selection, the folds and the scroll", async (app, page) => {
  const loops = Array.from({ length: 25 }, (_, n) => `h${n} -> b${n}, h${n + 1}\nb${n} -> h${n}\n`);
  await app.open({ "loops.cfg": `entry -> h0\n${loops.join("")}` });
  const block = (name) => app.pane("structure").locator(`[data-block="${name}"]`);
  await block("b15").click();
  const loop = page.locator('.program .row:has(+ [data-block="h16"])');
  await loop.hover();
  await loop.getByRole("button", { name: "Fold" }).click();
  await page.locator(".editor .window").evaluate((text) => text.scrollTo(0, 300));
  for (const strategy of ["lean", "vkd3d"]) {
    await app.strategy(strategy);
    assert.equal(await app.text(".why h2"), "Block b15");
    assert.deepEqual([await block("b16").count(), await block("b17").count()], [0, 1]);
    assert(await isInside(block("b15"), page.locator(".listing")), strategy);
    assert.equal(await page.locator(".editor .window").evaluate((text) => text.scrollTop), 300);
  }
});

scenario("Space plays after a click on a button, but presses one tabbed to", async (app, page) => {
  await app.click("First step");
  await app.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await app.press("Space", "Home", "Tab", "Tab", "Tab", "Space");
  assert.equal((await app.position())[0], 2);
  assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);
});

scenario(
  "a deep program leaves the verdict in sight",
  async (app, page) => {
    await app.open({ "deep.cfg": nest(200) });
    assert(await isInside(page.locator(".verdict"), page.locator(".app")));
  },
  { viewport: { width: 1280, height: 720 } },
);

scenario("a program that is ready for a GPU is not on the ready list", async (app, page) => {
  await app.type("a -> b\n");
  await app.press("End");
  assert.match(await app.narration(), /ready for a GPU/);
  assert.equal(await page.locator(".term", { hasText: "ready" }).count(), 0);
});

scenario("a row keeps its element while a growing program scrolls", async (app) => {
  await app.open({ "deep.cfg": nest(200) });
  await app.stage("Optimise");
  await app.press(...Array(9).fill("ArrowLeft"));
  const last = app.pane("structure").locator(".row[data-block]").last();
  const [row, name] = [await last.elementHandle(), await last.getAttribute("data-block")];
  await app.press(...Array(5).fill("ArrowRight"));
  assert.notEqual(await last.getAttribute("data-block"), name);
  assert.equal(await row.evaluate((it) => it.isConnected && it.dataset.block), name);
});
