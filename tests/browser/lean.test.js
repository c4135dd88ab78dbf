import assert from "node:assert/strict";
import { nest, scenario } from "./suite.js";

const GUARDED = "a -> b, c\nb -> b, c\nc -> return\n";
const SEARCH = "rows -> cells, done\ncells -> test, next\ntest -> done, cells\nnext -> rows\n";

const marks = (pane, kind) => pane.locator(`[data-mark="${kind}"]`).count();
const counts = async (page, strategy) => {
  const row = page.locator(".versus tr", { hasText: strategy });
  await row.waitFor();
  return (await row.locator("td").allInnerTexts()).map(Number);
};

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

scenario("side by side, a trampoline says why lean does not need it", async (app, page) => {
  await app.type(GUARDED);
  await app.strategy("Both");
  assert.deepEqual((await counts(page, "vkd3d")).slice(0, 4), [1, 1, 2, 4]);
  assert.deepEqual((await counts(page, "lean")).slice(0, 4), [0, 0, 0, 0]);
  await page.getByRole("button", { name: "lean needs none" }).click();
  assert.match(await app.narration(), /Under lean, that edge needs none: it takes one plain jump/);
});

scenario(
  "side by side, the selection is linked, and edits and links keep up",
  async (app, page) => {
    const selected = (pane) => pane.locator(".row.selected").getAttribute("data-block");
    const [vkd3d, lean] = [page.locator(".panel"), app.pane("structure")];
    await app.strategy("Both");
    await app.type(SEARCH);
    await page.getByRole("button", { name: "lean needs one too" }).click();
    assert.match(await app.narration(), /Under lean, that edge needs a trampoline too/);
    assert.equal(await lean.locator('.row.focus[data-mark="trampoline"]').count(), 1);
    await vkd3d.locator('[data-block="next"]').click();
    assert.equal(await selected(lean), "next");
    await lean.locator('[data-block="test"]').click();
    assert.equal(await selected(vkd3d), "test");
    await page.waitForFunction(() => location.hash.includes("versus"));
    await page.reload();
    assert.equal((await counts(page, "lean"))[3], 3);
    await app.strategy("vkd3d");
    await app.pane("dominators").waitFor();
  },
);

scenario("nesting past a language's limit gets a warning", async (app) => {
  await app.type(nest(40));
  assert.match(await app.text(".status"), /1 warning/);
  await app.click("Inspect");
  assert.match(await app.text("[data-finding=depth]"), /nests \d+ deep, past the limits of 62/);
  await app.strategy("lean");
  assert.match(await app.text(".status"), /No findings/);
});
