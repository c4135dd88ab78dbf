// One browser for each file of tests, and a fresh profile for each test.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { App, launchBare, root, serve } from "./harness.js";

export const site = await serve();
const browser = await launchBare();
after(() => browser.close());

export const data = (name) => readFileSync(path.join(root, "tests/data/files", name));

const temporary = mkdtempSync(path.join(tmpdir(), "structurizer-"));
after(() => rmSync(temporary, { recursive: true }));
/** A new, empty folder. */
export const scratch = () => mkdtempSync(path.join(temporary, "test-"));

/** Runs `body` on the loaded page. It fails if the page throws or asks another origin for anything. */
export function scenario(title, body, { url = site, mayThrow = false, ...options } = {}) {
  test(title, async () => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      ...options,
    });
    const faults = [];
    context.on("weberror", (error) => mayThrow || faults.push(error.error().message));
    context.on("request", (request) => {
      const isLocal = /^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url());
      if (!isLocal) faults.push(`asked for ${request.url()}`);
    });
    const app = new App(await context.newPage());
    try {
      if (url) await app.visit(url);
      await body(app, app.page);
      assert.deepEqual(faults, []);
    } catch (error) {
      const panics = await app.page
        .locator(".crash pre")
        .allInnerTexts()
        .catch(() => []);
      throw panics.length ? new Error(`the page stopped: ${panics}`, { cause: error }) : error;
    } finally {
      await context.close();
    }
  });
}

/** Whether one element lies within another. A line of text may be wider. */
export async function isInside(inner, outer) {
  const [own, room] = [await inner.boundingBox(), await outer.boundingBox()];
  const fitsAcross = own.width >= room.width / 2 || own.x + own.width <= room.x + room.width + 1;
  return fitsAcross && own.y >= room.y - 1 && own.y + own.height <= room.y + room.height + 1;
}

/** `depth` loops, one in another, with a jump from the innermost to the very end. */
export function nest(depth) {
  const lines = ["entry -> h0"];
  for (let level = 0; level < depth; level++) {
    const inner = level + 1 < depth ? `h${level + 1}` : "core";
    lines.push(
      `h${level} -> ${inner}, ${level ? `l${level - 1}` : "done"}`,
      `l${level} -> h${level}`,
    );
  }
  return `${lines.join("\n")}\ncore -> done, l${depth - 1}\ndone -> return\n`;
}
