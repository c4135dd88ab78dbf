// Each command of the release build beside its peer, as whole processes on seeded shaders.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { ms, program, row, seed, table } from "./support.js";

const SIZES = [100, 1000, 10_000];
/** SPIR-T 0.4, from bytes to bytes at those sizes. It is no package, so it is quoted. */
const SPIR_T = [5, 28, 350];
const RUNS = 5;
const PATIENCE_MS = 10_000;

const root = path.dirname(import.meta.dirname);
const ours = path.join(root, "target/release/structurize");
const folder = mkdtempSync(path.join(tmpdir(), "structurizer-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
process.chdir(folder);

/** @param {string} line Words with blanks between, of which `structurize` is our program. */
function run(line) {
  const [command, ...words] = line.split(" ").map((it) => (it === "structurize" ? ours : it));
  return spawnSync(command, words, { maxBuffer: 2 ** 30, timeout: PATIENCE_MS });
}

/** The best time of a command, which must exit with `status`. Infinite if it is stopped.
 * @param {string} line */
function time(line, status = 0) {
  const times = [];
  for (const start = performance.now(); times.length < RUNS; ) {
    const began = performance.now();
    const result = run(line);
    if (result.signal === "SIGTERM") return Infinity;
    if (result.status !== status) throw new Error(`${line}: ${result.error ?? result.stderr}`);
    times.push(performance.now() - began);
    if (performance.now() - start > PATIENCE_MS) break;
  }
  return Math.min(...times);
}

/** @param {number} time */
const shown = (time) => (time < Infinity ? ms(time) : `over ${PATIENCE_MS / 1000} s`);

/** A row of our times, and one of the peer's. `@` stands for the name of each size's files.
 * @param {string} line @param {{ status?: number, peer?: string, quoted?: number[] }} options */
function compare(line, { status, peer, quoted } = {}) {
  /** @param {string} line @param {number} [status] */
  const times = (line, status) => SIZES.map((it) => time(line.replaceAll("@", `${it}`), status));
  const own = times(`structurize ${line}`, status);
  row([`\`${line.replaceAll("@", "FILE")}\``, ...own.map(shown)]);
  if (!peer) return;
  const cells = (quoted ?? times(peer)).map((time, size) =>
    time < Infinity ? `${ms(time)} (${(time / own[size]).toFixed(1)}x)` : shown(time),
  );
  row([`beside ${quoted ? peer : peer.split(" ")[0]}`, ...cells]);
}

// One of the passes that `structurizecfg` needs has had two names.
const lowering = run("opt --print-passes").stdout.includes("lower-switch") ? "-switch" : "switch";
const opt = `opt -S -passes=mergereturn,lower${lowering},unify-loop-exits,structurizecfg`;
for (const size of SIZES) {
  writeFileSync(`${size}.ll`, program("llvm", "shader", size));
  writeFileSync(`${size}.spv`, program("spirv", "shader", size));
  writeFileSync(`${size}-repaired.spv`, run(`structurize repair ${size}.spv`).stdout);
  run(`${opt} ${size}.ll -o ${size}-opt.ll`);
  const flipped = readFileSync(`${size}-opt.ll`, "utf8").replace(/(.*)\[ true,/s, "$1[ false,");
  writeFileSync(`${size}-flipped.ll`, flipped);
}

table(`Commands: the best of ${RUNS} processes (SEED=${seed})`, ["blocks", ...SIZES.map(String)]);
compare("@.ll --emit ir", { peer: `${opt} @.ll` });
compare("@-repaired.spv --emit code", { peer: "spirv-cross --vulkan-semantics @-repaired.spv" });
compare("lint @-repaired.spv", { peer: "spirv-val @-repaired.spv" });
compare("repair @.spv", { peer: "SPIR-T, quoted", quoted: SPIR_T });
compare("check @.spv @-repaired.spv");
compare("check @.ll @-opt.ll");
compare("check @.ll @-flipped.ll", { status: 3 });

const shaders = ["bytecode.dxil", "search.dxil", "swap.dxil", "terrain.dxil", "loop.spv"];
for (let index = 0; index < 1000; index++) {
  cpSync(path.join(root, "tests/data/files", shaders[index % shaders.length]), `small/${index}`);
}
table("Many small programs", ["job", "time"]);
row(["`lint` of 1,000 shaders", shown(time("structurize lint small", 3))]);
row([
  "`judge` of `opt`, 100 programs",
  shown(time(`structurize judge --as llvm --reducible -- ${opt}`)),
]);
row([
  "`judge` of `repair`, 100 programs",
  shown(time("structurize judge --as spirv -- structurize repair")),
]);
