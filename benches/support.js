// What the benchmarks share: seeded graphs, and tables in Markdown.
// `SEED` picks the graphs; without it they are new on each run.
import { execFileSync } from "node:child_process";

export const seed = Number(process.env.SEED ?? Date.now() % 100_000);

/** @param {string} family @param {number} blocks @param {number} variant */
export function graph(family, blocks, variant = 0) {
  const cargo = ["run", "--quiet", "--package", "structurizer", "--example", "graph", "--"];
  const request = [family, String(blocks), String(seed + variant)];
  return execFileSync("cargo", [...cargo, ...request], {
    cwd: import.meta.dirname,
    maxBuffer: 2 ** 28,
  }).toString();
}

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
