// Playwright drives only its own build of Firefox, so Puppeteer drives the installed one.
import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { dist, onPath, root, serve } from "./harness.js";

const executablePath = onPath("firefox-esr", "firefox");
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
after(() => browser.close());

const pages = {
  site: await serve(),
  "one-file page": pathToFileURL(path.join(dist, "structurizer.html")).href,
};

for (const [name, url] of Object.entries(pages)) {
  test(`Firefox opens a log in the ${name} and steps through it`, async () => {
    const page = await browser.newPage();
    const narration = () => page.$eval("[data-narration]", (element) => element.textContent);
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(url);
    await page.waitForSelector(".verdict.equivalent");
    await (await page.$("input[type=file]")).uploadFile(
      path.join(root, "tests/data/files/search.log"),
    );
    await page.waitForFunction(() => document.title.startsWith("search.log"));
    await page.waitForSelector('main[aria-busy="false"]');
    await page.keyboard.press("t");
    await page.waitForSelector('[data-pane="structure"] [data-mark="trampoline"]');
    await page.waitForSelector('[data-pane="cfg"] [data-block]');
    const last = await narration();
    await page.keyboard.press("ArrowLeft");
    assert.notEqual(await narration(), last);
  });
}

/** A new page on the site, with the means to use it. */
async function visit(url = pages.site) {
  const page = await (await browser.createBrowserContext()).newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(url);
  await page.waitForSelector(".verdict.equivalent");
  const click = (selector, text) => page.click(text ? `${selector}::-p-text(${text})` : selector);
  const sees = (selector, text) =>
    page.waitForFunction(
      (selector, text) => document.querySelector(selector)?.textContent.includes(text),
      {},
      selector,
      text,
    );
  return { page, click, sees };
}

test("Firefox types a new graph, keeps it, and opens its link", async () => {
  const { page, click, sees } = await visit();
  await click(".menu > button", "Open");
  await click(".menu-item", "A new graph");
  await page.waitForSelector("textarea:focus");
  await page.$eval("textarea", (field) => field.select());
  await page.keyboard.type("a -> b\n");
  await page.keyboard.press("Tab");
  await page.keyboard.type("b -> b, c");
  await sees(".size", "1 loop");
  await page.reload();
  await sees(".size", "1 loop");
  await click("button", "Share");
  const link = await (await page.waitForSelector(".copyable input")).evaluate((it) => it.value);
  const other = await visit(link);
  assert.equal(await other.page.$eval("textarea", (it) => it.value), "a -> b\n    b -> b, c");
});

test("Firefox plays, changes the strategy, and runs the tools", async () => {
  const { page, click, sees } = await visit();
  await click('[aria-label="Previous step"]');
  await page.keyboard.press(" ");
  await page.waitForSelector('[aria-label="Pause"]');
  await click('[data-pane="structure"] [data-block="test"]');
  await click(".strategy > button");
  await click(".menu-item > span", "lean");
  await page.waitForSelector('main[aria-busy="false"]');
  await sees(".why h2", "Block test");
  for (const [tool, words] of [
    ["Run", "Start again"],
    ["Waves", "All 8 lanes"],
    ["Shrink", "can be published"],
  ]) {
    await click(".menu > button", "Debug");
    await click(".menu-item > span", tool);
    await sees(".band", words);
  }
  await click(".panel .primary");
  await sees(".result", "No single block or edge can go");
});

test("Firefox folds a graph and paints a PNG, from disk", async () => {
  const { page, click, sees } = await visit(pages["one-file page"]);
  await click('[aria-label="Fold all loops"]');
  await sees('[data-pane="cfg"] .folded', "+");
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = async function () {
      const image = await createImageBitmap(await (await fetch(this.href)).blob());
      document.title = `${this.download} ${image.width}`;
    };
  });
  await click(".export > button");
  await click('[aria-label="Control-flow graph as PNG"]');
  await page.waitForFunction(() => document.title.includes(".png"));
  assert.match(await page.title(), /^main-graph-\d+\.png \d{2,3}$/);
});
