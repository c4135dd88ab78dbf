// The notices of the libraries are complete, and travel with each form of the product.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dist, root } from "../browser/harness.js";
import { scenario, site } from "../browser/suite.js";
import { built, run } from "./support.js";

const NAME = "THIRD-PARTY-LICENSES.txt";
const notices = readFileSync(path.join(root, NAME), "utf8");

test("every library that is linked in has its notice; if not, `./run licenses` mends that", () => {
  for (const [product, ...target] of [
    ["structurize"],
    ["structurizer-web", "--target=wasm32-unknown-unknown"],
    ["structurizer-js", "--target=wasm32-unknown-unknown"],
  ]) {
    const options = ["--locked", "--edges=normal", "--prefix=none", "--package", product];
    const tree = run("cargo", ["tree", ...options, ...target], root);
    const crates = Array.from(tree.matchAll(/^(?!structurize)(\S+) v(\S+)/gm));
    const entries = crates.map(([, name, version]) => `\n* ${name} ${version},`);
    assert(entries.length > 10);
    assert.deepEqual(
      entries.filter((entry) => !notices.includes(entry)),
      [],
    );
  }
});

test("the archive and the JavaScript package hold the notices", () => {
  for (const archive of [built(".tar.gz"), built(".tgz")]) {
    const member = run("tar", ["-tf", archive]).match(new RegExp(`^[^/]+/${NAME}$`, "m"));
    assert.equal(run("tar", ["-xOf", archive, member[0]]), notices);
  }
});

for (const url of [site, pathToFileURL(path.join(dist, "structurizer.html")).href]) {
  scenario(
    `Help shows the notices, from ${new URL(url).protocol}`,
    async (app, page) => {
      await app.click("Help");
      await page.getByText("Licences", { exact: true }).click();
      const words = (text) => text.replace(/\s+/g, " ").trim();
      assert(words(await page.locator("details pre").innerText()).endsWith(words(notices)));
    },
    { url },
  );
}
