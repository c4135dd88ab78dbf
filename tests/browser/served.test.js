// The page as `structurize view FILE` serves it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { root, serve } from "./harness.js";
import { scenario } from "./suite.js";

/** Runs `body` with a file whose `text` it can change, or remove. */
function viewing(title, text, body) {
  const run = async (app, page) => {
    const file = { text };
    const url = await serve({
      "index.html": (response, html) =>
        response.end(`${html}`.replace("<body ", '<body data-input="mine" ')),
    });
    await page
      .context()
      .route(`${url}input`, (route) =>
        route.fulfill(file.text ? { body: file.text } : { status: 404 }),
      );
    await app.visit(url);
    await page.waitForURL(/#v=/);
    await body(app, file);
  };
  scenario(title, run, { url: null });
}

async function follow(app, link) {
  await app.page.goto("about:blank");
  await app.visit(link);
}

viewing("a reload sees a changed file, and says if it is gone", "a -> b\n", async (app, file) => {
  await app.stage("Dominators");
  await app.page.waitForURL(/step=dominators/);
  file.text = "a -> changed\n";
  await app.reload();
  assert.equal(await app.editor.inputValue(), "a -> changed\n");
  assert.equal(await app.text(".stages [aria-current]"), "Dominators");
  file.text = null;
  await app.reload();
  assert.match(await app.text("[role=alert]"), /mine cannot be read now/);
  assert.match(await app.editor.inputValue(), /^a -> /);
});

viewing("an edit survives a reload, and its link opens it", "a -> b\n", async (app, file) => {
  await app.type("a -> edited\n");
  const link = await app.shared();
  file.text = "a -> changed\n";
  await app.reload();
  assert.equal(await app.editor.inputValue(), "a -> edited\n");
  await app.page.evaluate(() => localStorage.clear());
  await follow(app, link);
  assert.equal(await app.editor.inputValue(), "a -> edited\n");
});

const BIG = `a -> b\n${randomBytes(80_000)
  .toString("hex")
  .replace(/.{800}/g, "# $&\n")}`;

viewing("a link with no room for the text opens the file only if unedited", BIG, async (app) => {
  await follow(app, app.page.url());
  assert.deepEqual(await app.blocks("structure"), ["a", "b"]);
  await app.editor.focus();
  await app.press("Control+Home", "x");
  await app.page.waitForURL(/edited=1/);
  await app.reload();
  assert.deepEqual(await app.blocks("structure"), ["xa", "b"]);
  await app.press("Home");
  await app.page.waitForURL(/step=read/);
  await follow(app, app.page.url());
  assert.match(await app.text("[role=alert]"), /too big for the address/);
});

const LESSON = readFileSync(path.join(root, "tests/data/lessons/version-1.lesson"), "utf8");

viewing("a changed lesson is reloaded at its page", LESSON, async (app, file) => {
  await app.press("]");
  await app.page.waitForURL(/mode=lesson\.1\./);
  file.text = LESSON.replace("## A walk", "## A stroll");
  await app.reload();
  assert.equal(await app.text(".turning h2"), "A stroll");
});

viewing(
  "the program's macros and headers are used, after an edit too",
  "a -> b",
  async (app, file) => {
    const headers = [["inc/spin.h", [...Buffer.from("#define SPIN while (more()) step()")]]];
    const json = { macros: ["ON"], headers };
    await app.page.route("**/preprocessor", (route) => route.fulfill({ json }));
    file.text = '#include "spin.h"\nvoid f() {\n#ifdef ON\n  SPIN;\n#endif\n}\n';
    await follow(app, app.page.url().split("#")[0]);
    await app.click("Steps");
    assert.match(await app.text(".size"), /1 loop/);
    await app.type(file.text.replace("SPIN;", "SPIN; SPIN;"));
    await app.page.waitForURL(/macros=ON/);
    await app.reload();
    assert.match(await app.text(".size"), /2 loops/);
  },
);
