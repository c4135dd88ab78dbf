// A structurizer for Bril's JSON with one bug, which the walk-through in docs/test.md finds.
// Each block gets a flag that says "run me next", and one loop tests all the flags in turn.
import { readFileSync } from "node:fs";

/** @typedef {{ label?: string, op?: string, labels?: string[], [field: string]: unknown }} Line */

/** @type {(name: string, value: boolean) => Line} */
const set = (name, value) => ({ op: "const", dest: `run_${name}`, type: "bool", value });
/** @type {(label: string) => Line} */
const jump = (label) => ({ op: "jmp", labels: [label] });

/**
 * Runs a block if its flag is set, and goes on to the test of the next block's flag.
 * @type {(name: string, lines: Line[], next: string) => Line[]}
 */
function guard(name, lines, next) {
  const test = { op: "br", args: [`run_${name}`], labels: [name, `${next}.test`] };
  const head = [{ label: `${name}.test` }, test, { label: name }];
  const exit = lines[lines.length - 1];
  if (!exit.labels) return [...head, ...lines];
  const labels = exit.labels.map((_, edge) => `${name}.edge${edge}`);
  const edges = exit.labels.flatMap((target, edge) => {
    const [raise, clear] = [set(target, true), set(name, false)];
    return [{ label: labels[edge] }, raise, clear, jump(`${next}.test`)];
  });
  return [...head, ...lines.slice(0, -1), { ...exit, labels }, ...edges];
}

const program = JSON.parse(readFileSync(process.argv[2], "utf8"));
const [main] = program.functions;

/** @type {{ name: string, lines: Line[] }[]} */
const blocks = [];
for (const line of main.instrs) {
  if (line.label) blocks.push({ name: line.label, lines: [] });
  else blocks[blocks.length - 1].lines.push(line);
}

const names = blocks.map(({ name }) => name);
main.instrs = [
  { label: "start" },
  ...names.map((name, at) => set(name, at === 0)),
  ...blocks.flatMap(({ name, lines }, at) => guard(name, lines, names[(at + 1) % names.length])),
];
console.log(JSON.stringify(program, null, 2));
