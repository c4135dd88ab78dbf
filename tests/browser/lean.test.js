import assert from "node:assert/strict";
import { nest, scenario } from "./suite.js";

const SEARCH = "rows -> cells, done\ncells -> test, next\ntest -> done, cells\nnext -> rows\n";

const marks = (pane, kind) => pane.locator(`[data-mark="${kind}"]`).count();

scenario("lean has steps of its own, and marks its launchers and trampolines", async (app) => {
  await app.type(SEARCH);
  await app.strategy("lean");
  await app.settled();
  await app.stage("Launchers");
  assert.match(await app.narration(), /so a launcher stores that block's number/);
  assert.equal(await marks(app.pane("structure"), "launcher"), 1);
  await app.press("End");
  assert.equal(await marks(app.pane("structure"), "launcher"), 2);
  assert.equal(await marks(app.pane("structure"), "trampoline"), 1);
});

scenario("nesting past a language's limit gets a warning", async (app) => {
  await app.type(nest(40));
  assert.match(await app.text(".status"), /1 warning/);
  await app.click("Inspect");
  assert.match(await app.text("[data-finding=depth]"), /nests \d+ deep, past the limits of 62/);
  await app.strategy("lean");
  assert.match(await app.text(".status"), /No findings/);
});
