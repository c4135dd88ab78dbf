import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { inflateRawSync } from "node:zlib";
import { audit } from "./audit.js";
import { data, nest, scenario } from "./suite.js";

async function enter(app, title) {
  await app.click("Debug");
  await app.page.locator(".menu-item", { hasText: title }).first().click();
  await app.page.locator(".toolbar").waitFor();
}

async function setNumber(app, label, value) {
  const field = app.page.getByLabel(label, { exact: true });
  await field.fill(String(value));
  await field.blur();
}

const block = (app, name) => app.pane("structure").locator(`[data-block="${name}"]`);
const path = (app) => app.page.locator(".timeline .block").allTextContents();
const token = (app) => app.pane("structure").locator(".row.focus").innerText();
/** The masks with which a block runs. */
const masks = (app, name) =>
  app.page
    .locator(".timeline .moment", { has: app.page.getByText(name, { exact: true }) })
    .locator(".mask")
    .evaluateAll((all) => all.map((mask) => mask.getAttribute("aria-label")));
const patched = () => data("search.log").toString().replace("order: 1 2 3", "order: 1 3 2");

scenario("Run follows a far jump from launcher to target, and back", async (app, page) => {
  await app.type("a -> b, c\nb -> b, c\n");
  await enter(app, "Run");
  assert.match(await app.narration(), /Which way/);
  await page.getByRole("button", { name: "true → b" }).click();
  await app.press("ArrowRight", "2");
  assert.match(await app.text(".selectors"), /Not set/);
  await app.press("ArrowRight");
  assert.match(await app.text(".selectors"), /jump = 0\s+for break 0, on the way to c/);
  await app.press("ArrowRight", "ArrowRight", "ArrowRight");
  assert.match(await app.narration(), /passes the jump on/);
  assert.match(await token(app), /jump != 2.*● jump = 0/s);
  await app.press("End");
  assert.deepEqual(await path(app), ["a", "b", "c"]);
  await app.press("Home", "2", "End");
  assert.deepEqual(await path(app), ["a", "c"]);
  assert.match(await app.text(".selectors"), /Not set/);
});

scenario("Run finds paths, rolls seeds, and is kept by a link", async (app, page) => {
  await app.open({ "search.dxil": data("search.dxil") });
  await enter(app, "Run");
  await page.getByRole("button", { name: "of loop 3" }).click();
  assert.match(await app.narration(), /trampoline of loop 3.*passes the jump on/);
  await app.pane("cfg").locator('[data-block="32"]').click();
  assert.match(await token(app), /^32/);
  const paths = new Set();
  for (const seed of [1, 2, 3, 4, 5]) {
    await setNumber(app, "Seed", seed);
    assert.equal((await path(app)).at(-1), "37");
    paths.add((await path(app)).join());
  }
  assert(paths.size > 1);

  await app.type("a -> b, c\nb -> b, c\nunused -> c\n");
  await block(app, "b").click();
  await app.press("1", "End");
  const before = await path(app);
  await app.strategy("lean");
  await app.settled();
  assert.deepEqual(await path(app), before);
  await app.pane("cfg").locator('[data-block="unused"]').click();
  assert.match(await app.narration(), /No path/);
  await page.waitForURL(/lean.*mode=run|mode=run.*lean/);
  await page.reload();
  await page.locator(".timeline").waitFor();
  assert.deepEqual(await path(app), before);
  await app.pane("structure").getByText("break", { exact: true }).first().click();
  assert.match(await app.narration(), /b → c holds.*breaks out of loop/);
});

scenario("Waves runs work before a break once, and a waterfall's each round", async (app) => {
  const loop = "entry -> head\nhead -> work, latch\nlatch -> head\n";
  await app.type(`${loop}work -> exit\n`);
  await enter(app, "Waves");
  assert.deepEqual(await masks(app, "work"), ["●●●●●●●●"]);
  await block(app, "work").click();
  assert.match(await app.text(".ambiguity"), /work lies outside loop 0.*would be \d runs/s);
  await app.type(`${loop}work -> exit, latch\n`);
  assert((await masks(app, "work")).length > 1);
  assert.match(await block(app, "work").innerText(), /○/);
  await setNumber(app, "Lanes", 99);
  assert.deepEqual(await masks(app, "exit"), ["0xffffffff"]);
});

