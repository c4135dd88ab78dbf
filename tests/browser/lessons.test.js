import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./harness.js";
import { choose, feedback, learn, panes } from "./learning.js";
import { scenario } from "./suite.js";

const VERSION_1 = readFileSync(path.join(root, "tests/data/lessons/version-1.lesson"), "utf8");
const heading = (app) => app.text(".turning h2");
const count = (app, selector) => app.page.locator(selector).count();

/** For each lesson: its answers, the edit that its last page suggests, and what that must show. */
const LESSONS = [
  {
    answers: [],
    edit: [/^dark .*/m, "dark -> dark, next"],
    shows: async (app) => (await app.pane("structure").innerText()).includes("loop 1"),
  },
  {
    answers: [["fork"]],
    edit: [/^left .*/m, "left -> join, merge"],
    shows: async (app) => {
      await app.pane("dominators").locator('[data-block="merge"]').click();
      return (await app.text(".why")).includes("immediate dominator is fork");
    },
  },
  {
    answers: [
      ["check → cells", "next → rows"],
      ["rows", "cells", "check", "next"],
    ],
    edit: [/^entry .*/m, "entry -> rows, check"],
    shows: async (app) => (await count(app, ".tables tbody tr")) > 1,
  },
  {
    answers: [],
    edit: ["s = s + i;", "{ s = s + i; n = n - 1; }"],
    shows: async (app) => (await app.text(".tables")).match(/n\.\d = φ/g)?.length === 2,
  },
  {
    answers: [["even"]],
    edit: [/^odd .*/m, "odd -> next, done"],
    shows: async (app) => (await app.pane("intervals").innerHTML()).match(/◇/g)?.length === 2,
  },
  {
    answers: [],
    edit: [/^no .*/m, "no -> yes, join"],
    shows: async (app) => (await app.pane("structure").innerText()).includes("loop 0"),
  },
  {
    answers: [["loop 1"]],
    edit: [/^test .*/m, "test -> next, cells"],
    shows: async (app) => (await count(app, '[data-mark="trampoline"]')) === 0,
  },
  {
    answers: [["break 2 (cells → total)", "break 1 (test → next)"]],
    edit: [/^test .*/m, "test -> total, cells"],
    shows: async (app) => (await count(app, '[data-mark="launcher"]')) === 0,
  },
];

scenario(
  "a newcomer finishes every lesson, and makes the edit that it suggests",
  async (app, page) => {
    await app.click("Start here");
    const onwards = page.locator(".turning .actions button").nth(1);
    for (const [index, { answers, edit, shows }] of LESSONS.entries()) {
      await app.settled();
      const left = [...answers];
      while (/^(Next|Skip)$/.test(await onwards.innerText())) {
        assert((await app.text(".prose")).length > 20);
        if (await count(app, ".quiz")) {
          await choose(app, ...left.shift());
          assert.match(await feedback(app), /^✓ Right/);
        }
        await app.press("ArrowRight");
      }
      assert.deepEqual([await heading(app), left], ["Your turn", []]);
      assert((await app.text(".prose")).includes(edit[1]));
      await app.type((await app.editor.inputValue()).replace(...edit));
      assert(await shows(app), `lesson ${index + 1}`);
      await onwards.click();
    }
    await page.locator('[data-mode="exercise"]').waitFor();
  },
);

scenario("a lesson goes back, survives any edit, and gives the views back", async (app) => {
  await learn(app, "2. Dominators");
  await app.press("End", "ArrowLeft", "ArrowLeft");
  assert.match(await app.narration(), /^join is reached from left and merge/);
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
  assert.match(await app.text(".notice"), /^mine\.lesson:22:16: this graph has no `cell`/);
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
