// The manual's links lead somewhere, and its terminal sessions print what they show.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { root } from "../browser/harness.js";

const docs = readdirSync(path.join(root, "docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", "CHANGELOG.md", ...docs.map((name) => `docs/${name}`)];
const FENCED = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;

const read = (page) => readFileSync(path.join(root, page), "utf8");
const prose = (page) => read(page).replace(FENCED, "");

/** Named as GitHub names them. */
const anchors = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

/** The targets of a page's relative links and pictures. */
const links = (page) =>
  Array.from(prose(page).matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g), ([, file, anchor]) => ({
    file: file ? path.join(path.dirname(page), file) : page,
    anchor,
  }));

/** The commands of a page's `console` blocks, each with the output below it. */
const commands = (page) =>
  Array.from(read(page).matchAll(FENCED))
    .filter(([, , , language]) => language === "console")
    .flatMap(([, indent, , , body]) =>
      body
        .replace(new RegExp(`^${indent}`, "gm"), "")
        .split(/^\$ /m)
        .slice(1),
    )
    .map((text) => text.match(/^(?<command>.*)\n(?<shown>[\s\S]*)/).groups);

/** `…` stands for any text, and a long line may be broken at any blank. */
function pattern(shown) {
  const escaped = shown.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const source = escaped.replace(/\s*…\s*/g, "[^]*").replace(/\s+/g, "\\s+");
  return new RegExp(`^\\s*${source}\\s*$`);
}

test("every link leads to a file and a heading that exist", () => {
  const isBroken = ({ file, anchor }) =>
    !existsSync(path.join(root, file)) || (anchor && !anchors(file).includes(anchor));
  const all = pages.flatMap((page) => links(page).map((link) => ({ page, ...link })));
  assert.deepEqual(all.filter(isBroken), []);
});

test("the README links to every page", () => {
  const linked = links("README.md").map(({ file }) => file);
  assert.deepEqual(
    pages.filter((page) => !linked.includes(page)),
    ["README.md"],
  );
});

for (const page of pages.filter((page) => commands(page).length)) {
  test(`the commands of ${page} print what it shows`, (t) => {
    // It looks like the checkout, and takes the files that the commands write.
    const cwd = mkdtempSync(path.join(tmpdir(), "structurizer-"));
    t.after(() => rmSync(cwd, { recursive: true }));
    for (const name of ["package.json", "tests", "web"]) {
      symlinkSync(path.join(root, name), path.join(cwd, name));
    }
    const PATH = [path.join(root, "target/release"), process.env.PATH].join(path.delimiter);
    for (const { command, shown } of commands(page)) {
      const { stdout } = spawnSync("bash", ["-c", `exec 2>&1; ${command}`], {
        cwd,
        env: { ...process.env, PATH },
        encoding: "utf8",
      });
      assert.match(stdout, pattern(shown), `$ ${command}\n${stdout}`);
    }
  });
}
