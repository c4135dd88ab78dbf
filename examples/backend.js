// A back end that writes a graph as JavaScript with no jump, and prints it: `node backend.js`.
import { structurize } from "structurizer";

// Looks for two factors of 91. Each block's code sets `edge` to the index of its successor.
const blocks = [
  { name: "start", code: "a = 0;", successors: ["outer"] },
  { name: "outer", code: "b = a++; edge = a < 20 ? 0 : 1;", successors: ["inner", "done"] },
  { name: "inner", code: "edge = ++b < 20 ? 0 : 1;", successors: ["test", "outer"] },
  { name: "test", code: "edge = a * b === 91 ? 0 : 1;", successors: ["found", "inner"] },
  { name: "found", code: "console.log(a, 'x', b);", successors: ["done"] },
  { name: "done", code: "", successors: [] },
];
const code = new Map(blocks.map((block) => [block.name, block.code]));

/** @param {import("structurizer").Statement[]} statements @returns {string} */
const write = (statements) => statements.map(statement).join("\n");

/** @param {import("structurizer").Statement} it */
function statement(it) {
  if (it.op === "block") return code.get(it.name);
  if (it.op === "loop") return `for (;;) {\n${write(it.body)}\n}`;
  if (it.op === "set") return `selector.${it.var} = ${it.value};`;
  if (it.op === "copy") return ""; // Only a file with phis has these.
  if (it.op !== "if") return `${it.op};`;
  const test =
    "var" in it.test
      ? `selector.${it.test.var} === ${it.test.equals}`
      : `[${it.test.edges}].includes(edge)`;
  return `if (${test}) {\n${write(it.then)}\n} else {\n${write(it.else)}\n}`;
}

const { program } = structurize({ blocks }, { strategy: process.argv[2] ?? "lean" });
console.log(`(() => {\nlet a, b, edge, selector = {};\n${write(program)}\n})();`);
