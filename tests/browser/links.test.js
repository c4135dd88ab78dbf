import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { deflateRawSync } from "node:zlib";
import { App } from "./harness.js";
import { data, nest, scenario, site } from "./suite.js";

const TYPED = "mine -> yours\n";

async function stranger(page) {
  return new App(await page.context().browser().newPage());
}

scenario("a link brings back the text, step, selection and views", async (app, page) => {
  await app.open({ "deep.cfg": nest(3) });
  await app.press("ArrowLeft", "ArrowLeft", "t", "3");
  const seen = async (a) => [await a.editor.inputValue(), await a.position(), await a.text(".why")];
  const link = await app.shared();
  const other = await stranger(page);
  await other.visit(link);
  assert.deepEqual(await seen(other), await seen(app));
  assert.equal(await other.pane("dominators").count(), 0);
  await page.waitForURL(link);
});

// One link of each version, as it was handed out. These never change.
const LINKS = [
  "#v=1&name=guard.cfg&step=trampolines.0&select=block.1&views=source-cfg-structure&text=S1TQtVNI0lFI5kqCs5JBrKLUktKiPC4A",
];
for (const fragment of LINKS) {
  scenario(
    `a link of ${fragment.slice(1, 4)} opens`,
    async (app) => {
      assert.equal(await app.editor.inputValue(), "a -> b, c\nb -> b, c\nc -> return\n");
      assert.equal(await app.text(".stages [aria-current]"), "Trampolines");
      assert.match(await app.text(".line.selected"), /^b ->/);
      assert.equal(await app.pane("intervals").count(), 0);
    },
    { url: site + fragment },
  );
}

const packed = (text) => deflateRawSync(text).toString("base64url");
for (const [fault, fragment, message] of [
  ["of a later version", "#v=99", /another version/],
  ["cut short", `#v=1&text=${packed(nest(9)).slice(0, 40)}`, /cut short/],
  ["that unpacks to too much", `#v=1&text=${packed(Buffer.alloc(20 << 20))}`, /too large/],
]) {
  scenario(
    `a link ${fault} is refused`,
    async (app) => {
      assert.match(await app.text("[role=alert]"), message);
    },
    { url: site + fragment },
  );
}

scenario(
  "what a link names but the graph lacks is left out",
  async (app, page) => {
    assert.deepEqual(await app.blocks("structure"), ["mine", "yours"]);
    assert.equal(await page.locator(".why").count(), 0);
  },
  { url: `${site}#v=1&function=9&step=lower.99&select=block.99&views=x&text=${packed(TYPED)}` },
);

scenario("a reload straight after typing keeps the text", async (app, page) => {
  await app.editor.fill("half -> typed\nand bro");
  await page.reload();
  await page.locator(".fault").first().waitFor();
  assert.equal(await app.editor.inputValue(), "half -> typed\nand bro");
});

scenario("Back and Forward return to typed text", async (app, page) => {
  await app.type(TYPED);
  await app.example("While loop");
  await app.type("other -> one\n");
  await page.goBack();
  await page.locator(".line", { hasText: "mine -> yours" }).waitFor();
  await page.goForward();
  await page.locator(".line", { hasText: "other -> one" }).waitFor();
});

scenario("text outlives its tab, and is listed among the edits", async (app, page) => {
  await app.editor.fill(TYPED);
  const next = new App(await page.context().newPage());
  await page.close();
  await next.visit(site);
  assert.equal(await next.editor.inputValue(), TYPED);
  await next.example("While loop");
  await next.example("search.cfg");
  assert.equal(await next.editor.inputValue(), TYPED);
});

const BIG = `${TYPED}${randomBytes(80_000).toString("hex").replace(/.{80}/g, "# $&\n")}`;

scenario("Back reopens a file too big for a link, or else leaves its entry", async (app, page) => {
  const shows = (name) => page.locator(".subject", { hasText: name }).waitFor();
  await app.open({ "big.cfg": BIG });
  await app.example("While loop");
  await page.goBack();
  await shows("big.cfg");
  await page.goForward();
  await shows("while.cfg");
  await app.reload();
  await page.goBack();
  assert.match(await app.text("[role=alert]"), /big\.cfg\s+was too big/);
  await app.press("Home");
  await page.waitForURL(/name=while.*step=read/);
  await page.goBack();
  assert.match(page.url(), /name=big\.cfg/);
});

