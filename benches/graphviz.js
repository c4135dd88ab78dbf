// Lays out one DOT graph per line of standard input, and prints each in Graphviz's plain format.
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";
import { instance } from "@viz-js/viz";

/** On some real graphs it never finishes. */
const PATIENCE_MS = 5000;

let graphviz = await instance();
for await (const graph of createInterface({ input: process.stdin })) {
  try {
    const render = () => graphviz.renderString(graph, { format: "plain" });
    console.log(runInNewContext("render()", { render }, { timeout: PATIENCE_MS }).trim());
  } catch {
    console.log("failed\nstop");
    graphviz = await instance();
  }
}
