import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { audit } from "./audit.js";
import { choose, learn, panes } from "./learning.js";
import { nest, scenario } from "./suite.js";

const rows = (app) => app.page.locator(".tables tbody tr").allInnerTexts();

scenario("each analysis steps to its result, apart from the main run", async (app) => {
  const before = await app.position();
  await learn(app, "Depth-first search");
  assert.match(await app.text(".stages"), /not part of the structurizer/i);
  for (const [words, row] of [
    [/2 retreating edges/, "rows → done\tforward"],
    [/dominator tree/, "next\tentry, rows, cells, next\tcells"],
    [/Pass 2 changed nothing/, "done\t6\trows\trows"],
    [/post-dominator tree/, "cells\tdone"],
    [/phis/, "test\tcells, done"],
  ]) {
    await app.press("ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal((await app.position())[0], 2);
    await app.press("End");
    assert.match(await app.narration(), words);
    assert((await rows(app)).includes(row), row);
    await app.press("]");
  }
  await app.press("]", "End");
  assert.match(await app.narration(), /is reducible/);
  await app.type("a -> b, c\nb -> c\nc -> b\nlost -> a");
  assert.match(await app.narration(), /is irreducible/);
  await app.type(
    "entry -> rows\nrows -> cells, done\ncells -> test, next\ntest -> done, cells\nnext -> rows",
  );
  await app.press("Escape");
  assert.deepEqual([await app.position(), (await panes(app)).length], [before, 5]);
});

scenario("SSA form is built on a program, and the main run takes its phis", async (app) => {
  await learn(app, "SSA form");
  await app.click("Open a small program");
  await app.settled();
  await app.press("End");
  assert.match(await app.text(".tables"), /s\.4 = φ\(while4\.body: s\.2, if5\.then: s\.3\)/);
  await app.press("Escape");
  await app.stage("Phis");
  assert.match(await app.narration(), /\$s\.2 = s\.1/);
  await app.stage("Launchers");
  assert.match(await app.pane("structure").innerText(), /s = s \+ i/);
  await app.stage("Lower");
  assert.match(await app.pane("structure").innerText(), /s\.3 = \$s\.2 \+ \$i\.2/);
});

scenario("frontiers are saved as Bril's tools print them", async (app, page) => {
  await app.open({ "loop.bril": "@main(a: bool) {\n.top: br a .top .end;\n.end: ret;\n}" });
  await learn(app, "Dominance frontiers");
  const [saved] = await Promise.all([page.waitForEvent("download"), app.click("Save front.json")]);
  const expected = { end: [], entry1: [], top: ["top"] };
  assert.equal(
    await readFile(await saved.path(), "utf8"),
    `${JSON.stringify(expected, null, 2)}\n`,
  );
});

scenario(
  "on a large graph a table follows its row, and a slow method is refused",
  async (app, page) => {
    await app.open({ "deep.cfg": nest(200) });
    await learn(app, "Post-dominators");
    await app.press("End", "ArrowLeft");
    const [row, sight] = await Promise.all(
      [".tables [aria-current]", ".tables"].map((selector) => page.locator(selector).boundingBox()),
    );
    assert(row.y > sight.y && row.y + row.height <= sight.y + sight.height);
    await app.press("[");
    assert.match(await app.narration(), /limited to 300 blocks/);
  },
);

scenario("a clicker drives plain steps, an analysis and a lesson", async (app, page) => {
  await app.stage("Loops");
  const [step] = await app.position();
  const typeSize = async () =>
    (await page.locator("[data-narration] .mention").first().boundingBox()).height;
  const small = await typeSize();
  await app.press("p");
  assert((await typeSize()) > 1.5 * small);
  assert.deepEqual(await panes(app), ["cfg", "dominators"]);
  await page.locator(".canvas").first().focus();
  await app.press("PageDown", "ArrowDown", "PageDown", "PageUp", "F5");
  assert.deepEqual([(await app.position())[0], await panes(app)], [step + 2, ["cfg", "intervals"]]);
  await app.press(".");
  assert(await page.locator(".blank").isVisible());
  await app.press("PageDown", "5");
  assert.deepEqual([(await app.position())[0], await panes(app)], [step + 2, ["cfg", "structure"]]);
  await app.press("Escape");
  assert.equal((await panes(app)).length, 5);

  await learn(app, "Collapsing by");
  await app.press("p", "PageDown");
  assert.match(await app.narration(), /^T2/);
  assert.deepEqual(await panes(app), ["cfg"]);
  assert((await app.pane("cfg").boundingBox()).width > 500);

  await app.press("Escape");
  await learn(app, "7. Trampolines");
  await app.press("p", "PageDown", "PageDown", "PageDown");
  assert.match(await app.text(".feedback"), /answer is ticked/);
  await app.press("PageDown", "Escape");
  assert.equal(await app.text(".turning h2"), "Two hops");
});

scenario("the narration's terms explain themselves", async (app, page) => {
  const term = page.locator("[data-narration] .term", { hasText: "trampoline" });
  assert.match(await term.getAttribute("title"), /passes on control/);
  await app.press("g");
  assert.match(await app.text("dialog dl >> nth=0"), /^Cross.*Trampoline/s);
});

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `axe finds nothing while learning, in the ${colorScheme} theme`,
    async (app, page) => {
      await learn(app, "Depth-first search");
      await app.press("End", "ArrowLeft");
      await audit(page);
      await learn(app, "On this graph");
      await choose(app, "done");
      await audit(page);
      await learn(app, "2. Dominators");
      await app.press("g");
      await audit(page);
      await app.press("Escape", "p");
      await audit(page);
    },
    { colorScheme },
  );
}
