// The Rust library and the JavaScript package, as a compiler of someone else's would use them.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "../browser/harness.js";
import { away, built, run } from "./support.js";

const STRATEGIES = ["vkd3d", "lean", "ramsey", "relooper", "bahmann", "bohm-jacopini"];
const copy = (from, to = path.basename(from)) => cpSync(path.join(root, from), path.join(away, to));
const write = (name, text) => writeFileSync(path.join(away, name), text);

test("the core needs at most five other crates, and its back end's C runs", () => {
  const dependency = `structurizer = { path = ${JSON.stringify(root)}, default-features = false }`;
  write(
    "Cargo.toml",
    `[package]\nname = "backend"\nedition = "2024"\n[dependencies]\n${dependency}`,
  );
  copy("Cargo.lock");
  copy("examples/backend.rs", "src/main.rs");
  const tree = run("cargo", ["tree", "--quiet", "--offline", "--no-dedupe", "--prefix", "none"]);
  const others = new Set(tree.match(/^(?!backend |structurizer ).+/gm));
  assert(others.size > 0 && others.size <= 5, tree);
  for (const strategy of STRATEGIES) {
    write("factors.c", run("cargo", ["run", "--quiet", "--offline", strategy]));
    run("cc", ["factors.c", "-o", "factors"]);
    assert.equal(run("./factors", []), "7 x 13\n", strategy);
  }
});

test("the JavaScript package installs, type-checks and runs in Node", () => {
  write("package.json", '{ "type": "module" }');
  run("npm", ["install", "--offline", "--no-audit", built(".tgz")]);
  const scripts = ["tests/install/steps.ts", "tests/install/compiler.ts", "examples/backend.js"];
  for (const script of scripts) copy(script);
  const types = ["--typeRoots", path.join(root, "node_modules/@types"), "--types", "node"];
  const options = ["--strict", "--checkJs", "--module", "nodenext", "--target", "esnext", ...types];
  const names = scripts.map((script) => path.basename(script));
  run(path.join(root, "node_modules/.bin/tsc"), [...options, "--outDir", "out", ...names]);
  for (const script of ["out/steps.js", "out/compiler.js"]) {
    assert.equal(run("node", [script, path.join(root, "tests/data/files")]), "done\n");
  }
  for (const strategy of STRATEGIES) {
    const code = run("node", ["backend.js", strategy]);
    assert.equal(run("node", ["--eval", code]), "7 x 13\n", strategy);
  }
});
