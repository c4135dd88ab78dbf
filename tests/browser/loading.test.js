// These need a release build: no other is split or packed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { dist } from "./harness.js";
import { scenario, site } from "./suite.js";

/** The names of the files that the page and its workers ask the host for, as they do. */
function requests(page) {
  const names = [];
  page.context().on("request", (request) => {
    if (request.url().startsWith(site))
      names.push(request.url().slice(site.length) || "index.html");
  });
  return names;
}

scenario(
  "the first load is under 600 kB gzipped, and a key brings the tools",
  async (app, page) => {
    const [names, said] = [requests(page), []];
    page.on("console", (message) => said.push(message.text()));
    await app.visit(site);
    await page.waitForURL(/#v=/);
    assert.deepEqual(names, ["index.html", "structurizer.wasm"], said.join("\n"));
    const sizes = names.map((name) => gzipSync(readFileSync(path.join(dist, name))).length);
    assert(sizes[0] + sizes[1] < 600_000, `${sizes}`);
    await Promise.all([page.waitForResponse(/tools\.wasm/), app.press("ArrowLeft")]);
  },
  { url: null },
);

scenario("a tool that is wanted before it is fetched works", async (app, page) => {
  // These events are none of those at which the page fetches its tools.
  await page.getByRole("button", { name: "lean", exact: true }).dispatchEvent("click");
  await app.settled();
  await page.getByRole("button", { name: "Help", exact: true }).dispatchEvent("click");
  assert.match(await app.text("dialog"), /Previous or next step/);
  assert.match(await app.text(".verdict"), /Equivalent/);
});

scenario(
  "the one-file page has its tools offline",
  async (app) => {
    await app.click("lean");
    await app.settled();
    assert.match(await app.text(".verdict"), /Equivalent/);
    await app.click("Help");
    assert.match(await app.text("dialog"), /Previous or next step/);
  },
  { url: pathToFileURL(path.join(dist, "structurizer.html")).href, offline: true },
);

scenario(
  "a missing module is reported",
  async (app, page) => {
    await page.route("**/structurizer.wasm", (route) => route.fulfill({ status: 404 }));
    await page.goto(site);
    await page.getByText("could not start").waitFor();
    assert.match(await app.text("p.splash"), /structurizer\.wasm answered 404/);
  },
  { url: null },
);

scenario(
  "a module that is cut short is reported",
  async (app, page) => {
    const body = readFileSync(path.join(dist, "structurizer.wasm")).subarray(0, 100_000);
    await page.route("**/structurizer.wasm", (route) => route.fulfill({ body }));
    await page.goto(site);
    await page.getByText("could not start").waitFor();
    assert.match(await app.text("p.splash"), /cut short/);
  },
  { url: null },
);

test("the modules do not name the builder's home", () => {
  for (const name of ["structurizer.wasm", "tools.wasm"]) {
    const unpack = ["--decompress", "--format=lzma", "--stdout", path.join(dist, name)];
    const module = execFileSync("xz", unpack, { maxBuffer: 2 ** 26 });
    assert(!module.includes(path.join(homedir(), ".cargo")));
  }
});