scenario("a reload says that a file too big for a link is not what it shows", async (app) => {
  await app.open({ "big.cfg": BIG });
  await app.reload();
  assert.match(await app.text("[role=alert]"), /^big\.cfg\s+was too big.*not what is shown/);
});

scenario("a link brings back folds, and the graph's instructions", async (app, page) => {
  await app.open({ "search.ll": data("search.ll") });
  await app
    .pane("cfg")
    .getByRole("button", { name: /instructions/ })
    .click();
  await app.pane("cfg").getByRole("button", { name: /^Fold/ }).click();
  await app.pane("structure").locator(".row:has(.fold)").nth(2).hover();
  await app.pane("structure").getByRole("button", { name: "Fold" }).click();
  const other = await stranger(page);
  await other.visit(await app.shared());
  for (const { page } of [app, other]) await page.locator(".folded").first().waitFor();
  for (const key of ["cfg", "structure"]) {
    assert.deepEqual(await other.blocks(key), await app.blocks(key));
  }
  assert.equal(await other.page.locator('.fold[aria-expanded="false"]').count(), 1);
  assert((await other.pane("cfg").locator(".instruction").count()) > 0);
});

scenario(
  "a switch that is 0 is off, and folds that the graph lacks are left out",
  async (app, page) => {
    assert.equal(await page.locator(".embedded").count(), 0);
    assert.deepEqual(await app.blocks("cfg"), ["mine", "yours"]);
  },
  { url: `${site}#v=1&embed=0&folds=0-9.5-1.x&folded=4294967295.7&text=${packed(TYPED)}` },
);

scenario("a frame fits columns of 600 to 800 pixels", async (app, page) => {
  await app.visit(`${await app.shared()}&embed=1`);
  await page.locator(".embedded").waitFor();
  for (const width of [600, 640, 720, 800]) {
    await page.setViewportSize({ width, height: 560 });
    const size = await page.locator("html").evaluate((it) => [it.scrollWidth, it.scrollHeight]);
    assert.deepEqual(size, [width, 560]);
  }
});

scenario("an input too big for a link is offered as a file", async (app) => {
  await app.open({ "big.cfg": BIG });
  await app.click("Share");
  assert.match(await app.text("dialog"), /too big for a link/);
  assert.equal(await app.download(() => app.click("Save the text as a file")), BIG);
});

scenario("the embedded page fits its frame, and steps", async (app, page) => {
  await app.press("1", "3", "4");
  const frame = await app.shared("Frame for course notes");
  const notes = `${site}notes.html`;
  await page.route(notes, (route) => route.fulfill({ contentType: "text/html", body: frame }));
  await page.goto(notes);
  const figure = page.frameLocator("iframe");
  await figure.getByRole("button", { name: "Last step" }).click();
  await figure.locator('[data-mark="launcher"]').first().waitFor();
  assert.equal(await figure.getByRole("button", { name: "Examples" }).count(), 0);
  assert(await figure.locator("html").evaluate((html) => html.scrollHeight <= html.clientHeight));
  assert.doesNotMatch(await figure.getByRole("link").getAttribute("href"), /embed/);
});

scenario("a link brings back the function and the strategy", async (app, page) => {
  await app.open({ "terrain.dxil": data("terrain.dxil") });
  await app.press("f");
  await page.locator("button.entry").nth(1).click();
  await app.settled();
  await app.strategy("lean");
  await app.settled();
  const other = await stranger(page);
  await other.visit(await app.shared());
  assert.match(await other.text(".subject"), /2 of 2/);
  assert.equal(await other.page.locator(".strategy > button").textContent(), "Strategy: lean");
  assert.deepEqual(await other.position(), await app.position());
});

scenario(
  "a page that fails hands the text back",
  async (app, page) => {
    await app.type(TYPED);
    await page.evaluate(() =>
      Object.defineProperty(window, "history", {
        get() {
          throw new Error("broken on purpose");
        },
      }),
    );
    await app.press("Home");
    assert.equal(await page.getByLabel("Your text").inputValue(), TYPED);
    await page.getByRole("link", { name: "Start again" }).click();
    await app.ready();
    assert.equal(await app.editor.inputValue(), TYPED);
  },
  { mayThrow: true },
);
