import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dist, serve } from "./harness.js";
import { scenario, site } from "./suite.js";

const half = (file) => file.subarray(0, file.length / 2);

async function usesEverything(app) {
  await app.strategy("lean");
  await app.settled();
  assert.match(await app.text(".verdict"), /Equivalent/);
  await app.click("Help");
  assert.match(await app.text("dialog"), /Previous or next step/);
}

scenario(
  "two files are all that the page asks for",
  async (app, page) => {
    const urls = [];
    page.context().on("request", (request) => urls.push(request.url()));
    await app.visit(site);
    await usesEverything(app);
    const fetched = urls.filter((url) => url.startsWith("http"));
    assert.deepEqual(fetched, [site, `${site}structurizer.wasm`]);
  },
  { url: null },
);

scenario("the one-file page works offline", usesEverything, {
  url: pathToFileURL(path.join(dist, "structurizer.html")).href,
  offline: true,
});

scenario(
  "a slow download shows how far it is",
  async (app, page) => {
    const line = new EventEmitter();
    const slowly = async (response, file) => {
      response.write(half(file));
      await once(line, "clear");
      response.end(file.subarray(half(file).length));
    };
    await page.goto(await serve({ "structurizer.wasm": slowly }));
    const isHalfway = () => Math.abs(document.querySelector("progress").position - 0.5) < 0.001;
    await page.waitForFunction(isHalfway);
    assert.equal(await app.text(".splash"), "Loading Structurizer…");
    line.emit("clear");
    await app.ready();
    assert.equal(await page.locator(".splash").count(), 0);
  },
  { url: null },
);

const cached = { "cache-control": "max-age=3600" };
const FAILURES = [
  ["is missing", (response) => response.writeHead(404).end(), /structurizer\.wasm answered 404/],
  ["breaks off", (response, file) => response.write(half(file), () => response.destroy()), /Error/],
  [
    "is cached cut short",
    (response, file) => response.writeHead(200, cached).end(half(file)),
    /CompileError/,
  ],
];

for (const [fault, fail, reason] of FAILURES) {
  scenario(
    `a module that ${fault} is reported, and trying again opens the link`,
    async (app, page) => {
      let send = fail;
      const host = await serve({ "structurizer.wasm": (...both) => send(...both) });
      await page.goto(`${host}#v=1&text=S1TQtVNI4gIA`);
      await page.getByText("could not load").waitFor();
      assert.match(await app.text(".splash"), reason);
      send = (response, file) => response.end(file);
      await app.click("Try again");
      await app.ready();
      assert.deepEqual(await app.blocks("structure"), ["a", "b"]);
    },
    { url: null },
  );
}

test("the module is plain WebAssembly, and does not name the builder's home", () => {
  const module = readFileSync(path.join(dist, "structurizer.wasm"));
  assert(WebAssembly.validate(module));
  assert(!module.includes(path.join(homedir(), ".cargo")));
});
