// What has to fit: the top bar, the panes' title bars, and a phone's first screen.
import assert from "node:assert/strict";
import { learn } from "./learning.js";
import { data, scenario } from "./suite.js";

const LAPTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const boxes = (locator) =>
  locator.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
const items = (page) => page.locator(".top > :is(button, .menu, .segments, a)");
const rows = async (page) =>
  new Set((await boxes(items(page))).map((box) => Math.round((box.top + box.bottom) / 2))).size;
const cutOff = (locator) =>
  locator.evaluateAll((all) =>
    all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent),
  );

scenario("the top bar has the same twelve items, whatever is on screen", async (app, page) => {
  assert.equal(await items(page).count(), 12, "at first");
  await app.bring({ "terrain.dxil": data("terrain.dxil") });
  assert.equal(await items(page).count(), 12, "in Inspect");
  await app.strategy("Side by side");
  assert.equal(await items(page).count(), 12, "side by side");
  await learn(app, "1. ");
  assert.equal(await items(page).count(), 12, "in a lesson");
});

scenario("the top bar is one row on a laptop and two on a phone", async (app, page) => {
  await app.bring({ "terrain.dxil": data("terrain.dxil"), "swap.dxil": data("swap.dxil") });
  await app.press("Escape");
  for (const [width, expected] of [
    [1280, 1],
    [1200, 1],
    [1024, 1],
    [820, 2],
    [375, 2],
  ]) {
    await page.setViewportSize({ width, height: 720 });
    assert.equal(await rows(page), expected, `${width}`);
    assert.deepEqual(await cutOff(page.locator(".top, .subject")), [], `${width}`);
    assert((await page.locator(".subject").boundingBox()).width > 140, `${width}`);
  }
});

scenario(
  "no title is cut, and no button lies on a drawing",
  async (app, page) => {
    await app.bring({ "raymarch.dxil": data("raymarch-Zi.dxil") });
    for (const key of ["1", "i"]) {
      await app.press(key);
      assert.deepEqual(await cutOff(page.locator(".pane > header h2")), []);
      const [zooms, drawings] = [
        await boxes(page.locator(".zoom")),
        await boxes(page.locator(".canvas")),
      ];
      assert(zooms.length > 0 && zooms.every((zoom, at) => zoom.bottom <= drawings[at].top));
    }
    await app.click("Enlarge: Control-flow graph");
    await app.click("Zoom in: Control-flow graph");
  },
  LAPTOP,
);

scenario(
  "on a phone, Inspect's first screen reaches the graph",
  async (app) => {
    await app.bring({ "search.dxil": data("search.dxil") });
    assert((await app.pane("cfg").boundingBox()).y < 844 / 2);
  },
  PHONE,
);
