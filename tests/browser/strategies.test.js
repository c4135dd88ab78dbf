import assert from "node:assert/strict";
import { choose, feedback, learn } from "./learning.js";
import { scenario } from "./suite.js";

const TWO_ENTRIES = "top -> a, b\na -> b\nb -> a, end\n";

async function split(app) {
  await app.page.locator(".strategy > button").click();
  await app.click("Node splitting");
  await app.settled();
  await app.press("Escape");
}

async function debug(app, tool) {
  await app.click("Debug");
  await app.page.locator(".menu-item > span", { hasText: tool }).first().click();
  await app.settled();
}

scenario("node splitting shows its copy in every pane, and lasts in a link", async (app, page) => {
  await app.type(TWO_ENTRIES);
  await split(app);
  await app.press("End");
  await page.waitForFunction(() => location.hash.includes("irreducible=split"));
  await app.reload();
  for (const pane of ["cfg", "dominators", "intervals", "structure"]) {
    assert((await app.blocks(pane)).includes("b.copy5"), pane);
  }
  assert.match(await app.text(".verdict"), /Equivalent/);
  await app.pane("structure").locator('[data-block="b.copy5"]').click();
  assert.match(await app.text(".why"), /It is a copy of b/);
});

scenario("past its budget, splitting says that it fell back", async (app) => {
  const all = Array.from({ length: 9 }, (_, index) => `s${index}`);
  await app.type(["top", ...all].map((from) => `${from} -> ${all}, end\n`).join(""));
  await split(app);
  assert.match(await app.text(".fallback"), /Node splitting stopped at its budget/);
});

scenario("Run and Waves go through a copy", async (app) => {
  await app.type(TWO_ENTRIES);
  await split(app);
  const copy = app.pane("structure").locator('[data-block="b.copy5"]');
  await debug(app, "Run");
  await copy.click();
  assert.match(await app.narration(), /^b\.copy5 runs\. Which way/);
  await app.press("2", "End");
  assert.match(await app.narration(), /returns, and so does the graph/);
  await debug(app, "Waves");
  await copy.click();
  assert.match(await app.narration(), /lanes run b\.copy5/);
  assert.match(await app.text(".ambiguity"), /different copies of a block never run it together/);
});

scenario("Waves says what each strategy does to the block after a loop", async (app) => {
  await app.type("head -> head, after\nafter -> return\n");
  await debug(app, "Waves");
  for (const [strategy, words] of [
    ["vkd3d", /lies outside loop 0, so lanes run it together/],
    ["ramsey", /ramsey writes it inside.*By the graph, that would be 1 run/s],
    ["bohm-jacopini", /only lanes whose paths are equally long/],
  ]) {
    await app.strategy(strategy);
    await app.pane("structure").locator('[data-block="after"]').click();
    assert.match(await app.text(".ambiguity"), words);
  }
});

scenario("an example opens under its strategy, and exercises ask about that", async (app, page) => {
  await app.example("ramsey: goto fail");
  assert.match(await app.narration(), /so it is a merge node/);
  await learn(app, "On this graph");
  assert.equal(await page.locator(".stages").getByText("Order").count(), 0);
  await app.stage("Merge nodes");
  await choose(app, "free", "close", "fail", "done");
  assert.match(await feedback(app), /^✓ Right/);
});