scenario("a lane can be turned, and lanes sent to a block that none runs", async (app, page) => {
  await app.type("a -> yes, no\nyes -> end\nno -> end\n");
  await enter(app, "Waves");
  await setNumber(app, "Lanes", 1);
  const lane = page.locator("button.lane");
  const [taken, other] = (await masks(app, "yes")).length ? ["yes", "no"] : ["no", "yes"];
  await lane.click();
  assert.equal(await lane.getAttribute("aria-label"), `Lane 0 goes to ${other}`);
  await block(app, taken).click();
  await app.click("Send lanes there");
  assert.match(await app.narration(), new RegExp(`Lane 0 alone runs ${taken}`));
});

scenario("an ambiguous wave operation is pointed out unasked", async (app, page) => {
  for (const [name, operation, reason] of [
    ["waterfall.cs.hlsl", /block if10.*WaveActiveSum/s, /moves out/],
    ["waterfall.dxil", /block 10.*waveActiveOp/s, /dx\.break/],
  ]) {
    await app.bring({ [name]: data(name) });
    assert.match(await app.text("[data-finding=wave]"), operation);
    await app.click("Show the lanes");
    assert.match(await app.text(".ambiguity"), reason);
    await app.press("Escape");
  }
  assert.equal(await page.locator("[data-finding=wave]").count(), 1, "Inspect is back");
});

scenario("a patched log is noticed, and leads to the step where it differs", async (app, page) => {
  await app.strategy("lean");
  await app.bring({ "search.log": patched() });
  assert.match(await app.text("[data-finding=log]"), /differs.*block order/s);
  await app.click("Compare");
  await page.locator(".sides").waitFor();
  assert.deepEqual(await page.locator(".sides mark").allTextContents(), ["3 2", "2 3"]);
  assert.match(await app.narration(), /l2 takes position 1/);
  await page.getByRole("button", { name: "Launchers: agrees" }).waitFor();
  await app.type(data("search.log").toString());
  await page.getByText("The log agrees in every stage.").waitFor();
});

scenario(
  "Compare says how far a log goes, and whether its refusal was right",
  async (app, page) => {
    await enter(app, "Compare");
    assert.match(await app.text(".comparison"), /Open a log/);
    const log = data("search.log").toString();
    await app.open({ "cut.log": log.slice(0, log.indexOf("Synthetic loop")) });
    await page.getByText("agrees as far as the block order, where it stops").waitFor();
    await app.open({ "terrain-Od.log": data("terrain-Od.log") });
    await page.getByText(/as far as the loops.*wrongly refuses.*line 286/).waitFor();
    await app.open({ "both.log": log + patched() });
    await app.click("Next that differs");
    await page.getByText("first differs in the block order").waitFor();
  },
);

scenario("Shrink gives a small graph with no names, to save or open", async (app, page) => {
  await app.open({ "deep.cfg": nest(500) });
  await enter(app, "Shrink");
  assert(await page.getByLabel("has an unreachable block").isDisabled());
  await app.click("Shrink");
  await page.getByText("No single block or edge can go").waitFor();
  const graph = await app.text(".result pre");
  assert.match(graph, /^(\d -> [\d, ]*(return)?\n?){2,5}$/);
  const [download] = await Promise.all([page.waitForEvent("download"), app.click("Save")]);
  assert.equal((await readFile(await download.path(), "utf8")).trim(), graph.trim());
  await app.click("Open it");
  await app.settled();
  assert.match(await app.text(".size"), /^\d blocks.*1 trampoline/);
});

scenario("Export and Share give Shrink's result, and none of the input", async (app, page) => {
  await app.open({ "secret.cfg": nest(4).replace(/\b(?!return)[a-z]/g, "secret_$&") });
  await enter(app, "Shrink");
  await app.click("Shrink");
  const graph = `${(await app.text(".result pre")).trim()}\n`;
  const forms = [
    /graph as SVG/i,
    /^Structure as TikZ/,
    /^Handout/,
    /as DOT/,
    /^Program/,
    /^SPIR-V/,
  ];
  for (const name of forms) {
    await app.click("Export");
    const file = await app.download(() => page.getByRole("button", { name }).click());
    assert(file.length > 20 && !file.includes("secret"), `${name}`);
  }
  for (const label of ["Link to this step", "Frame for course notes"]) {
    const [, packed] = /name=shrunk\.cfg&.*text=([\w-]+)/.exec(await app.shared(label));
    assert.equal(`${inflateRawSync(Buffer.from(packed, "base64url"))}`, graph);
  }
  await app.click("Share");
  assert.equal(await app.download(() => app.click("Save the text as a file")), graph);
});

