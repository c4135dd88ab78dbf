// What the benchmarks share: seeded graphs, and tables in Markdown.
// `SEED` picks the graphs; without it they are new on each run.
import { execFileSync } from "node:child_process";

export const seed = Number(process.env.SEED ?? Date.now() % 100_000);

/** What the `graph` example prints. @param {(string | number)[]} request */
function generate(...request) {
  const cargo = ["run", "--quiet", "--package", "structurizer", "--example", "graph", "--"];
  return execFileSync("cargo", [...cargo, ...request.map(String)], {
    cwd: import.meta.dirname,
    maxBuffer: 2 ** 28,
  });
}

/** @param {string} family @param {number} blocks @param {number} variant */
export const graph = (family, blocks, variant = 0) =>
  generate(family, blocks, seed + variant).toString();

/** Such a graph as a program that computes.
 * @param {"llvm" | "spirv"} form @param {string} family @param {number} blocks */
export const program = (form, family, blocks) => generate(family, blocks, seed, form);

/** @param {number} time */
export const ms = (time) =>
  `${time.toLocaleString("en", { maximumFractionDigits: time < 100 ? 1 : 0 })} ms`;

/** @param {(string | number)[]} cells */
export const row = (cells) =>
  console.log(`| ${cells.map((it) => it.toLocaleString("en")).join(" | ")} |`);

/** @param {string} title @param {string[]} headings */
export function table(title, headings) {
  console.log(`\n${title}\n`);
  row(headings);
  row(headings.map((_, column) => (column ? "---:" : "---")));
}
