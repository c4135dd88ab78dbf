import assert from "node:assert/strict";
import { choose, feedback, hidden, learn, panes } from "./learning.js";
import { scenario } from "./suite.js";

/** The immediate dominators in the first example. */
const PARENTS = { rows: "entry", cells: "rows", test: "cells", next: "cells", done: "rows" };
const block = (app, name) => app.pane("cfg").locator(`[data-block="${name}"]`);
const marks = (app, kind) => app.page.locator(`[data-mark="${kind}"]`).count();

/** Sets a round of one kind on the first example. */
async function ask(app, kind) {
  await learn(app, "On this graph");
  await app.stage(kind);
}

scenario("a wrong dominator gets the path that avoids it, and the score tells", async (app) => {
  await ask(app, "Dominators");
  assert.deepEqual(await panes(app), ["cfg"]);
  for (const _ of Object.keys(PARENTS)) {
    const [, asked] = (await app.narration()).match(/of (\w+)/);
    if (asked === "done") {
      await block(app, "test").click();
      assert.match(
        await feedback(app),
        /✗.*entry → rows → done gets to done without passing test/s,
      );
      assert.equal(await app.pane("cfg").locator(".edge.related").count(), 2);
    }
    await block(app, PARENTS[asked]).click();
    assert.match(await feedback(app), /^✓/);
    await app.page.locator(".quiz .primary").click();
  }
  assert.match(await app.narration(), /4 of 5 questions right/);
});

scenario("back edges and loops are asked on a graph that shows neither", async (app) => {
  await ask(app, "Back edges");
  assert.equal(await app.pane("cfg").locator(".region, .natural").count(), 0);
  await choose(app, "next → rows");
  assert.match(await feedback(app), /missing.*Every path to test passes through cells/s);
  await choose(app, "test → cells", "cells → next");
  assert.match(await feedback(app), /cells → next is no back edge/);
  await choose(app, "cells → next");
  assert.match(await feedback(app), /^✓/);

  await app.stage("Loops");
  const isInner = (await app.narration()).includes("from test");
  for (const name of isInner ? ["cells", "test"] : ["rows", "cells", "test", "next"]) {
    await block(app, name).click();
  }
  await choose(app, "done");
  assert.match(await feedback(app), /No path leads from done to the latch/);
  await choose(app, "done");
  assert.match(await feedback(app), /^✓/);
});

scenario("the order can be answered by keyboard alone", async (app) => {
  const focused = (selector) => app.page.locator(`${selector}:focus`).waitFor();
  await ask(app, "Order");
  await focused(".quiz");
  await app.press("Tab", "Space");
  assert.match(await feedback(app), /^✓.*rows takes position 1/s);
  await focused(".primary");
  await app.press("Enter");
  await focused(".quiz");
  await app.press("Tab", "Tab", "Tab", "Tab", "Space");
  assert.match(await feedback(app), /done is not ready: its predecessor test/);
  await app.press("ArrowRight");
  assert.match(await feedback(app), /answer is ticked.*cells takes position 2/s);
});

scenario("no key shows the trampolines or the launchers before they are asked", async (app) => {
  await ask(app, "Trampolines");
  await app.press("End", "t", "l", "w", "]", "Space", "3", "4");
  assert.equal((await marks(app, "trampoline")) + (await marks(app, "launcher")), 0);
  await choose(app, "loop 0");
  assert.match(await feedback(app), /Nothing crosses it/);
  await app.pane("structure").getByText("loop", { exact: true }).nth(1).click();
  await choose(app, "loop 0");
  assert.match(await feedback(app), /^✓/);

  await app.stage("Launchers");
  assert.equal(await marks(app, "launcher"), 0);
  await choose(app, "break 0 (test → done)");
  assert.match(await feedback(app), /missing.*stale jump/s);
  await choose(app, "break 1 (cells → next)");
  assert.match(await feedback(app), /^✓/);
});

scenario("a seed and a difficulty give the same round again, by link too", async (app, page) => {
  await learn(app, "Medium");
  await page.getByLabel("Seed").fill("42");
  await app.press("Enter");
  await page.waitForURL(/medium-42/);
  await app.settled();
  const round = async () => {
    const prompts = [];
    while (await page.locator(".quiz").count()) {
      prompts.push(await app.narration());
      await app.click("Show the answer");
      await app.press("ArrowRight");
    }
    return prompts;
  };
  const first = await round();
  assert.equal(first.length, 9);
  await page.reload();
  await app.ready();
  await app.click("Start over");
  assert.deepEqual(await round(), first);
  await app.click("Another graph");
  await page.waitForURL(/medium-43/);
});

scenario("the score outlasts a reload and the tabs, and stays out of links", async (app, page) => {
  const score = async () => (await app.text(".score")).replace(/\s+/g, "");
  await ask(app, "Dominators");
  await page.waitForURL(/exercise\.dominator/);
  const link = await app.shared();
  await app.press("ArrowRight", "ArrowRight");
  const [, asked] = (await app.narration()).match(/of (\w+)/);
  await choose(app, asked);
  await app.stage("Dominators");
  assert.match(await feedback(app), /^✗/);
  await app.reload();
  await app.stage("Loops");
  await app.stage("Dominators");
  assert.equal(await score(), "Question2of5–");
  await choose(app, PARENTS[asked]);
  await app.press("PageUp");
  assert.deepEqual([await score(), await app.shared()], ["Question1of5–✗", link]);
  assert.match(await feedback(app), /answer is ticked/);
});

scenario("a double click does not go on to show the next answer", async (app, page) => {
  await ask(app, "Dominators");
  await app.click("Show the answer");
  await page.getByRole("button", { name: "Next question" }).dblclick({ delay: 60 });
  await app.drawn();
  assert.match(await app.text(".score"), /Question 2/);
  assert.equal(await feedback(app), "");
});

scenario("Enter checks what was clicked, in the graph or among the choices", async (app) => {
  await ask(app, "Loops");
  await block(app, "done").click();
  await app.press("Enter");
  assert.match(await feedback(app), /No path leads from done/);
  await app.page.locator(".quiz").getByRole("button", { name: "entry" }).click();
  await app.press("Enter");
  assert.match(await feedback(app), /^✗.*entry/s);
  assert.equal(await app.page.locator('[data-choice][aria-pressed="true"]').count(), 2);
});

scenario("a bad seed stays in its field, with the reason", async (app, page) => {
  await learn(app, "Easy");
  const [seed, graph] = [page.getByLabel("Seed"), await app.text(".subject")];
  for (const bad of ["-1", "1.5", "4294967296", "x"]) {
    await seed.fill(bad);
    await app.press("Enter");
    assert.match(await app.text(".plan [role=alert]"), /whole number/);
    assert.deepEqual([await seed.inputValue(), await app.text(".subject")], [bad, graph]);
  }
});

scenario(
  "on a phone, the graph stands between the question and the answers",
  async (app, page) => {
    assert(await page.getByRole("button", { name: "Start here" }).isVisible());
    await learn(app, "On this graph");
    const parts = [".top", ".narration", ".canvas", ".choices"];
    const boxes = await Promise.all(parts.map((part) => page.locator(part).boundingBox()));
    const edges = [0, ...boxes.flatMap((box) => [box.y, box.y + box.height]), 844];
    assert.deepEqual(
      edges,
      edges.toSorted((a, b) => a - b),
    );
    assert.deepEqual(await hidden(app, ".drawing [data-block] text"), []);
  },
  { viewport: { width: 390, height: 844 }, hasTouch: true },
);
