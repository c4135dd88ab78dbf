// The WebAssembly text of every strategy, assembled and run against its graph.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, assertFollows, random, structurizer } from "./machine.js";

const { Input, strategies } = structurizer;

const notation = (graph) =>
  graph
    .map((targets, from) => `b${from} -> ${targets.map((to) => `b${to}`).join(", ") || "return"}\n`)
    .join("");

/** Most edges go a little way forward. The rest go anywhere, which makes irreducible cycles. */
function randomGraph(seed) {
  const below = random(seed * 7919);
  const size = 2 + (seed % 40);
  const target = (from) => (below(5) ? Math.min(size - 1, from + 1 + below(4)) : below(size));
  const width = (from) => (from === size - 1 ? 0 : [1, 1, 2, 2, 2, 2, 2, 3, 6, 24, 0][below(11)]);
  return Array.from({ length: size }, (_, from) =>
    Array.from({ length: width(from) }, () => target(from)),
  );
}

for (const strategy of strategies()) {
  for (const repair of ["dispatch", "split"]) {
    test(`${strategy} with ${repair} runs the blocks that the graph does`, () => {
      for (let seed = 0; seed < 60; seed++) {
        const graph = randomGraph(seed);
        const text = new Input(notation(graph)).wat(undefined, strategy, repair);
        assert.doesNotThrow(() => assertFollows(assemble(text), graph, 20), notation(graph));
      }
    });
  }
}

test("a switch may be wider than one br_table", () => {
  const graph = [[3, ...Array.from({ length: 70_000 }, (_, edge) => 1 + (edge % 2))], [0], [0], []];
  assertFollows(assemble(new Input(notation(graph)).wat(undefined, "ramsey")), graph, 5);
});

test("jumps keep their labels, and need no local", () => {
  const graph = "head -> switch next, a, done\na -> done, next\nnext -> head\n";
  const text = new Input(graph).wat(undefined, "ramsey");
  assert.match(text, /\(br_table (\$\w+ ){3,}\(call \$visit \(i32.const 1\)\)\) +;; head/);
  assert.match(text, /\(br_if \$block\d /);
  assert.doesNotMatch(text, /local/);
});

test("a block's name cannot end its comment", () => {
  const input = new Input('digraph { "a\n(unreachable)" -> "b;)" }');
  assertFollows(assemble(input.wat()), [[1], []], 1);
});
