import assert from "node:assert/strict";
import { audit } from "./audit.js";
import { App } from "./harness.js";
import { scenario, site } from "./suite.js";

/** The title of each kept text in the Examples menu. */
async function listed(app) {
  await app.click("Examples");
  const titles = await app.page.locator(".kept .menu-item > span").allTextContents();
  await app.press("Escape");
  return titles;
}

const stored = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(":draft:")).length);

/** Stores texts as format 1 has them. This never changes. */
const store = (page, texts) =>
  page.evaluate((texts) => {
    for (const [index, text] of texts.entries()) {
      localStorage.setItem(`structurizer:draft:${1_700_000_000_000 + index}`, `old.cfg\0${text}`);
    }
  }, texts);

const fillStorage = (page) =>
  page.evaluate(() => {
    for (let size = 1 << 22, index = 0; size > 0; index++) {
      try {
        localStorage.setItem(`other${index}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });

scenario("one text is one entry, however it is come back to", async (app, page) => {
  await app.type("a -> b1\n");
  await app.reload();
  await app.type("a -> b2\n");
  await app.example("While loop");
  await app.example("a -> b2");
  await app.type("a -> b3\n");
  await page.goto("about:blank");
  await app.visit(site);
  await app.type("a -> b4\n");
  assert.deepEqual([await listed(app), await stored(page)], [["search.cfg a -> b4"], 1]);
});

scenario("texts of format 1 open whole, are told apart, and stay", async (app, page) => {
  const texts = Array.from({ length: 20 }, (_, n) => `# é\nentry -> a\na -> end${n}\n`);
  await store(page, [...texts, texts[19]]);
  await page.evaluate(() => localStorage.setItem("structurizer:last", "1700000000003"));
  await page.goto("about:blank");
  await app.visit(site);
  assert.equal(await app.editor.inputValue(), texts[3]);
  await app.example("While loop");
  await app.type("new -> one\n");
  const old = texts.map((_, n) => `old.cfg a -> end${n}`).reverse();
  assert.deepEqual(await listed(app), ["while.cfg new -> one", ...old]);
  await app.example("a -> end0");
  assert.equal(await app.editor.inputValue(), texts[0]);
});

scenario("a half-typed text opens again, also from another typed text", async (app, page) => {
  await store(page, ["half -> typed\nand bro"]);
  await app.type("new -> one\n");
  await app.example("half -> typed");
  assert.equal(await app.editor.inputValue(), "half -> typed\nand bro");
});

scenario("two tabs that edit one text keep both versions", async (app, page) => {
  await app.type("a -> b\n");
  const other = new App(await page.context().newPage());
  await other.visit(site);
  await other.type("a -> theirs\n");
  await page.waitForFunction(() => Object.values(localStorage).join().includes("theirs"));
  await app.type("a -> ours\n");
  assert.deepEqual(await listed(app), ["search.cfg a -> ours", "search.cfg a -> theirs"]);
});

scenario("forgetting one text or all can be undone", async (app, page) => {
  await store(page, ["a -> b\n", "c -> d\n", "e -> f\n"]);
  const all = await listed(app);
  await app.click("Examples");
  await page.getByRole("button", { name: "Forget this text" }).nth(1).click();
  await app.drawn();
  await audit(page);
  await app.press("Escape");
  assert.deepEqual(await listed(app), [all[0], all[2]]);
  await app.example("Forget these");
  await app.press("Escape");
  assert.deepEqual([await listed(app), await stored(page)], [[], 0]);
  await app.example("Undo");
  await app.press("Escape");
  assert.deepEqual(await listed(app), all);
});

scenario("full storage is told, and loses neither old texts nor the new", async (app, page) => {
  const warning = page.getByText("storage is full or off");
  const text = `a -> b\n# ${"long ".repeat(20)}\n`;
  await store(page, [`old -> one\n# ${"longer ".repeat(99)}\n`]);
  await fillStorage(page);
  await app.type(text);
  assert.equal(await app.download(() => app.click("Save as a file")), text);
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  await app.reload();
  await warning.waitFor();
  assert.deepEqual([await app.editor.inputValue(), asked], [text, ["beforeunload"]]);
  assert.deepEqual(await listed(app), ["old.cfg old -> one"]);
  await app.example("Forget these");
  await app.press("Escape");
  await app.type(`${text}b -> c\n`);
  assert.deepEqual([await warning.count(), await stored(page)], [0, 1]);
});

scenario(
  "with storage off, a typed text survives Back",
  async (app, page) => {
    await page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      }),
    );
    await app.visit(site);
    await app.type("mine -> yours\n");
    await app.example("While loop");
    await page.goBack();
    await page.getByText("storage is full or off").waitFor();
    assert.equal(await app.editor.inputValue(), "mine -> yours\n");
  },
  { url: null },
);
