// What a compiler that embeds the JavaScript package would write.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  check,
  type Finding,
  type Graph,
  Input,
  lint,
  type Problem,
  type Report,
  repair,
  type Statement,
  strategies,
  structurize,
} from "structurizer";

const file = (name: string) => readFileSync(`${process.argv[2]}/${name}`);
const graphOf = (successors: Record<string, string[]>): Graph => ({
  blocks: Object.entries(successors).map(([name, successors]) => ({ name, successors })),
});

// A name is any string, even one that the graph notation could not hold.
const odd = 'a, "b" -> return';
const spin = graphOf({ [odd]: ["end", odd], end: [] });
const program: Statement[] = [
  {
    op: "loop",
    body: [
      { op: "block", name: odd },
      // biome-ignore lint/suspicious/noThenProperty: it is an arm, and no promise
      { op: "if", test: { block: odd, edges: [0] }, then: [{ op: "break" }], else: [] },
    ],
  },
  { op: "block", name: "end" },
  { op: "return" },
];
const structured = structurize(spin);
assert.deepEqual([structured.name, structured.blocks], ["main", spin.blocks]);
assert.deepEqual(structured.program, program);
assert.equal(structured.counts.naturalLoops, 1);
assert.deepEqual(new Input(spin).structurize().outcome().order, [odd, "end"]);

const tangle = graphOf({ top: ["a", "b"], a: ["b"], b: ["a", "end", "top"], end: [] });
for (const strategy of strategies()) {
  for (const irreducible of ["dispatch", "split"] as const) {
    const { program, counts } = structurize(tangle, { strategy, irreducible });
    assert.equal(check(tangle, program).kind, "alike");
    assert.equal(counts.copies > 0, irreducible === "split");
  }
}

const depth = 20_000;
const nest = Array.from({ length: depth }, (_, at) => [
  { name: `in${at}`, successors: [at + 1 < depth ? `in${at + 1}` : `out${at}`] },
  { name: `out${at}`, successors: [`in${at}`, at ? `out${at - 1}` : "end"] },
]);
const deep = structurize({ blocks: [...nest.flat(), { name: "end", successors: [] }] });
assert.equal(deep.counts.naturalLoops, depth);

assert.throws(() => structurize(graphOf({ a: ["b"] })), /there is no block `b`/);
assert.throws(() => structurize({ blocks: [] }), /has no block/);
assert.throws(() => structurize({ blocks: [...spin.blocks, ...spin.blocks] }), /defined twice/);
assert.throws(() => structurize({ blocks: [{ name: 1 }] } as never), /blocks\[0\] needs/);
assert.throws(() => structurize(7 as never), TypeError);
assert.throws(() => structurize(spin, "lean" as never), /an object of options/);
assert.throws(() => structurize(spin, { function: "absent" }), /no function named absent/);
assert.match(JSON.stringify(structurize(file("swap.dxil")).program), /"op":"copy"/);

const wrong: Report = {
  kind: "different",
  functions: [
    {
      name: "main",
      kind: "different",
      overhead: undefined,
      reason: `after \`${odd}\` the graph runs \`end\`, but the program returns.`,
      before: { blocks: [odd, "end"], line: undefined },
      after: { blocks: [odd], line: undefined },
    },
  ],
  doubts: [],
};
assert.deepEqual(check(spin, program.slice(0, 1)), wrong);
assert.equal(check(spin, JSON.stringify({ functions: [structured] })).kind, "alike");
const count = file("count.bril").toString();
assert.equal(check(count, file("count.json")).functions[0].overhead?.blocks, 0);
const changed = check(count, count.replace(" add ", " sub ")).functions[1];
assert.deepEqual([changed.name, changed.kind, changed.after?.line], ["less", "different", 16]);
assert.throws(() => check(count, count, { function: "absent" }), /no function named absent/);
assert.throws(
  () => check(count, "@main {\n  jmp .nowhere;\n}"),
  (error: Error & Problem) => error.side === "after" && error.line === 2,
);

const findings: Finding[] = lint(file("swap.dxil")).findings;
assert.deepEqual([findings[0].kind, findings[0].severity], ["miscompile", "error"]);
assert(findings[0].line && findings[0].block);
assert.deepEqual(lint(file("swap.dxil"), { only: ["wave"] }), { findings: [], problems: [] });
assert.equal(lint(tangle).findings[0].kind, "refusal");
const twoEntries = "void main() { if (a) goto y; x: f(); y: WaveActiveSum(1); if (b) goto x; }";
const loopOfWave = (irreducible: "dispatch" | "split") =>
  lint(twoEntries, { strategy: "lean", irreducible }).findings[0].message.match(/loop \d/)?.[0];
assert.deepEqual([loopOfWave("dispatch"), loopOfWave("split")], ["loop 0", "loop 1"]);
assert.throws(() => lint(spin, { only: ["typo" as never] }), /no kind named typo/);

const [LOOP_MERGE, HEADER_WORDS] = [246, 5];
const words = [...new Uint32Array(Uint8Array.from(file("loop.spv")).buffer)];
let at = HEADER_WORDS;
while ((words[at] & 0xffff) !== LOOP_MERGE) at += words[at] >>> 16;
words.splice(at, words[at] >>> 16);
const invalid = new Uint8Array(Uint32Array.from(words).buffer);
assert.equal(lint(invalid).findings[0].kind, "invalid");
const { bytes, changes } = repair(invalid);
assert.match(changes[0].message, /now has/);
assert.deepEqual(lint(bytes).findings, []);
assert.equal(check(invalid, bytes).kind, "alike");
assert.deepEqual(repair(bytes), { bytes, changes: [] });
assert.throws(() => repair(file("count.bril")), /SPIR-V/);

console.log("done");
