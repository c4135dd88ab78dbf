// What a page that shows the steps would write. Each literal is held to the declared type,
// and then the value to the literal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  type Counts,
  Input,
  type Outcome,
  type Problem,
  type Step,
  strategies,
} from "structurizer";

const row = (depth: number, text: string, block?: string) => ({
  depth,
  text,
  block,
  mark: undefined,
});
const program = [
  row(0, "loop 0 {"),
  row(1, "a", "a"),
  row(1, "if (a → b) {"),
  row(2, "break 0"),
  row(1, "}"),
  row(0, "}"),
];
const counts: Counts = {
  naturalLoops: 1,
  syntheticLoops: 0,
  trampolines: 0,
  copies: 0,
  overhead: 0,
  depth: 2,
  repairs: 0,
};

const run = new Input("a -> b, a\n").structurize();
const { lowered, ...outcome } = run.outcome();
const expected: Omit<Outcome, "lowered"> = {
  name: "main",
  notes: [],
  blocks: [
    {
      name: "a",
      successors: ["b", "a"],
      dominator: undefined,
      invented: false,
      original: undefined,
    },
    { name: "b", successors: [], dominator: "a", invented: false, original: undefined },
  ],
  order: ["a", "b"],
  intervals: [{ begin: 0, end: 1, synthetic: false }],
  program: [...program, row(0, "b", "b"), row(0, "return")],
  counts,
};
assert.deepEqual(outcome, expected);
assert(lowered.some(({ text }) => text.endsWith("break")));
assert.equal(run.check().kind, "equivalent");

const steps: Step[] = Array.from({ length: run.stepCount }, (_, index) => run.step(index));
assert.match(steps[0].sentence, /2 blocks/);
assert.deepEqual(steps.find(({ stage }) => stage === "Order")?.ready, ["b"]);
assert.deepEqual(steps.at(-1)?.program, outcome.program);
assert.throws(() => run.step(run.stepCount), RangeError);

const hull = new Input(readFileSync(`${process.argv[2]}/terrain.dxil`));
assert.equal(hull.functions.length, 2);
assert.deepEqual(hull.problems, []);
assert.equal(hull.structurize(hull.functions[1], "vkd3d").outcome().name, hull.functions[1]);
assert.throws(() => hull.structurize("absent"), /no function named absent/);
assert.throws(
  () => new Input("a -> b\nnonsense here"),
  (error: Error & Problem) => error.line === 2 && error.help !== "",
);

const tangle = new Input("top -> a, b\na -> b\nb -> a, end\n");
for (const strategy of strategies()) {
  const split = tangle.structurize(undefined, strategy, "split").outcome();
  assert.equal(split.counts.copies, 1);
  assert.equal(
    split.blocks.filter(({ original }) => original === "a" || original === "b").length,
    1,
  );
  assert.match(tangle.wat("main", strategy), /^\(module/);
}
assert.throws(() => tangle.wat("main", "lean", "copy"), /no repair named copy/);

console.log("done");
