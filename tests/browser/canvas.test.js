import assert from "node:assert/strict";
import { data, nest, scenario } from "./suite.js";

const test = (title, body) => scenario(title, body, { reducedMotion: "reduce" });
const graph = (app) => app.pane("cfg");
const block = (app, name) => graph(app).locator(`[data-block="${name}"]`);
const frame = (app) =>
  app.page.evaluate(() => new Promise(requestAnimationFrame)).then(() => app.drawn());
const drawn = (app) => frame(app).then(() => app.blocks("cfg"));
const place = (app, name) =>
  frame(app).then(() => block(app, name).locator(".plate").last().boundingBox());
const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
const distance = (a, b) => Math.hypot(...middle(a).map((at, axis) => at - middle(b)[axis]));
const tool = (app, name) => graph(app).getByRole("button", { name });

/** `count` loops in a row, under an edge that passes them all. */
function corridor(count) {
  const loop = (_, n) => `h${n} -> b${n}, h${n + 1}\nb${n} -> h${n}\n`;
  return `entry -> h0, done\n${Array.from({ length: count }, loop).join("")}h${count} -> done\n`;
}

async function isInSight(app, name) {
  if (!(await drawn(app)).includes(name)) return false;
  const [[x, y], pane] = [middle(await place(app, name)), await graph(app).boundingBox()];
  return x > pane.x && x < pane.x + pane.width && y > pane.y && y < pane.y + pane.height;
}

test("a drag pans, the wheel zooms around the pointer, and Fit undoes both", async (app, page) => {
  const start = await place(app, "entry");
  await page.mouse.move(...middle(start));
  await page.mouse.down();
  await page.mouse.move(middle(start)[0] + 30, middle(start)[1] + 70, { steps: 4 });
  await page.mouse.up();
  const dragged = await place(app, "entry");
  assert.deepEqual([dragged.x - start.x, dragged.y - start.y].map(Math.round), [30, 70]);
  assert.equal(await page.locator(".selected").count(), 0);

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  const zoomed = await place(app, "entry");
  assert(zoomed.width > 1.2 * start.width);
  assert(distance(zoomed, dragged) < 2);

  await tool(app, "Fit").click();
  assert.deepEqual(await place(app, "entry"), start);
});

test("an edge lights under the pointer, and a click travels along it", async (app, page) => {
  await app.open({ "long.cfg": corridor(200) });
  await tool(app, "Unfold everything").click();
  assert(!(await isInSight(app, "done")));
  const entry = await place(app, "entry");
  await page.mouse.move(entry.x + entry.width + 7, middle(entry)[1]);
  await graph(app).locator(".edge.hovered").waitFor({ state: "attached" });
  assert.equal(await graph(app).locator(".canvas").getAttribute("title"), "entry → done");
  await page.mouse.down();
  await page.mouse.up();
  assert(await isInSight(app, "done"));
  assert.match(await app.text(".why h2"), /entry.*done/);
});

test("keys choose an edge, travel along it, pan and zoom", async (app) => {
  await app.open({ "long.cfg": corridor(200) });
  await graph(app).locator(".canvas").focus();
  for (const [key, title] of [
    ["e", /^\W*(Block )?entry\W*$/],
    ["e", /h0/],
    ["e", /done/],
    ["Enter", /^(?!.*entry)/],
  ]) {
    await app.press(key);
    await app.page.locator(".why h2", { hasText: title }).waitFor();
  }
  assert(await isInSight(app, "done"));
  const before = await place(app, "done");
  await app.press("ArrowDown");
  assert((await place(app, "done")).y < before.y);
  await app.press("-");
  assert((await place(app, "done")).width < before.width);
});

test("only what is in sight is drawn, and from afar only in outline", async (app, page) => {
  await app.open({ "long.cfg": corridor(3000) });
  await tool(app, "Unfold everything").click();
  const count = (await drawn(app)).length;
  assert(count > 5 && count < 60, `${count}`);
  await graph(app).hover();
  await tool(app, "Fit").click();
  assert.deepEqual(await drawn(app), []);
  assert.equal(await graph(app).locator(".canvas .sketch .blocks").count(), 1);
  await page.mouse.dblclick(...middle(await graph(app).locator(".canvas").boundingBox()));
  assert((await drawn(app)).some((name) => /^h1[45]\d\d$/.test(name)));
});

test("the minimap appears for a big graph, and a click on it goes there", async (app, page) => {
  const map = graph(app).locator(".minimap");
  assert.equal(await map.count(), 0);
  await app.open({ "long.cfg": corridor(1000) });
  await tool(app, "Unfold everything").click();
  const { x, y, width, height } = await map.boundingBox();
  await page.mouse.click(x + width / 2, y + height * 0.75);
  assert((await drawn(app)).every((name) => /^[hb]7\d\d$/.test(name)));
  assert((await drawn(app)).length > 5);
  assert.equal(await page.locator(".minimap").count(), 1);
  await app.pane("intervals").hover();
  await app.pane("intervals").locator(".minimap").waitFor();
});

test("a search and a step bring their block into sight", async (app, page) => {
  await app.open({ "long.cfg": corridor(1000) });
  await app.press("/");
  await page.getByRole("dialog").getByRole("textbox").fill("b777");
  await app.press("Enter");
  assert(await isInSight(app, "b777"));
  for (const key of ["dominators", "intervals"]) assert((await app.blocks(key)).includes("b777"));
  await app.press("Escape");
  await app.stage("Order");
  assert(await isInSight(app, "entry"));
});

test("loops and arms fold into one block, and unfold", async (app) => {
  await app.open({ "deep.cfg": nest(3) });
  const names = async () => (await drawn(app)).sort();
  const all = await names();
  await block(app, "h1").dblclick();
  assert.deepEqual(await names(), ["done", "entry", "h0", "h1", "l0"]);
  assert.equal(await block(app, "h1").textContent(), "h1 +4 ↻2");
  await tool(app, "Unfold the selection").click();
  assert.deepEqual(await names(), all);

  await app.press("Escape");
  await tool(app, "Fold all loops").click();
  assert.deepEqual(await names(), ["done", "entry", "h0"]);
  await tool(app, "Unfold everything").click();
  assert.deepEqual(await names(), all);

  await app.type("top -> arm, end\narm -> x, y\nx -> end\ny -> end\n");
  await block(app, "arm").click();
  await app.press("z");
  assert.deepEqual(await names(), ["arm", "end", "top"]);
});

test("nothing moves from one step to the next", async (app) => {
  await app.press("Home");
  const [start, [, count]] = [await place(app, "done"), await app.position()];
  for (let step = 1; step < count; step++) {
    await app.press("ArrowRight");
    assert(distance(await place(app, "done"), start) < 0.1);
  }
});

test("blocks show their instructions on request", async (app) => {
  await app.open({ "search.ll": data("search.ll") });
  await tool(app, "Show instructions in blocks").click();
  await app.drawn();
  assert.match(await graph(app).locator(".canvas").textContent(), /icmp/);
});
