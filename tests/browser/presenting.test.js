import assert from "node:assert/strict";
import { hidden, learn, panes } from "./learning.js";
import { nest, scenario } from "./suite.js";

async function onwards(app) {
  await app.press("PageDown");
  await app.settled();
}

for (const viewport of [
  { width: 1280, height: 720 },
  { width: 1024, height: 768 },
]) {
  const options = { viewport, reducedMotion: "reduce" };
  const size = `${viewport.width}x${viewport.height}`;

  scenario(
    `at ${size}, a clicker shows all of two lessons, their source too`,
    async (app) => {
      await learn(app, "7. Trampolines");
      await app.press("p");
      const seen = [];
      while (!seen.includes("All together")) {
        const title = await app.text(".turning h2");
        assert.deepEqual(await hidden(app), [], title);
        if (title === "Your turn") assert((await panes(app)).includes("source"));
        seen.push(title);
        await onwards(app);
        assert(seen.length < 30);
      }
    },
    options,
  );

  scenario(
    `at ${size}, the last steps and a hard round are in sight`,
    async (app, page) => {
      await app.press("p", "PageUp");
      for (let step = 0; step < 4; step++) {
        await onwards(app);
        assert.deepEqual(await hidden(app), [], await app.narration());
      }
      await app.press("p");
      await learn(app, "Hard");
      await page.getByLabel("Seed").fill("7");
      await page.getByLabel("Seed").blur();
      await page.waitForURL(/hard-7/);
      await app.settled();
      await app.press("p");
      while (await page.locator(".quiz").count()) {
        assert.deepEqual(await hidden(app), [], await app.narration());
        await onwards(app);
      }
      assert.match(await app.narration(), /0 of 9 questions/);
    },
    options,
  );
}

scenario("a long program is folded around what the step names", async (app, page) => {
  const arm = Array.from({ length: 300 }, (_, at) => `a${at} -> a${at + 1}`).join("\n");
  await app.open({ "long.cfg": `start -> entry, a0\n${arm}\na300 -> entry\n${nest(2)}` });
  await app.stage("Trampolines");
  await app.press("p");
  await page.locator('.spread .fold[aria-expanded="false"]').first().waitFor();
  assert(await page.locator('.spread [data-mark="trampoline"]').isVisible());
  assert.deepEqual(await hidden(app, ".program .row"), []);
});

scenario("leaving full screen ends presenting, even on a blank screen", async (app, page) => {
  await app.press("p");
  await page.waitForFunction(() => document.fullscreenElement);
  await app.press("b");
  await page.evaluate(() => document.exitFullscreen());
  await page.locator(".presenting").waitFor({ state: "detached" });
  assert.equal((await panes(app)).length, 5);
});
