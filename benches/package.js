// The JavaScript package in Node, from the caller's data to the result as data.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { graph, ms, program, row, seed, table } from "./support.js";

const RUNS = 7;
const SIZES = [100, 1000, 10_000];
const folder = new URL("../target/npm/", import.meta.url);

const started = performance.now();
const { check, lint, repair, structurize } = await import(new URL("structurizer.js", folder).href);
const importing = performance.now() - started;

/** @param {() => unknown} job */
function best(job) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  return ms(Math.min(...times));
}

const inputs = SIZES.map((size) => {
  const { blocks, program: statements } = structurize(graph("shader", size));
  const invalid = program("spirv", "shader", size);
  return { data: { blocks }, statements, invalid, valid: repair(invalid).bytes };
});

/** @type {Record<string, (input: (typeof inputs)[number]) => unknown>} */
const jobs = {
  "`structurize` a graph": ({ data }) => structurize(data),
  "the same under `lean`": ({ data }) => structurize(data, { strategy: "lean" }),
  "`check` its statements": ({ data, statements }) => check(data, statements),
  "`lint` SPIR-V": ({ valid }) => lint(valid),
  "`repair` SPIR-V": ({ invalid }) => repair(invalid),
  "`check` the repair": ({ invalid, valid }) => check(invalid, valid),
};
table(`JavaScript: the best of ${RUNS} calls (SEED=${seed})`, ["blocks", ...SIZES.map(String)]);
for (const [name, job] of Object.entries(jobs)) {
  row([name, ...inputs.map((input) => best(() => job(input)))]);
}

const module = readFileSync(new URL("structurizer.wasm", folder));
const [plain, gzipped] = [module, gzipSync(module)].map(({ length }) => Math.round(length / 1000));
console.log(
  `\nThe module has ${plain} kB, or ${gzipped} gzipped, and imports in ${ms(importing)}.`,
);
