// Two files that are opened together are checked against each other.

import assert from "node:assert/strict";
import { scenario } from "./suite.js";

const around = (body) =>
  `declare void @use(i32)\ndefine void @f(i1 %c) {\n${body.replaceAll("|", "\n")}\n}\n`;
const BEFORE = around(`e: br i1 %c, label %a, label %b | a: call void @use(i32 1) | br label %j
  b: call void @use(i32 2) | br label %j | j: ret void`);
const AFTER = around(`e: br i1 %c, label %left, label %flow
  left: call void @use(i32 1) | br label %flow
  flow: %f = phi i1 [ false, %left ], [ true, %e ] | br i1 %f, label %right, label %j
  right: call void @use(i32 2) | br label %j | j: ret void`);

const block = (page, side, name) => page.locator(`[data-side="${side}"] [data-block="${name}"]`);
const verdict = (page, name) => page.locator(`[data-verdict="${name}"]`).waitFor();
const focused = (page, side) =>
  page.locator(`[data-side="${side}"] .focus[data-block]`).getAttribute("data-block");

scenario("a pair that is alike shows partners, marks and overheads", async (app, page) => {
  await app.bring({ "a.ll": AFTER, "b.ll": BEFORE });
  await verdict(page, "alike");
  assert.deepEqual(await page.locator(".file-of-pair").allInnerTexts(), ["b.ll", "a.ll"]);
  const glyphs = (mark) => page.locator(`[data-side="after"] .${mark} .mark`).allTextContents();
  assert.deepEqual([await glyphs("launcher"), await glyphs("trampoline")], [["▲", "▲"], ["◆"]]);
  assert.equal(await block(page, "after", "flow").getAttribute("data-mark"), "trampoline");
  assert.equal(await block(page, "after", "left").getAttribute("data-mark"), "launcher");
  assert.match(await app.text(".overheads"), /AFTER\s+1\s+2\s+1\s+0\s+vkd3d\s+0/);
  await block(page, "before", "b").click({ force: true });
  await app.drawn();
  assert.equal(await app.narration(), "In AFTER, the partner of b is right.");
  assert.equal(await focused(page, "after"), "right");
  await app.press("Escape");
  await app.pane("structure").waitFor();
});

scenario("a difference is walked on both graphs, and a link keeps it", async (app, page) => {
  await app.bring({ "before.ll": BEFORE, "after.ll": AFTER.replace("[ true", "[ false") });
  await verdict(page, "different");
  assert.match(await app.narration(), /along this path.*@use\(i32 2\).*ret void.*before\.ll:\d/);
  assert.deepEqual([await focused(page, "before"), await focused(page, "after")], ["b", "j"]);
  await app.press("ArrowLeft");
  assert.equal(await app.narration(), "AFTER enters flow, as %c = false.");
  const link = await app.shared();
  await page.goto("about:blank");
  await page.goto(link);
  await verdict(page, "different");
  assert.match(await app.text(".timeline"), /%f = false/);
});

scenario("a graph is checked against its program, and two graphs are not", async (app, page) => {
  await app.bring({ "p.txt": "function main {\n  a\n}\n", "g.cfg": "a -> b\n" });
  await verdict(page, "different");
  assert.match(await app.narration(), /the graph runs b, but the program returns/);
  await app.bring({ "one.cfg": "a -> b\n", "two.cfg": "c -> d\n" });
  await page.getByRole("dialog").waitFor();
  await app.pane("structure").waitFor({ state: "attached" });
});

scenario("invalid output is refused with its place", async (app, page) => {
  await app.bring({ "before.ll": BEFORE, "after.ll": AFTER.replace(", [ true, %e ]", "") });
  await page.getByText("is refused").waitFor();
  assert.match(await app.narration(), /after\.ll:\d+ is refused: this phi lacks a value/);
});
