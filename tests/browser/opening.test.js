import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { data, nest, scenario, scratch } from "./suite.js";

const TYPED = "mine -> yours\n";
const names = (page) => page.locator("button.entry > :first-child").allInnerTexts();
const surveyed = (page) => page.locator("dialog progress").waitFor({ state: "detached" });

scenario("a dropped file opens", async (app, page) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["x -> y\n"], "dropped.cfg"));
    return transfer;
  });
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await page.dispatchEvent(".drop", "drop", { dataTransfer });
  await app.settled();
  assert.deepEqual(await app.blocks("structure"), ["x", "y"]);
  assert.equal(await page.locator(".drop").count(), 0);
});

scenario(
  "pasted text opens",
  async (app, page) => {
    await page.evaluate(() => navigator.clipboard.writeText("digraph { p -> q }"));
    await app.press("Control+v");
    await app.pane("structure").locator('[data-block="q"]').waitFor();
    assert.equal(await app.editor.inputValue(), "digraph { p -> q }");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario(
  "text pasted into the editor loses its line numbers, and the paste can be undone",
  async (app, page) => {
    const before = await app.editor.inputValue();
    await page.evaluate(() => navigator.clipboard.writeText("1  p\u00a0-> q\n2  q -> r\n"));
    await app.editor.focus();
    await app.press("Control+a");
    await app.press("Control+v");
    await app.pane("structure").locator('[data-block="r"]').waitFor();
    assert.equal(await app.editor.inputValue(), "p -> q\nq -> r\n");
    await app.press("Control+z");
    assert.equal(await app.editor.inputValue(), before);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario("a file reads alike in each encoding that a byte-order mark names", async (app) => {
  const text = "\ufeffgröße -> 終\r\n";
  const little = () => Buffer.from(text, "utf16le");
  for (const bytes of [Buffer.from(text), little(), little().swap16()]) {
    await app.open({ "other.cfg": "a -> b\n" });
    await app.open({ "saved.cfg": bytes });
    assert.deepEqual(await app.blocks("structure"), ["größe", "終"]);
  }
  await app.press("/");
  await app.page.keyboard.type("GRÖ");
  await app.page.locator("dialog").getByText("größe").waitFor();
});

scenario("the picker lists a log's functions", async (app, page) => {
  await app.open({ "two.log": Buffer.concat([data("swap.log"), data("search.log")]) });
  const first = await app.text(".subject");
  await app.press("f");
  await surveyed(page);
  await page.locator("button.entry").nth(1).click();
  await app.settled();
  assert.notEqual(await app.text(".subject"), first);
  assert.match(await app.text(".subject"), /2 of \d/);
});

scenario("a folder opens as a list that sorts and filters", async (app, page) => {
  const folder = path.join(scratch(), "dump");
  mkdirSync(path.join(folder, "deep"), { recursive: true });
  writeFileSync(path.join(folder, "flat.cfg"), "a -> b\n");
  writeFileSync(path.join(folder, "junk.txt"), "no graph here\n");
  writeFileSync(path.join(folder, "deep/odd.cfg"), nest(5));
  await app.click("Open");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "A folder" }).click();
  await (await chooser).setFiles(folder);
  await page.getByText("2 functions in 3 files, 1 of them not read").waitFor();
  await page.locator(".headings").getByRole("button", { name: "Trampolines" }).click();
  assert.deepEqual(await names(page), [
    "main dump/deep/odd.cfg",
    "main dump/flat.cfg",
    "dump/junk.txt",
  ]);
  await page.getByLabel("Filter by name").fill("FLAT");
  await app.press("Enter");
  await app.settled();
  assert.deepEqual(await app.blocks("structure"), ["a", "b"]);
});

scenario("the reader's notes are shown", async (app) => {
  await app.open({ "gcc.dot": "digraph { a -> b; b -> c; a -> c [style=invis] }" });
  assert.match(await app.text(".notes"), /invisible/i);
});

scenario("a faulty file does not replace typed text", async (app) => {
  await app.type(TYPED);
  await app.open({ "bad.cfg": "a -> b\nnonsense here\n" });
  assert.match(await app.text("[role=alert]"), /bad\.cfg:2:\d/);
  assert.equal(await app.editor.inputValue(), TYPED);
  await app.click("Show its text");
  await app.settled();
  assert.equal(await app.text(".line.faulty"), "nonsense here");
});

scenario("a file past the limit is refused, and nothing is lost", async (app, page) => {
  const huge = path.join(scratch(), "huge.log");
  writeFileSync(huge, "");
  truncateSync(huge, (256 << 20) + 1);
  await app.type(TYPED);
  await page.locator("input[type=file]").setInputFiles(huge);
  assert.match(await app.text("[role=alert]"), /256 MB/);
  assert.equal(await app.editor.inputValue(), TYPED);
  assert.deepEqual(await app.blocks("structure"), ["mine", "yours"]);
});
