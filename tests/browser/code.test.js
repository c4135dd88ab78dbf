import assert from "node:assert/strict";
import { data, scenario } from "./suite.js";

const LAPTOP = { viewport: { width: 1280, height: 720 } };

const open = (app) => app.bring({ "raymarch.dxil": data("raymarch-Zi.dxil") });
const row = (app, text) => app.pane("structure").locator(".row", { hasText: text }).first();

scenario(
  "a shader reads as coloured code under its source lines, with its marks lit",
  async (app) => {
    await open(app);
    const code = app.pane("structure");
    assert.match(await code.innerText(), /\/\/ 15: nearest = min\(nearest, d\);\s+nearest_2 = min/);
    const colours = await code.evaluate((pane) =>
      [".words", ".syntax-keyword", ".syntax-literal", ".syntax-function", ".syntax-comment"].map(
        (kind) => getComputedStyle(pane.querySelector(kind)).color,
      ),
    );
    assert.equal(new Set(colours).size, 5);
    assert.match(await app.text(".outline"), /if \(bounces != 0\)/);
    await app.click("Lowered");
    assert.match(await code.locator('[data-mark="launcher"]').first().innerText(), /jump = \d+;/);
    assert.match(await code.locator('[data-mark="trampoline"]').first().innerText(), /if \(jump/);
    assert.deepEqual((await app.blocks("structure")).sort(), (await app.blocks("cfg")).sort());
  },
);

scenario(
  "a click on a value lists its instruction, its definition and its uses",
  async (app, page) => {
    await open(app);
    await row(app, "d = sqrt").locator(".symbol").first().click();
    const mentions = page.getByRole("group", { name: "Definition and uses of d" });
    assert.match(await mentions.innerText(), /%\d+ = fsub[\s\S]*1 definition[\s\S]*2 uses/);
    await mentions.getByRole("button", { name: /min\(nearest, d\)/ }).click();
    await app.drawn();
    assert.match(await app.pane("structure").locator(".row.focus").last().innerText(), /min\(/);
    await app.click("Close the definition and uses");
    assert.equal(await page.locator(".mentions, .chosen").count(), 0);
  },
);

scenario(
  "long lines fit the pane, and the loops around stay in sight",
  async (app, page) => {
    await open(app);
    const list = app.pane("structure").locator(".window");
    assert.equal(await list.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
    assert.equal(await page.locator(".enclosing").count(), 0);
    await row(app, "d = sqrt").evaluate((it) => it.scrollIntoView());
    const loop = page.locator(".enclosing > div", { hasText: /do \{|while/ }).last();
    const before = await list.evaluate((it) => it.scrollTop);
    await loop.click();
    await app.drawn();
    assert((await list.evaluate((it) => it.scrollTop)) < before);
  },
  LAPTOP,
);

scenario("the embedded source and the code light each other", async (app) => {
  await open(app);
  await app.press("1");
  const source = app.pane("source");
  await source.locator(".line", { hasText: "dir = reflect" }).click();
  await app.drawn();
  const lit = app.pane("structure").locator(".row.focus");
  assert.match((await lit.allInnerTexts()).join("\n"), /\/\/ 33: dir = reflect[\s\S]*dot3\(/);
  await row(app, "// 15:").click();
  await app.drawn();
  assert.match(await source.locator(".line.selected").innerText(), /nearest = min/);
  await app.click("DXIL");
  assert.match(await source.locator(".line.selected").first().innerText(), /label/);
  assert((await source.locator(".syntax-keyword", { hasText: "call" }).count()) > 0);
});

scenario("the code is exported", async (app, page) => {
  await open(app);
  await app.click("Export");
  const text = await app.download(() => page.getByText("Readable code").click());
  assert.match(text, /^function main\(\) \{\n[\s\S]*spheres\[i\]\.w/);
});

scenario("a tool that is started in Inspect keeps its readable code", async (app, page) => {
  await open(app);
  await app.strategy("Side by side");
  for (const side of [page.locator(".panel"), app.pane("structure")]) {
    await side.locator(".row", { hasText: "if (bounces != 0)" }).waitFor();
  }
  await app.click("Debug");
  await page.locator(".menu-item", { hasText: "Waves" }).click();
  const masked = app.pane("structure").locator(".row.statement:has(.remark)").first();
  assert.match(await masked.innerText(), /●{8}/);
});

scenario("code is readable too where the last step is about a temporary", async (app, page) => {
  await app.bring({ "search.dxil": data("search.dxil") });
  const code = app.pane("structure").locator(".row.statement .syntax-literal").first();
  await code.waitFor();
  await app.click("Debug");
  await page.locator(".menu-item", { hasText: "Run" }).first().click();
  await page.locator(".toolbar").waitFor();
  await code.waitFor();
});

scenario("Steps and Inspect each keep their own choice of instructions", async (app) => {
  const toggle = app.page.getByRole("button", { name: "Show instructions", exact: true });
  await open(app);
  await app.press("i");
  await toggle.click();
  await app.press("i");
  assert.equal(await toggle.getAttribute("aria-pressed"), "true");
  await toggle.click();
  const link = await app.shared();
  await app.page.goto("about:blank");
  await app.visit(link);
  assert.equal(await toggle.getAttribute("aria-pressed"), "false");
});
