// Assembles WebAssembly text, and runs a module against the graph that it was made from.
import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";
import binaryen from "binaryen";

/** @typedef {number[][]} Graph Each block's targets, as indices. */

/** The JavaScript package, as `./run package` leaves it. */
export const structurizer = await import(
  pathToFileURL(path.join(import.meta.dirname, "../../target/npm/structurizer.js")).href
);

/** @param {string} text */
export function assemble(text) {
  const module = binaryen.parseText(text);
  const bytes = module.emitBinary();
  module.dispose();
  return bytes;
}

/** Gives numbers below a bound. @param {number} seed */
export function random(seed) {
  let state = seed;
  return (/** @type {number} */ bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const ENOUGH = Symbol("the walk is long enough");

/**
 * Takes random edges, and holds each call of `visit` and the return to the graph.
 * @param {Uint8Array} bytes @param {Graph} graph @param {number} walks
 */
export function assertFollows(bytes, graph, walks) {
  const below = random(graph.length);
  /** @type {number | undefined} */
  let next;
  let steps = 0;
  /** @param {number} number */
  const visit = (number) => {
    assert.equal(number - 1, next);
    if (++steps > 200) throw ENOUGH;
    const edge = below(graph[number - 1].length);
    next = graph[number - 1][edge];
    return edge;
  };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), {
    env: { visit },
  });
  for (let walk = 0; walk < walks; walk++) {
    [next, steps] = [0, 0];
    try {
      /** @type {() => void} */ (exports.main)();
      assert.equal(next, undefined, "it returns too early");
    } catch (error) {
      if (error !== ENOUGH) throw error;
    }
  }
}
