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
