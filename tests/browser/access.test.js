import assert from "node:assert/strict";
import axe from "axe-core";
import { scenario } from "./suite.js";

async function audit(page, where) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], where);
}

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `axe finds nothing in the ${colorScheme} theme`,
    async (app, page) => {
      await audit(page, "at first");
      await app.press("End", "l");
      await audit(page, "with a route");
      await app.stage("Optimise");
      await audit(page, "at a rewrite");
      for (const name of ["Examples", "Open", "View", "Find", "Share", "Help"]) {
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
    },
    { viewport: { width, height }, hasTouch: true, isMobile: true },
  );
}
