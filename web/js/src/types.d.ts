/** Why some input was not read. Lines and columns count from 1. */
export interface Problem {
  message: string;
  help: string;
  line: number | undefined;
  column: number | undefined;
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
