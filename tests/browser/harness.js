// Serves the built site and drives it in Chromium, as a user would.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const root = path.resolve(import.meta.dirname, "../..");
export const dist = path.join(root, "dist");
/** The site lies under a sub-path, as on most static hosts. */
const MOUNT = "/courses/compilers/";

/** @param {string[]} names */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((f) => path.join(f, name))).find(existsSync);
  assert(found, `${names[0]} is not on PATH`);
  return found;
}

/** @typedef {(response: import("node:http").ServerResponse, file: Buffer) => unknown} Sender */

/**
 * A plain static host, which knows no media type but HTML's.
 * @param {Record<string, Sender>} senders What sends a file, where it is not to go out as it is.
 */
export async function serve(senders = {}) {
  const server = createServer(async (request, response) => {
    const name = request.url?.replace(MOUNT, "") || "index.html";
    if (!["index.html", "structurizer.wasm"].includes(name)) return response.writeHead(404).end();
    const file = await readFile(path.join(dist, name));
    const type = name.endsWith(".html") ? "text/html" : "application/octet-stream";
    response.setHeader("content-type", type);
    return senders[name] ? senders[name](response, file) : response.end(file);
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", () => done(null)));
  server.unref();
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}${MOUNT}`;
}

const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"];

/** The browser as users have it, for measuring. */
export const launch = () => chromium.launch({ executablePath: onPath(...CHROMIUM) });

/** The same engine without the browser's own windows or an emulated GPU, which cost most of a test. */
export const launchBare = () =>
  chromium.launch({
    executablePath: onPath("chromium-headless-shell", ...CHROMIUM),
    args: ["--disable-gpu"],
  });

/** The page, in the words that a user would use. */
export class App {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Source" });
  }

  /** @param {string} url */
  async visit(url) {
    await this.page.goto(url);
    await this.ready();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** What the Share dialog offers under a label. */
  async shared(label = "Link to this step") {
    await this.click("Share");
    const value = await this.page.getByLabel(label).inputValue();
    await this.press("Escape");
    return value;
  }

  /** The text of the file that `act` makes the page save. @param {() => Promise<unknown>} act */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return readFile(await download.path(), "utf8");
  }

  /** Waits for the first picture. */
  async ready() {
    await this.page
      .locator(".stages button, .inspecting .status .found")
      .first()
      .waitFor({ state: "attached" });
    await this.settled();
  }

  /** On a busy machine, Yew spreads one update over several tasks. A worker lays out folds. */
  drawn() {
    return this.page.evaluate(async () => {
      for (let task = 0; task < 5; task++) {
        await new Promise((done) => setTimeout(done));
        if (document.querySelector(".laying-out")) task = 0;
      }
    });
  }

  /** Waits until the worker has nothing more to say. */
  async settled() {
    await this.drawn();
    await this.page.locator('main[aria-busy="false"]').waitFor({ state: "attached" });
    await this.drawn();
  }

  /** Opens files in the stepped views. @param {Record<string, string | Buffer>} files */
  async open(files) {
    await this.bring(files);
    const steps = this.page.locator(".inspecting .top").getByText("Steps", { exact: true });
    if (await steps.count()) await steps.dispatchEvent("click");
    await this.drawn();
  }

  /** Opens files, in the arrangement that the page picks. @param {Record<string, string | Buffer>} files */
  async bring(files) {
    const list = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    }));
    await this.page.locator("input[type=file]").setInputFiles(list);
    await this.settled();
  }

  /** @param {string} text */
  async type(text) {
    await this.editor.fill(text);
    await this.editor.blur();
    await this.settled();
  }

  /** @param {string} title */
  async example(title) {
    await this.click("Examples");
    await this.page.locator(".menu-item", { hasText: title }).first().click();
    await this.settled();
  }

  /** @param {string} name */
  async strategy(name) {
    await this.page.locator(".strategy > button").click();
    await this.page.locator(".strategy .menu-item").getByText(name, { exact: true }).click();
    await this.settled();
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.drawn();
  }

  /** @param {string} name */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.drawn();
  }

  /** @param {string} name */
  async stage(name) {
    await this.page.locator(".stages").getByRole("button", { name, exact: true }).click();
    await this.drawn();
  }

  /** @param {string} key */
  pane(key) {
    return this.page.locator(`[data-pane="${key}"]`);
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.locator(selector).innerText();
  }

  narration() {
    return this.text("[data-narration]");
  }

  /** The current step and the number of steps, from 1. */
  async position() {
    const count = await this.text(".transport .count");
    return count.replaceAll(",", "").split("/").map(Number);
  }

  /** The names of the blocks that a pane draws. @param {string} key */
  blocks(key) {
    const drawn = this.pane(key).locator("[data-block]");
    return drawn.evaluateAll((all) => all.map((block) => block.getAttribute("data-block")));
  }
}
