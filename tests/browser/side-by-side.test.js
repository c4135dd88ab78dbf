import assert from "node:assert/strict";
import { deflateRawSync } from "node:zlib";
import { scenario, site } from "./suite.js";

const GUARDED = "a -> b, c\nb -> b, c\nc -> return\n";
const SEARCH = "rows -> cells, done\ncells -> test, next\ntest -> done, cells\nnext -> rows\n";

/** A strategy's row of the table: its copies, both sets of counts, and what it does to lanes. */
async function costs(page, strategy) {
  await page.locator('.costs table[aria-busy="false"]').waitFor();
  const row = page.locator(".costs tbody tr", { hasText: strategy });
  const [copies, ...cells] = await row.locator("td:not(.side)").allInnerTexts();
  const numbers = (from, to) => cells.slice(from, to).map(Number);
  return { copies, labelled: numbers(0, 6), lowered: numbers(6, 11), lanes: cells[11] };
}

async function sides(app) {
  await app.settled();
  await app.page.locator(".panel .row").first().waitFor();
  return [await app.text(".panel h2"), await app.text('[data-pane="structure"] h2')].map((title) =>
    title.toLowerCase(),
  );
}

scenario("the table counts both forms, and says where lanes meet", async (app, page) => {
  await app.type(GUARDED);
  await app.strategy("Side by side");
  assert.deepEqual(await costs(page, "vkd3d"), {
    copies: "0",
    labelled: [1, 0, 0, 0, 0, 4],
    lowered: [1, 1, 2, 4, 4],
    lanes: "Yes",
  });
  assert.deepEqual((await costs(page, "lean")).lowered, [0, 0, 0, 0, 3]);
  assert.match((await costs(page, "bohm-jacopini")).lanes, /Only by chance, at 2 blocks/);
  await page.getByRole("button", { name: "lean needs none" }).click();
  assert.match(await app.narration(), /Under lean, that edge needs none: it takes one plain jump/);
  await app.type(SEARCH);
  await page.getByText("No: 2 blocks kept in a loop").waitFor();
});

scenario("the selection is linked, and edits keep up", async (app, page) => {
  const selected = (pane) => pane.locator(".row.selected").getAttribute("data-block");
  const [left, right] = [page.locator(".panel"), app.pane("structure")];
  await app.strategy("Side by side");
  await app.type(SEARCH);
  await page.getByRole("button", { name: "lean needs one too" }).click();
  assert.match(await app.narration(), /Under lean, that edge needs a trampoline too/);
  assert.equal(await right.locator('.row.focus[data-mark="trampoline"]').count(), 1);
  await app.click("Show bahmann on the right");
  await page.getByRole("button", { name: "bahmann tests a selector" }).click();
  assert.match(await app.narration(), /no trampoline, but it stores its way in/);
  await left.locator('[data-block="next"]').click();
  assert.equal(await selected(right), "next");
  await right.locator('[data-block="test"]').click();
  assert.equal(await selected(left), "test");
});

scenario(
  "any two can be chosen and linked, and leaving restores the strategy",
  async (app, page) => {
    await app.strategy("relooper");
    await app.strategy("Side by side");
    assert.deepEqual(await sides(app), ["vkd3d", "relooper"]);
    await app.click("Show ramsey on the left");
    await app.strategy("bahmann");
    assert.deepEqual(await sides(app), ["ramsey", "bahmann"]);
    await app.click("Show ramsey on the right");
    assert.deepEqual(await sides(app), ["bahmann", "ramsey"]);
    await page.waitForFunction(() => location.hash.includes("versus.bahmann"));
    await page.reload();
    assert.deepEqual(await sides(app), ["bahmann", "ramsey"]);
    await app.click("Leave this mode (Esc)");
    await app.settled();
    assert.match(await app.text(".strategy > button"), /relooper/);
    assert.equal(await page.locator(".stages").getByText("Reloop").count(), 1);
  },
);

scenario("no key or button rewinds a side, and both list instructions alike", async (app, page) => {
  await app.example("Ray marcher");
  await app.strategy("Side by side");
  await sides(app);
  const [left, right] = [page.locator(".panel"), app.pane("structure")];
  await right.locator("[data-block]").first().click();
  const before = await right.locator(".program").innerText();
  await app.press("[", "[", ",", "Home", "PageUp", " ");
  assert.equal(await right.locator(".program").innerText(), before);
  assert(await page.getByRole("button", { name: "Previous step about this" }).isDisabled());
  const listed = async () =>
    (await Promise.all([left, right].map((it) => it.locator(".instruction").count()))).map(Boolean);
  assert.deepEqual(await listed(), [true, true]);
  await right.getByRole("button", { name: "Show instructions" }).click();
  await app.drawn();
  assert.deepEqual(await listed(), [false, false]);
});

scenario(
  "a link that names no strategy for the left has vkd3d there",
  async (app, page) => {
    const text = deflateRawSync(GUARDED).toString("base64url");
    await page.goto(`${site}#v=1&strategy=lean&step=lower.0&lowered=1&mode=versus&text=${text}`);
    assert.deepEqual(await sides(app), ["vkd3d", "lean"]);
  },
  { url: null },
);
