// Our JavaScript package beside Binaryen's Relooper, for time and for the size of the code.
// Each argument is a folder of graphs in the graph notation. With none, it takes seeded shaders.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import binaryen from "binaryen";
import { assemble, assertFollows, structurizer } from "../tests/wasm/machine.js";
import { graph, ms, row, seed, table } from "./support.js";

/** @typedef {import("../tests/wasm/machine.js").Graph} Graph */
/** @typedef {{ time: number, bytes: () => Uint8Array }} Result */

const RUNS = 5;
// Binaryen's text parser recurses. It needs `--stack-size=7000` up to here, and overflows beyond.
const MOST_BLOCKS_ASSEMBLED = 2000;
/** @type {string[]} */
const strategies = structurizer.strategies();

/** @param {string} text @returns {Graph} */
function parse(text) {
  const lines = text.split("\n").map((line) => line.replace(/#.*/, "").split("->"));
  const blocks = lines.filter((parts) => parts.length === 2);
  const indices = new Map(blocks.map(([name], index) => [name.trim(), index]));
  /** @param {string} name */
  const index = (name) => indices.get(name) ?? indices.set(name, indices.size).size - 1;
  const targets = blocks.map(([, list]) =>
    (list.match(/[^\s,]+/g) ?? []).filter((word) => !/^(switch|return)$/.test(word)).map(index),
  );
  return Array.from(indices.values(), (block) => targets[block] ?? []);
}

/** Only `renderAndDispose` is timed. @param {Graph} graph @returns {Result} */
function reloop(graph) {
  const module = new binaryen.Module();
  const relooper = new binaryen.Relooper(module);
  module.addFunctionImport("visit", "env", "visit", binaryen.i32, binaryen.i32);
  /** @param {number} block */
  const visit = (block) => module.call("visit", [module.i32.const(block + 1)], binaryen.i32);
  const ways = graph.map((targets) => [...new Set(targets)]);
  /** @param {number} block */
  const isSwitch = (block) => graph[block].length > 2 && ways[block].length > 1;
  // A block that chooses is its own condition, so that Binaryen needs no local for the edge either.
  const blocks = ways.map((targets, block) => {
    if (targets.length <= 1) return relooper.addBlock(module.drop(visit(block)));
    const empty = module.block(null, []);
    return isSwitch(block)
      ? relooper.addBlockWithSwitch(empty, visit(block))
      : relooper.addBlock(empty);
  });
  ways.forEach((targets, from) => {
    targets.forEach((to, way) => {
      if (isSwitch(from)) {
        const edges = graph[from].flatMap((target, edge) => (way && target === to ? [edge] : []));
        relooper.addBranchForSwitch(blocks[from], blocks[to], edges, 0);
      } else {
        relooper.addBranch(blocks[from], blocks[to], way ? visit(from) : 0, 0);
      }
    });
  });
  const start = performance.now();
  const body = relooper.renderAndDispose(blocks[0], 0);
  const time = performance.now() - start;
  module.addFunction("main", binaryen.none, binaryen.none, [binaryen.i32], body);
  module.addFunctionExport("main", "main");
  const bytes = module.emitBinary();
  module.dispose();
  return { time, bytes: () => bytes };
}

/** The time includes writing the text. @param {any} input @param {string} strategy @returns {Result} */
function structurize(input, strategy) {
  const start = performance.now();
  const text = input.wat(undefined, strategy);
  return { time: performance.now() - start, bytes: () => assemble(text) };
}

/** Binaryen comes first. Each module that is assembled is run against the graph. @param {string} text */
function measure(text) {
  const [input, graph] = [new structurizer.Input(text), parse(text)];
  const ours = strategies.map((strategy) => () => structurize(input, strategy));
  return [() => reloop(graph), ...ours].map((run) => {
    const results = Array.from({ length: RUNS }, run);
    const time = Math.min(...results.map(({ time }) => time));
    if (graph.length > MOST_BLOCKS_ASSEMBLED) return { time, size: Number.NaN };
    const bytes = results[0].bytes();
    assertFollows(bytes, graph, 5);
    return { time, size: bytes.length };
  });
}

/** @param {string} folder */
const graphsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".cfg"))
    .map((name) => readFileSync(path.join(folder, name), "utf8"));

const folders = process.argv.slice(2);
const sets = folders.length
  ? folders.map((folder) => ({ name: path.basename(folder), texts: graphsIn(folder) }))
  : [100, 1000, 10_000].map((size) => ({ name: `shader ${size}`, texts: [graph("shader", size)] }));
const measured = sets.map(({ name, texts }) => ({ name, graphs: texts.map(measure) }));

/** @param {ReturnType<typeof measure>[]} graphs @param {"time" | "size"} figure */
const totals = (graphs, figure) =>
  graphs[0].map((_, column) => graphs.reduce((sum, results) => sum + results[column][figure], 0));

if (!folders.length) console.log(`Seed ${seed}`);
table(`Time, best of ${RUNS}`, ["graphs", "Binaryen", ...strategies]);
for (const { name, graphs } of measured) row([name, ...totals(graphs, "time").map(ms)]);

table("Bytes of the module", ["graphs", "Binaryen", ...strategies, "our best", "larger on"]);
for (const { name, graphs } of measured) {
  const best = graphs.map(([, ...ours]) => Math.min(...ours.map(({ size }) => size)));
  const larger = graphs.filter(([theirs], index) => best[index] > theirs.size).length;
  const sum = best.reduce((total, size) => total + size);
  if (Number.isNaN(sum)) continue;
  row([name, ...totals(graphs, "size"), sum, `${larger} of ${graphs.length}`]);
}
