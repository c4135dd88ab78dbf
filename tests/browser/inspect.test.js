// Findings, the Inspect arrangement, and large graphs in it.
import assert from "node:assert/strict";
import { data, scenario } from "./suite.js";

const panes = (page) =>
  page.locator("[data-pane]").evaluateAll((all) => all.map((pane) => pane.dataset.pane));
const STEPPED = ["source", "cfg", "dominators", "intervals", "structure"];

/** DXIL with `count` diamonds in a row, and half-way a loop whose phi vkd3d gets wrong. */
function diamonds(count) {
  const lines = ['target triple = "dxil-ms-dx"', "define void @main() {"];
  for (let n = 0; n < count; n++) {
    lines.push(`top${n}:`, `br i1 undef, label %yes${n}, label %no${n}`);
    lines.push(`yes${n}:`, `br label %join${n}`, `no${n}:`, `br label %join${n}`, `join${n}:`);
    if (n === count >> 1) {
      lines.push("br label %round", "round:", `%i = phi i32 [ 0, %join${n} ], [ 1, %round ]`);
      lines.push("br i1 undef, label %round, label %after", "after:", "call void @f(i32 %i)");
    }
    lines.push(`br label %top${n + 1}`);
  }
  return [...lines, `top${count}:`, "ret void", "}"].join("\n");
}

scenario("a real file opens on its findings, and each leads to its step", async (app, page) => {
  await app.bring({ "swap.dxil": data("swap.dxil") });
  assert.deepEqual(await panes(page), ["cfg", "structure"]);
  const findings = page.locator("[data-finding=miscompile]");
  assert.equal(await findings.count(), 3);
  assert.match(await app.text(".status"), /3 errors/);
  assert.equal(await page.locator(".verdict .icon").count(), 0, "no tick beside an error");

  await findings.nth(1).click();
  assert.match(await app.narration(), /would get %8 wrong/);
  assert.equal(await app.pane("cfg").locator(".edge.selected").count(), 1);
  assert.ok((await app.pane("structure").locator(".row").count()) > 3, "the code stays");
  await app.press("ArrowRight");
  assert.deepEqual(await panes(page), STEPPED);
  assert.match(await app.narration(), /would get %8 wrong/);
  await app.press("i");
  assert.equal(await findings.nth(1).getAttribute("aria-current"), "true");
  await app.press("Home");
  assert.equal((await app.position())[0], 1);
});

scenario("a sound file says what was checked, and examples stay stepped", async (app, page) => {
  await app.bring({ "search.dxil": data("search.dxil") });
  assert.match(await app.text(".findings"), /Nothing wrong.*Checked for: phis that vkd3d/s);
  assert.equal(await page.locator(".verdict.clean .icon").count(), 1);
  await page.locator(".outline .entries button", { hasText: "loop" }).first().click();
  assert.match(await app.text(".why"), /loop/i);
  await app.click("Examples");
  await page.locator(".menu-item").first().click();
  await app.settled();
  assert.deepEqual(await panes(page), STEPPED);
  await app.bring({ "typed.cfg": "a -> b\n" });
  assert.deepEqual(await panes(page), STEPPED);
});

scenario("a link keeps Inspect and its finding, and one without opens Steps", async (app, page) => {
  await app.bring({ "swap.dxil": data("swap.dxil") });
  await page.locator("[data-finding]").nth(2).click();
  await app.click("Source");
  const link = await app.shared();
  await page.goto("about:blank");
  await app.visit(link);
  assert.deepEqual(await panes(page), ["source", "cfg", "structure"]);
  assert.match(await app.text("[data-finding][aria-current]"), /%9/);
  await page.goto("about:blank");
  await app.visit(link.replace(/inspect=1&views=[^&]*&/, ""));
  assert.deepEqual(await panes(page), STEPPED);
});

scenario("a folder's functions are ranked by their findings", async (app, page) => {
  const names = ["search.dxil", "waterfall.cs.hlsl", "swap.dxil"];
  await app.bring(Object.fromEntries(names.map((name) => [name, data(name)])));
  await page.getByText(/3 functions in 3 files/).waitFor();
  const rows = await page.locator("button.entry").allInnerTexts();
  assert.match(rows.join("|"), /^main swap.*3 errors.*\|main waterfall.*1 warning.*\|main search/s);
  await app.press("Escape");
  assert.match(await app.text(".elsewhere"), /3 errors.*1 warning.*in 2 other functions/s);
});

scenario("a large function opens folded around its finding", async (app) => {
  const fitted = async () => {
    await app.click("Fit: Control-flow graph");
    return app.blocks("cfg");
  };
  await app.bring({ "large.ll": diamonds(100) });
  const overview = await fitted();
  assert.ok(overview.length > 20 && overview.length <= 40, `${overview.length} nodes`);
  assert.ok(overview.includes("round") && overview.includes("after"));

  await app.press("/");
  await app.page.getByRole("dialog").getByRole("textbox").fill("no1");
  await app.press("Enter");
  assert.ok((await app.blocks("cfg")).includes("no1"), "a selection comes out of its fold");
  await app.press("n");
  const near = await app.blocks("cfg");
  assert.ok(near.includes("yes1") && near.includes("top2") && !near.includes("round"));
  await app.press("n", "Escape", "Home");
  assert.doesNotMatch(await app.pane("cfg").textContent(), /\+\d/, "stepping unfolds");
});

scenario(
  "an overview's names can be read on a laptop",
  async (app) => {
    await app.bring({ "large.ll": diamonds(100) });
    const name = app.pane("cfg").locator("[data-block] text").first();
    const size = (it) => Number.parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a;
    assert((await name.evaluate(size)) >= 9);
  },
  { viewport: { width: 1280, height: 720 } },
);
