// Folds and exports are made by workers, whose jobs these tests hold back or break.
import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "./harness.js";
import { nest, scenario } from "./suite.js";

/** Keeps the jobs of a name from their workers, until what it gives is told to `release` them. */
const hold = (page, name) =>
  page.evaluateHandle((name) => {
    const [post, jobs] = [Worker.prototype.postMessage, []];
    Worker.prototype.postMessage = function (message) {
      if (message[1][0] === name) jobs.push([this, message]);
      else post.call(this, message);
    };
    const release = (isBroken) => {
      Worker.prototype.postMessage = post;
      for (const [worker, message] of jobs) post.call(worker, isBroken ? null : message);
    };
    return { release };
  }, name);

const release = (held) => held.evaluate((it) => it.release(false));
const sorted = async (app) => (await app.blocks("cfg")).sort();

async function choose(app, name) {
  await app.click("Export");
  await app.page.locator(".export").getByRole("button", { name }).click();
}

scenario(
  "a fold waits for its worker, the page does not, and the last one counts",
  async (app, page) => {
    await app.open({ "deep.cfg": nest(3) });
    const [all, held] = [await sorted(app), await hold(page, "layout")];
    await app.pane("cfg").locator('[data-block="h2"]').dblclick();
    await page.getByText("Laying out…").waitFor();
    await app.pane("cfg").locator('[data-block="h1"]').dblclick();
    await app.pane("cfg").locator('.selected[data-block="h1"]').waitFor();
    assert.deepEqual(await sorted(app), all);
    await release(held);
    await app.drawn();
    assert.deepEqual(await sorted(app), ["done", "entry", "h0", "h1", "l0"]);
  },
);

scenario("a large function's overview needs no second worker", async (app, page) => {
  await app.open({ "deep.cfg": nest(50) });
  assert((await app.pane("cfg").locator(".folded").count()) > 0);
  assert.equal(page.workers().length, 1);
});

scenario(
  "exports keep the step that they were asked at, and one can be cancelled",
  async (app, page) => {
    const [[step], held, names] = [await app.position(), await hold(page, "export"), []];
    for (const name of ["WGSL", "Dominator tree as SVG", "Graph as DOT"]) await choose(app, name);
    await app.press("Home");
    await page.locator(".work", { hasText: "main.wgsl" }).getByRole("button").click();
    const both = page.waitForEvent(
      "download",
      (file) => names.push(file.suggestedFilename()) === 2,
    );
    await release(held);
    await both;
    assert.deepEqual(names.sort(), [`main-dominators-${step}.svg`, "main.dot"]);
    await page.locator(".exporting:empty").waitFor({ state: "attached" });
  },
);

scenario(
  "a worker that breaks down in a fold or an export says so",
  async (app, page) => {
    for (const [job, start] of [
      ["layout", () => page.getByRole("button", { name: "Fold all loops" }).click()],
      ["export", () => choose(app, "WGSL")],
    ]) {
      const held = await hold(page, job);
      await start();
      await page.locator(".work").waitFor();
      await held.evaluate((it) => it.release(true));
      await page.getByRole("alert").getByText(`${job} broke down`).waitFor();
      await page.locator(".work").waitFor({ state: "detached" });
    }
  },
  { mayThrow: true },
);

scenario(
  "the one-file page exports the folded graph on screen, though the text has a fault since",
  async (app) => {
    await app.type(nest(3));
    await app.type("nonsense");
    await app.click("Fold all loops");
    const svg = await app.download(() => choose(app, "Control-flow graph as SVG"));
    const names = [...svg.matchAll(/data-block="(\w+)"/g)].map((match) => match[1]);
    assert.deepEqual([names.sort(), await sorted(app)], Array(2).fill(["done", "entry", "h0"]));
  },
  { url: pathToFileURL(path.join(dist, "structurizer.html")).href },
);
