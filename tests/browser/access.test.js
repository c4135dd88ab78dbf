import assert from "node:assert/strict";
import { audit } from "./audit.js";
import { data, scenario } from "./suite.js";

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `axe finds nothing in the ${colorScheme} theme`,
    async (app, page) => {
      await audit(page, "at first");
      await app.press("End", "l");
      await audit(page, "with a route");
      await app.stage("Optimise");
      await audit(page, "at a rewrite");
      for (const name of [
        "Examples",
        "Open",
        "Learn",
        "Debug",
        "Export",
        "View",
        "Find",
        "Share",
        "Help",
      ]) {
        await app.click(name);
        await audit(page, name);
        await app.press("Escape");
      }
      await app.press("f");
      await page.locator("button.entry").waitFor();
      await audit(page, "functions");
      await app.press("Escape");
      await app.type("broken");
      await audit(page, "at an error");
    },
    { colorScheme },
  );
}

scenario("menus and dialogs work by keyboard, and give the focus back", async (app, page) => {
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await app.press("Tab", "Enter", "ArrowDown", "ArrowDown", "Enter");
  await app.settled();
  assert.match(await app.text(".subject"), /while\.cfg/);
  assert.equal(await focused(), "Examples");
  await app.press("?");
  assert.match(await app.text("dialog"), /Previous or next step/);
  await app.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await focused(), "Examples");
});

scenario("steps are announced", async (app, page) => {
  assert.equal(await page.locator("[data-narration]").getAttribute("aria-live"), "polite");
  const [step, count] = await app.position();
  assert.equal(
    await page.getByRole("slider").getAttribute("aria-valuetext"),
    `${step} of ${count}`,
  );
});

scenario("the chosen theme outlasts a reload", async (app, page) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await app.click("View");
  await app.click("Dark");
  await page.reload();
  await app.ready();
  assert.notEqual(await paper(), light);
});

for (const [device, width, height] of [
  ["phone", 375, 667],
  ["tablet", 820, 1180],
]) {
  scenario(
    `a ${device} steps and selects by touch, with nothing off its side`,
    async (app, page) => {
      const before = await app.narration();
      await page.getByRole("button", { name: "Next step" }).tap();
      assert.notEqual(await app.narration(), before);
      await app.pane("structure").locator('[data-block="entry"]').tap();
      assert.match(await app.text(".why"), /entry/);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      for (const menu of await page.locator(".top .menu > button").all()) {
        await menu.tap();
        const list = await page.locator(".menu-list").boundingBox();
        assert(list.x >= 0 && list.x + list.width <= width, await menu.innerText());
        await menu.tap();
      }
    },
    { viewport: { width, height }, hasTouch: true, isMobile: true },
  );
}

scenario("a divider moves by keyboard, and takes no step", async (app, page) => {
  const width = async () => (await app.pane("source").boundingBox()).width;
  const [before, position] = [await width(), await app.position()];
  await page.getByRole("separator").first().press("ArrowRight");
  assert((await width()) > before);
  assert.deepEqual(await app.position(), position);
});

scenario(
  "with reduced motion, a zoom is done at once",
  async (app) => {
    const sizes = await app.pane("cfg").evaluate(async (pane) => {
      const seen = new Set();
      const look = () => seen.add(pane.querySelector("[data-block]").getBoundingClientRect().width);
      look();
      pane.querySelector('[aria-label^="Zoom in"]').click();
      for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame).then(look);
      return seen.size;
    });
    assert.equal(sizes, 2);
  },
  { reducedMotion: "reduce" },
);

/** Each mode, by the menu and the item that start it. */
const MODES = [
  ["Debug", "Run"],
  ["Debug", "Waves"],
  ["Debug", "Compare with a log"],
  ["Debug", "Shrink"],
  ["Learn", "1. "],
  ["Learn", "Post-dominators"],
  ["Learn", "On this graph"],
];

for (const [device, width, height, colorScheme] of [
  ["desktop", 1280, 720, "dark"],
  ["phone", 375, 667, "light"],
]) {
  scenario(
    `on a ${device}, every mode passes axe and has nothing off its side`,
    async (app, page) => {
      const inspect = async (name) => {
        await page.locator("[data-mode]").waitFor();
        await app.settled();
        await audit(page, name);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
        await app.click("Leave this mode (Esc)");
      };
      await app.open({ "search.log": data("search.log") });
      for (const [menu, item] of MODES) {
        await app.click(menu);
        await page.locator(".menu-item > span", { hasText: item }).first().click();
        await inspect(item);
      }
      await app.strategy("Side by side");
      await inspect("Side by side");
    },
    { viewport: { width, height }, colorScheme },
  );
}
