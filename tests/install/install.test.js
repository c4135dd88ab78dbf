// Each way of getting the program, used from a folder that knows nothing of this checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { root } from "../browser/harness.js";
import { scenario } from "../browser/suite.js";
import { away, built, run } from "./support.js";

async function views(program, app) {
  const name = 'a "loop" & <more>.cfg';
  writeFileSync(path.join(away, name), "start -> spin\nspin -> spin, stop\n");
  const server = spawn(program, ["view", name], {
    cwd: away,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [address] = await once(createInterface(server.stdout), "line");
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    await app.visit(address);
    assert.deepEqual(await app.blocks("structure"), ["start", "spin", "stop"]);
    assert((await app.text(".subject")).includes(name));
    const [plain, deflated] = await Promise.all(
      ["identity", "deflate"].map((encoding) =>
        fetch(`${address}structurizer.wasm`, { headers: { "accept-encoding": encoding } }),
      ),
    );
    const described = ({ headers }) => [
      headers.get("content-type"),
      headers.get("content-encoding"),
    ];
    assert.deepEqual(described(plain), ["application/wasm", null]);
    assert.deepEqual(described(deflated), ["application/wasm", "deflate"]);
    assert(
      Buffer.from(await plain.arrayBuffer()).equals(Buffer.from(await deflated.arrayBuffer())),
    );
    const [response] = await once(
      get(`${address}input`, { headers: { host: "example.test" } }),
      "response",
    );
    assert.equal(response.resume().statusCode, 403, "the file is only for pages of this machine");
  } finally {
    server.kill();
  }
}

scenario(
  "the release archive's program and one-file page work",
  async (app) => {
    run("tar", ["--extract", "--strip-components=1", "--file", built(".tar.gz")]);
    await views(path.join(away, "structurize"), app);
    await app.page.context().setOffline(true);
    await app.visit(pathToFileURL(path.join(away, "structurizer.html")).href);
    assert.match(await app.text(".verdict"), /Equivalent/);
  },
  { url: null },
);

scenario(
  "cargo install gives a program that serves the page",
  async (app) => {
    // A repository of the files as they are now, committed or not.
    const repository = path.join(root, "target/install/repository");
    const isSource = (from) =>
      !/^(\.git|dist|node_modules|target|fuzz\/target)$/.test(path.relative(root, from));
    rmSync(repository, { recursive: true, force: true });
    for (const entry of readdirSync(root).filter((name) => isSource(path.join(root, name)))) {
      cpSync(path.join(root, entry), path.join(repository, entry), {
        recursive: true,
        filter: isSource,
      });
    }
    const git = (...args) =>
      run("git", ["-c", "user.name=test", "-c", "user.email=", ...args], repository);
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--no-gpg-sign", "--message", "Install");
    const url = pathToFileURL(repository).href;
    run("cargo", [
      "install",
      "--quiet",
      "--locked",
      "--debug",
      "--git",
      url,
      "--root",
      away,
      "structurize",
    ]);
    rmSync(repository, { recursive: true });
    await views(path.join(away, "bin/structurize"), app);
  },
  { url: null },
);
