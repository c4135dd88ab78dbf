import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { data, nest, scenario, scratch } from "./suite.js";

const chain = (length) => Array.from({ length }, (_, n) => `b${n} -> b${n + 1}\n`).join("");

scenario("50,000 nested loops open, step and stay windowed", async (app, page) => {
  page.setDefaultTimeout(300_000);
  await app.open({ "nest.cfg": nest(50_000) });
  assert.equal(await page.locator("[role=alert]").count(), 0);
  assert.match(await app.text('[data-pane="source"] header'), /read-only/);
  await app.press("/");
  await page.getByRole("dialog").getByRole("textbox").fill("core");
  await app.press("Enter");
  await app.pane("structure").locator('[data-block="core"]').waitFor();
  assert.match(await app.text(".line.selected"), /^core -> done/);
  await app.press("l", "Home", "]", "]", "End", "w");
  assert((await page.locator("*").count()) < 20_000);
});

scenario("long work shows progress, and cancelling leaves the last file", async (app, page) => {
  const seen = () =>
    Promise.all([app.text(".subject"), app.text(".size"), app.editor.inputValue()]);
  const before = await seen();
  const buffer = Buffer.from(nest(100_000));
  await page.locator("input[type=file]").setInputFiles({ name: "big.cfg", mimeType: "", buffer });
  await page.locator(".work", { hasText: /Structurizing|Laying out/ }).waitFor();
  await app.click("Cancel");
  await app.settled();
  assert.deepEqual(await seen(), before);
  await app.example("While loop");
  await app.press("End");
  assert.deepEqual(await app.blocks("structure"), ["entry", "head", "body", "done"]);
});

scenario("too many blocks are refused, and the text is kept", async (app, page) => {
  page.setDefaultTimeout(120_000);
  await app.type("mine -> yours\n");
  await app.open({ "long.cfg": chain(1_000_001) });
  assert.match(await app.text("[role=alert]"), /1,000,000/);
  assert.equal(await app.editor.inputValue(), "mine -> yours\n");
});

scenario("the last line of a very long text can be reached", async (app, page) => {
  await app.open({ "tall.cfg": `a -> b\n${"\n".repeat(3_000_000)}# the end` });
  await page.locator(".editor .window").evaluate((list) => list.scrollTo(0, 1e9));
  const last = page.locator(".line", { hasText: "# the end" });
  const [line, pane] = [await last.boundingBox(), await app.pane("source").boundingBox()];
  assert(line.y > pane.y && line.y + line.height <= pane.y + pane.height + 1);
});

scenario("a worker that dies is reported and replaced", async (app, page) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new RangeError("out of memory");
    };
  });
  // A line break would be a second edit, which gets a new worker at once.
  await app.type("mine -> yours");
  assert.match(await app.text("[role=alert]"), /out of memory/);
  assert.equal(await app.editor.inputValue(), "mine -> yours");
  await app.click("Analyse again");
  await app.settled();
  assert.deepEqual(await app.blocks("structure"), ["mine", "yours"]);
});

scenario("typing does not wait for the worker", async (app, page) => {
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      for (;;);
    };
  });
  await app.editor.fill("mine -> ");
  await app.editor.pressSequentially("yours");
  assert.equal(await app.text(".line"), "mine -> yours");
  await app.editor.press("Enter");
  await app.settled();
  assert.deepEqual(await app.blocks("structure"), ["mine", "yours"]);
});

scenario("a log of 100 MB opens, and its last function shows its place", async (app, page) => {
  page.setDefaultTimeout(300_000);
  const [log, file] = [data("search.log"), path.join(scratch(), "long.log")];
  const copies = Math.ceil(100e6 / log.length);
  writeFileSync(file, Buffer.concat(Array(copies).fill(log)));
  await page.locator("input[type=file]").setInputFiles(file);
  await app.settled();
  assert.match(await app.text(".subject"), new RegExp(`1 of ${copies.toLocaleString("en")}`));
  await app.press("f");
  await page.getByLabel("Filter by name").fill(`shader${copies}`);
  await page.locator("button.entry").first().click();
  await app.settled();
  await app.press("i", "b");
  assert.match(await page.locator(".line.selected").first().innerText(), /label l1/);
  const line = Number.parseInt(await app.text(".numbers .selected"), 10);
  assert(line > (copies - 1) * (log.toString().split("\n").length - 1));
});

scenario("past the limit of a drawing, the graph says so and the rest stays", async (app, page) => {
  page.setDefaultTimeout(120_000);
  await app.strategy("lean");
  await app.open({ "wide.cfg": `a -> switch c${", b".repeat(500_001)}\n` });
  assert.match(await app.pane("cfg").innerText(), /Not drawn.*500,000 edges/);
  assert.ok((await app.blocks("structure")).includes("a"));
});