scenario("the address holds Shrink's result, and Back leads to the input", async (app, page) => {
  const input = nest(4);
  const shrink = async () => {
    await app.click("Shrink");
    await page.waitForURL(/name=shrunk/);
  };
  await app.type(input);
  await enter(app, "Shrink");
  await shrink();
  const text = new URLSearchParams(page.url().split("#")[1]).get("text");
  const graph = `${inflateRawSync(Buffer.from(text, "base64url"))}`;
  assert.equal(graph.trim(), (await app.text(".result pre")).trim());
  await app.reload();
  assert.equal(await app.editor.inputValue(), graph);
  await page.goBack();
  await page.locator('[data-mode="shrink"]').waitFor();
  assert.equal(await app.editor.inputValue(), input);
  await shrink();
  await app.click("Leave this mode (Esc)");
  await app.reload();
  assert.equal(await app.editor.inputValue(), input);
});

scenario(
  "a long shrink shows its progress, and keeps its best when cancelled",
  async (app, page) => {
    await app.open({ "deep.cfg": nest(3000) });
    await enter(app, "Shrink");
    await setNumber(app, "than", 3000);
    await app.click("Shrink");
    await page.locator(".panel progress:not([value='0'])").waitFor();
    const done = async () => Number(await page.locator(".panel progress").getAttribute("value"));
    let started = 0;
    page.on("worker", () => started++);
    const before = await done();
    await app.click("Enlarge: Structure");
    await app.click("Show the other panes again");
    assert((await done()) >= before && started === 0);
    await app.click("Cancel");
    assert.match(await app.text(".result"), /down from 6,003 blocks.*stopped/);
  },
);

scenario("a lane cannot take an edge that no data would give it", async (app, page) => {
  await app.open({ "waterfall.dxil": data("waterfall.dxil") });
  await enter(app, "Waves");
  await block(app, "10").click();
  const bound = page.locator('.lane.on[aria-disabled="true"][title*="dx.break"]');
  assert.equal(await bound.count(), await page.locator(".lane.on").count());
  for (let seed = 0; seed < 5; seed++) {
    await app.press("r");
    // Each round loses its first lane at least.
    const rounds = await masks(app, "7");
    const firsts = rounds.map((mask) => mask.indexOf("●"));
    assert(firsts.length > 0 && firsts.every((lane, n) => n === 0 || lane > firsts[n - 1]));
  }
});

scenario("exports hold the masks of Waves and the token of Run", async (app, page) => {
  const svg = async () => {
    await app.click("Export");
    return app.download(() => page.getByRole("button", { name: "Structure as SVG" }).click());
  };
  await enter(app, "Waves");
  assert.match(await svg(), />●{8}</);
  await enter(app, "Run");
  assert.match(await svg(), /class="badge focus">.*>●</);
});

const DIFFERING = data("waterfall.log").toString().replace("breakc 1", "breakc 0");

scenario("a link brings back Compare's step and selection", async (app, page) => {
  await app.open({ "waterfall.log": DIFFERING });
  await enter(app, "Compare");
  await page.locator(".comparison .sides").waitFor();
  await app.press("ArrowRight", "ArrowRight", "b");
  const seen = async () => [await app.position(), await app.text(".why h2")];
  const [before, link] = [await seen(), await app.shared()];
  await page.goto("about:blank");
  await page.goto(link);
  await page.locator(".comparison .sides").waitFor();
  assert.deepEqual(await seen(), before);
});

scenario(
  "on a phone, Compare leaves room for the views and Shrink starts with its controls",
  async (app, page) => {
    await app.open({ "waterfall.log": DIFFERING });
    await enter(app, "Compare");
    await page.locator(".comparison .sides").waitFor();
    assert((await page.locator(".band").boundingBox()).height < 740 * 0.4);
    await enter(app, "Shrink");
    assert((await page.locator(".properties").boundingBox()).y < 740 / 2);
  },
  { viewport: { width: 390, height: 740 } },
);

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `axe finds nothing in the modes, in the ${colorScheme} theme`,
    async (app, page) => {
      const log = data("waterfall.log").toString().replace("breakc 1", "breakc 0");
      await app.bring({ "waterfall.log": log });
      await page.getByRole("button", { name: "Compare", exact: true }).waitFor();
      for (const title of ["", "Run", "Waves", "Compare", "Shrink"]) {
        if (title) await enter(app, title);
        await audit(page, title);
      }
    },
    { colorScheme },
  );
}
