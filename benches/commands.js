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

/** Its output, or nothing if it had to be stopped.
 * @param {string} line Words with blanks between, of which `structurize` is our program.
 * @param {import("node:child_process").SpawnSyncOptions} [options] */
function run(line, options) {
  const [command, ...words] = line.split(" ").map((it) => (it === "structurize" ? ours : it));
  const result = spawnSync(command, words, { maxBuffer: 2 ** 30, ...options });
  if (result.error?.message.includes("ETIMEDOUT")) return undefined;
  // Status 3 is a finding or a difference.
  if (result.status === 0 || result.status === 3) return result.stdout ?? "";
  throw new Error(`${line}: ${result.error ?? result.stderr}`);
}

/** The best time of a command, which is infinite if it has to be stopped. @param {string} line */
function time(line) {
  const [start, times] = [performance.now(), /** @type {number[]} */ ([])];
  while (times.length < RUNS && performance.now() - start < PATIENCE_MS) {
    const began = performance.now();
    const output = run(line, { stdio: ["ignore", "ignore", "pipe"], timeout: PATIENCE_MS });
    times.push(output === undefined ? Infinity : performance.now() - began);
  }
  return Math.min(...times);
}

/** @param {number} time */
const shown = (time) => (time < Infinity ? ms(time) : `over ${PATIENCE_MS / 1000} s`);

/** A row of our times, and one of the peer's. `@` stands for the name of each size's files.
 * @param {string} line @param {string} [peer] @param {number[]} [quoted] The peer's times. */
function compare(line, peer, quoted) {
  /** @param {string} line */
  const times = (line) => SIZES.map((size) => time(line.replaceAll("@", String(size))));
  const own = times(`structurize ${line}`);
  row([`\`${line.replaceAll("@", "FILE")}\``, ...own.map(shown)]);
  if (!peer) return;
  const cells = (quoted ?? times(peer)).map((time, size) =>
    time < Infinity ? `${ms(time)} (${(time / own[size]).toFixed(1)}x)` : shown(time),
  );
  row([`beside ${quoted ? peer : peer.split(" ")[0]}`, ...cells]);
}

// One of the passes that `structurizecfg` needs has had two names.
const lowering = run("opt --print-passes")?.includes("lower-switch") ? "-switch" : "switch";
const opt = `opt -S -passes=mergereturn,lower${lowering},unify-loop-exits,structurizecfg`;
for (const size of SIZES) {
  writeFileSync(`${size}.ll`, program("llvm", "shader", size));
  writeFileSync(`${size}.spv`, program("spirv", "shader", size));
  writeFileSync(`${size}-repaired.spv`, run(`structurize repair ${size}.spv`) ?? "");
  run(`${opt} ${size}.ll -o ${size}-opt.ll`);
  const flipped = readFileSync(`${size}-opt.ll`, "utf8").replace(/(.*)\[ true,/s, "$1[ false,");
  writeFileSync(`${size}-flipped.ll`, flipped);
}

table(`Commands: the best of ${RUNS} processes (SEED=${seed})`, ["blocks", ...SIZES.map(String)]);
compare("@.ll --emit ir", `${opt} @.ll`);
compare("@-repaired.spv --emit code", "spirv-cross --vulkan-semantics @-repaired.spv");
compare("lint @-repaired.spv", "spirv-val @-repaired.spv");
compare("repair @.spv", "SPIR-T, quoted", SPIR_T);
compare("check @.spv @-repaired.spv");
compare("check @.ll @-opt.ll");
compare("check @.ll @-flipped.ll");

const shaders = ["bytecode.dxil", "search.dxil", "swap.dxil", "terrain.dxil", "loop.spv"];
for (let index = 0; index < 1000; index++) {
  cpSync(path.join(root, "tests/data/files", shaders[index % shaders.length]), `small/${index}`);
}
table("Many small programs", ["job", "time"]);
for (const [job, line] of [
  ["`lint` of 1,000 shaders", "lint small"],
  ["`judge` of `opt`, 100 programs", `judge --as llvm --reducible -- ${opt}`],
  ["`judge` of `repair`, 100 programs", "judge --as spirv -- structurize repair"],
]) {
  row([job, shown(time(`structurize ${line}`))]);
}
