/** A file in any supported format, told by content, or a graph as data. */
export type Content = string | Uint8Array | Graph;

export interface Graph {
  /** By default `main`. */
  name?: string;
  /**
   * The entry comes first. A block with no successor returns, one with two lists its true target
   * first, and one with more is a switch that lists its default first.
   */
  blocks: readonly { name: string; successors: readonly string[] }[];
}

export interface Options {
  /** The name of a function of the file. */
  function?: string;
  /** One of `strategies()`. */
  strategy?: string;
  /** Whether a cycle with several entries gets a selector, the default, or copies of blocks. */
  irreducible?: "dispatch" | "split";
}

/** One function's graph, as read, and its program. */
export interface Structured extends Required<Graph> {
  program: Statement[];
  counts: Counts;
  /** What the reader ignored or had to choose, and whether node splitting fell back. */
  notes: string[];
  /** The parts of the file that could not be read. */
  problems: Problem[];
}

/** A jump reaches only the innermost loop, and the end of the program returns. */
export type Statement =
  /** Runs a block, which picks one of its edges. */
  | { op: "block"; name: string }
  | { op: "if"; test: Test; then: Statement[]; else: Statement[] }
  /** Repeats until a `break` or a `return`. */
  | { op: "loop"; body: Statement[] }
  | { op: "break" | "continue" | "return" }
  /** Stores a number in a selector. Each is set before it is tested. */
  | { op: "set"; var: string; value: number }
  /** Moves the values of phis, all at once; with `edge`, only if the last block picked that one. */
  | { op: "copy"; edge?: number; to: string[]; from: string[] };

export type Test =
  /** Whether the block, which is the last one run, picked one of these indices of `successors`. */
  { block: string; edges: number[] } | { var: string; equals: number };

export interface LintOptions extends Omit<Options, "function"> {
  only?: FindingKind[];
}

export type FindingKind =
  "invalid" | "miscompile" | "refusal" | "log" | "wave" | "depth" | "reader";

export interface Linted {
  findings: Finding[];
  /** The parts of the file that could not be read, and so were not checked. */
  problems: Problem[];
}

export interface Finding {
  function: string;
  kind: FindingKind;
  severity: "error" | "warning" | "note";
  /** Names and code stand in backticks. */
  message: string;
  /** In the file or, for a binary, in its disassembly. */
  line: number | undefined;
  column: number | undefined;
  /** In the original source, if debug information tells. */
  source: { file: string; line: number } | undefined;
  block: string | undefined;
  /** The blocks of a path that shows the fault. */
  witness: string[];
  fix: string | undefined;
}

export type Conclusion = "alike" | "different" | "undecided";

export interface Report {
  kind: Conclusion;
  functions: Compared[];
  /** What keeps the files from being called alike, apart from those functions. */
  doubts: string[];
}

export interface Compared {
  name: string;
  kind: Conclusion;
  /** If they are alike, how many more of each thing `after` has. */
  overhead:
    | Record<"flags" | "stores" | "tests" | "loops" | "blocks" | "copies" | "duplicates", number>
    | undefined;
  /** Otherwise, what differs or why that is undecided. */
  reason: string | undefined;
  /** If they differ, each side's way there. */
  before: Path | undefined;
  after: Path | undefined;
}

export interface Path {
  blocks: string[];
  /** The line of the file at which it ends. */
  line: number | undefined;
}

export interface Repaired {
  /** With no changes, the same as the input. */
  bytes: Uint8Array;
  /** Each warning names a wave operation whose lanes the input left open. */
  changes: { function: string; message: string; warnings: string[] }[];
}

/** Why some input was not read. Lines and columns count from 1. */
export interface Problem {
  message: string;
  help: string;
  line: number | undefined;
  column: number | undefined;
  /** Of two files that `check` was given, the one at fault. */
  side?: "before" | "after";
}

export interface Outcome {
  name: string;
  /** What the reader ignored or had to choose, and whether node splitting fell back. */
  notes: string[];
  /** The graph after switch ladders and repairs, entry first. */
  blocks: Block[];
  /** The reachable blocks, as placed. */
  order: string[];
  /** By loop number. */
  intervals: Interval[];
  /** The optimised program, with its launchers and trampolines marked. */
  program: Row[];
  /** The same, with the selector's stores and tests spelled out. */
  lowered: Row[];
  counts: Counts;
}

export interface Block {
  name: string;
  /** A branch lists its true target first. */
  successors: string[];
  /** The immediate dominator. The entry and unreachable blocks have none. */
  dominator: string | undefined;
  /** A ladder or a repair added the block. */
  invented: boolean;
  /** The block that node splitting made this one a copy of. */
  original: string | undefined;
}

/** The positions of `order` from `begin` up to, but without, `end`. */
export interface Interval {
  begin: number;
  end: number;
  synthetic: boolean;
}

/** A line of a program. Nesting is a number, so any depth is safe to copy and to serialize. */
export interface Row {
  depth: number;
  text: string;
  /** The block that the line runs. */
  block: string | undefined;
  mark: "launcher" | "trampoline" | undefined;
}

export interface Counts {
  naturalLoops: number;
  syntheticLoops: number;
  trampolines: number;
  /** The blocks that node splitting added. */
  copies: number;
  /** Synthetic loops, selector stores and selector tests together. */
  overhead: number;
  depth: number;
  repairs: number;
}

export interface Step {
  stage: string;
  /** Names and code stand in backticks. */
  sentence: string;
  /** The step changes nothing. */
  quiet: boolean;
  /** While ordering, the blocks that wait to be placed. */
  ready: string[];
  /** The program so far. */
  program: Row[];
}

export interface Verdict {
  kind: "equivalent" | "different" | "unchecked";
  sentence: string;
}
