// Takes the manual's pictures from the built site, by following its three walk-throughs.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { App, launch, root, serve } from "../tests/browser/harness.js";

const site = await serve();
const browser = await launch();

/** @param {string} name @param {(app: App) => Promise<void>} walk */
async function picture(name, walk) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    reducedMotion: "reduce",
  });
  await walk(new App(page));
  await page.mouse.move(0, 0);
  await page.evaluate(() => /** @type {HTMLElement} */ (document.activeElement).blur());
  await page.waitForTimeout(1000);
  await page.screenshot({ path: path.join(root, `docs/${name}.png`) });
  await page.close();
}

await picture("learn", async (app) => {
  await app.visit(site);
  await app.press("End", "l", "l");
});

await picture("debug", async (app) => {
  const name = "waterfall.cs.hlsl";
  await app.visit(site);
  await app.bring({ [name]: readFileSync(path.join(root, "tests/data/files", name)) });
  await app.click("Show the lanes");
  await app.settled();
  await app.press("1");
});

await picture("test", async (app) => {
  const judge = ["judge", "--as", "bril-json", "--count", "10", "--page", site];
  const { stdout } = spawnSync(
    path.join(root, "target/release/structurize"),
    [...judge, "--", "node", "tests/data/flags.js"],
    { cwd: root, encoding: "utf8" },
  );
  await app.page.goto(stdout.slice(stdout.indexOf(site)).split("\n")[0]);
  await app.page.getByText("A shortest path").waitFor();
});

await browser.close();
