import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./harness.js";
import { choose, feedback, learn, panes } from "./learning.js";
import { scenario } from "./suite.js";

const VERSION_1 = readFileSync(path.join(root, "tests/data/lessons/version-1.lesson"), "utf8");
const heading = (app) => app.text(".turning h2");
const count = (app, selector) => app.page.locator(selector).count();

/** The right answers to the lessons' questions, in order. */
const ANSWERS = [
  ["fork"],
  ["check → cells", "next → rows"],
  ["rows", "cells", "check", "next"],
  ["even"],
  ["loop 1"],
  ["break 2 (cells → total)", "break 1 (test → next)"],
  ["done"],
  ["step → head", "head → miss", "test → hit"],
  [],
];

scenario("a newcomer finishes every lesson, with the edit that it suggests", async (app, page) => {
  await app.click("Start here");
  await app.settled();
  const onwards = page.locator(".turning .actions button").nth(1);
  const edit = page.getByRole("button", { name: "Make the edit for me" });
  const left = [...ANSWERS];
  while (await count(app, '[data-mode="lesson"]')) {
    while (/^(Next|Skip)$/.test(await onwards.innerText())) {
      assert((await app.text(".prose")).length > 20);
      if (await count(app, ".quiz")) {
        await choose(app, ...left.shift());
        assert.match(await feedback(app), /^✓ Right/);
      }
      await app.press("ArrowRight");
      await app.settled();
    }
    const before = await app.editor.inputValue();
    while (await edit.count()) {
      await edit.click();
      await app.settled();
    }
    assert.notEqual(await app.editor.inputValue(), before);
    await onwards.click();
    await app.settled();
  }
  assert.deepEqual([left, await count(app, '[data-mode="exercise"]')], [[], 1]);
});

scenario("a page lights every line that it points at", async (app) => {
  await learn(app, "4. Frontiers");
  const lit = await app.pane("source").locator(".line.focus").allInnerTexts();
  assert.deepEqual(
    lit.map((line) => line.trim()),
    ["int s = 0;", "s = s + i;"],
  );
});

scenario(
  "a page chooses its strategy, and says so when the reader chooses another",
  async (app) => {
    const last = "## Ramsey\nstrategy: ramsey\nat: end of lower\nexpect: 9 loops\n\nWords.";
    await app.open({ "mine.lesson": `${VERSION_1}\n${last}` });
    await app.strategy("lean");
    assert.match(await app.narration(), /about vkd3d, but the views now show lean/);
    await app.click("Back to vkd3d");
    await app.settled();
    assert.equal(await app.narration(), "");
    await app.press("End");
    await app.settled();
    assert.match(await app.text(".strategy > button"), /ramsey/);
    assert.match(await app.text(".unmet"), /expects .*9 loops.*the picture has 3/);
    await app.press("ArrowLeft");
    await app.settled();
    assert.match(await app.text(".strategy > button"), /vkd3d/);
    assert.equal(await count(app, ".quiz"), 1);
  },
);

scenario("Escape closes a block's card before it ends the lesson", async (app) => {
  await learn(app, "1. Why a GPU");
  await app.pane("cfg").locator('[data-block="dark"]').click();
  await app.page.locator(".why").waitFor();
  await app.press("Escape");
  assert.deepEqual([await count(app, ".why"), await heading(app)], [0, "A program as a map"]);
});

scenario("a lesson goes back, survives any edit, and gives the views back", async (app) => {
  await learn(app, "2. Dominators");
  await app.press("End", "ArrowLeft", "ArrowLeft");
  assert.match(await app.narration(), /^join is reached from (right and merge|merge and right)/);
  await app.press("End");
  await app.type("only -> return");
  for (let page = 0; page < 8; page++) await app.press("[");
  assert.equal(await heading(app), "No way around");
  await app.click("Restore the lesson's graph");
  await app.settled();
  assert.equal((await app.blocks("cfg")).length, 8);
  await app.press("Escape");
  assert.equal((await panes(app)).length, 5);
});

scenario("a lecturer's own lesson opens by file, and then by link", async (app, page) => {
  await app.open({ "mine.lesson": VERSION_1 });
  assert.match(await app.text(".prose"), /<b>no markup<\/b>/);
  await app.press("]", "ArrowRight");
  assert.deepEqual(await panes(app), ["cfg", "dominators"]);
  await page.waitForURL(/mode=lesson\.1\./);
  const link = page.url();
  await page.goto("about:blank");
  await app.visit(link);
  assert.equal(await heading(app), "A walk");
  await app.press("End");
  await choose(app, "cells", "test");
  await app.click("Finish");
  assert.equal(await count(app, "[data-mode]"), 0);
});

scenario("a faulty lesson is refused with its place, and the page stays", async (app) => {
  await app.open({ "mine.lesson": VERSION_1.replace("dominators cells", "dominators cell") });
  assert.match(await app.text(".notice"), /^mine\.lesson:22:16: this graph has no cell/);
  assert.match(await app.editor.inputValue(), /Search a table/);
});

scenario("saving the text in a lesson saves the lesson, with its edited graph", async (app) => {
  const save = async () => {
    await app.click("Share");
    const text = await app.download(() => app.click("Save the text as a file"));
    await app.press("Escape");
    return text;
  };
  await app.open({ "mine.lesson": VERSION_1 });
  assert.equal(await save(), VERSION_1);
  await app.press("1");
  const graph = await app.editor.inputValue();
  await app.type(`${graph}# mine`);
  assert.equal(await save(), VERSION_1.replace(graph, `${graph}# mine\n`));
});

scenario(
  "a lesson that is pasted into Source opens, and a faulty one is marked there",
  async (app, page) => {
    await app.type(VERSION_1.replace("structurizer", "structuriser"));
    assert.match(await app.narration(), /^Line 1, column 1: a lesson's first line must be/);
    await app.editor.fill(VERSION_1);
    assert.equal(await heading(app), "Defaults");
    await app.press("Escape");
    await page.evaluate((text) => navigator.clipboard.writeText(text), VERSION_1);
    await app.editor.focus();
    await app.press("Control+v");
    await page.locator('[data-mode="lesson"]').waitFor();
  },
  { permissions: ["clipboard-write"] },
);
