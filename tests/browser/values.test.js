import assert from "node:assert/strict";
import { data, scenario } from "./suite.js";

const rows = (page) => page.locator(".program .row").allTextContents();

scenario("a phi shows its copies, and where vkd3d's go wrong", async (app, page) => {
  await app.open({ "swap.dxil": data("swap.dxil") });
  await app.stage("Phis");
  assert.match(await app.text(".values .focus"), /^%7 = phi/);
  assert.match(await app.text(".line.focus"), /%7 = phi/);
  assert.match(await app.text(".values"), /0 → 6: +\$7 = 0/);
  while (!/wrong: after/.test(await app.narration())) {
    assert.equal(await app.text(".stages [aria-current]"), "Phis");
    await app.press("ArrowRight");
  }
  assert.equal(await app.text(".values .focus"), "$9 = $8");
  assert.match(await app.text(".values"), /\$7, \$8, \$9 = %10, \$9, \$8/);
  await app.press("End");
  assert(!(await rows(page)).some((row) => row.includes("$8")));
  await app.click("Show instructions");
  assert((await rows(page)).some((row) => row.includes("(_8, _9) = (_9, _8);")));
});

scenario("an undominated value shows its definition, its use and the new path", async (app) => {
  await app.open({ "search.dxil": data("search.dxil") });
  await app.stage("Temporaries");
  assert.match(await app.text(".values"), /Defined in 19\s+%26 = [\s\S]*Needed by 28\s+.*%26/);
  assert.match(await app.narration(), /new path from 2 through the trampoline/);
  assert.match(await app.text(".line.focus"), /%26 =/);
});

scenario("a hull shader's phases are named", async (app, page) => {
  await app.open({ "terrain.dxil": data("terrain.dxil") });
  assert.match(await app.text(".subject"), /control-point phase/);
  await app.press("f");
  await page.locator("button.entry", { hasText: "patch-constant phase" }).click();
  await app.settled();
  assert.match(await app.text(".subject"), /patch-constant phase/);
  assert.match(await app.text(".verdict"), /Equivalent/);
});
