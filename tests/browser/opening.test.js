import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "./harness.js";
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

scenario(
  "a stray paste leaves the opened files",
  async (app, page) => {
    await app.open({ "kept.cfg": "a -> b\n" });
    await page.evaluate(() => navigator.clipboard.writeText("word"));
    await app.press("Control+v");
    assert.match(await app.text("[role=alert]"), /^pasted/);
    assert.equal(await app.editor.inputValue(), "a -> b\n");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

/** A folder with two graphs, one of them a hidden file, and a third in a hidden folder. */
function folderOfGraphs() {
  const folder = path.join(scratch(), "dump");
  for (const name of ["deep/.main.cfg", "flat.cfg", ".git/old.cfg"]) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), "a -> b\n");
  }
  return folder;
}

/** Drops a folder as the system would, so that the browser itself reads it. */
async function drop(page, folder) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  const send = (type) => browser.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  for (const type of ["dragEnter", "dragOver"]) await send(type);
  await page.locator(".drop").waitFor();
  for (const type of ["dragOver", "dragOver", "drop"]) await send(type);
}

scenario("a dropped folder opens without its hidden folders", async (app, page) => {
  await drop(page, scratch());
  assert.match(await app.text("[role=alert]"), /has no file/);
  await drop(page, folderOfGraphs());
  await page.getByText("2 functions in 2 files").waitFor();
  assert.deepEqual(await names(page), ["main dump/deep/.main.cfg", "main dump/flat.cfg"]);
});

scenario(
  "the one-file page names the way to a folder that it may not read from a drop",
  async (app, page) => {
    const folder = folderOfGraphs();
    await drop(page, folder);
    assert.match(await app.text("[role=alert]"), /read dump.*A folder…/);
    await app.click("Open");
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "A folder" }).click();
    await (await chooser).setFiles(folder);
    await page.getByText("2 functions in 2 files").waitFor();
  },
  { url: pathToFileURL(path.join(dist, "structurizer.html")).href },
);
