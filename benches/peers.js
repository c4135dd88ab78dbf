// Other layout libraries, each run in a page of its own on a graph of empty blocks.
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "../tests/browser/harness.js";

const PATIENCE_MS = 6000;

/** @typedef {{ nodes: string[], edges: string[][] }} Graph */
/** @typedef {(library: any, graph: Graph) => Promise<() => unknown>} Preparation */

/** Each gets its library and a graph ready, and gives the call to time. */
export const PEERS = /** @type {Record<string, [string, string, Preparation]>} */ ({
  Graphviz: [
    "@viz-js/viz/dist/viz-global.js",
    "Viz",
    async (Viz, { edges }) => {
      const graphviz = await Viz.instance();
      const lines = edges.map((edge) => edge.join(" -> "));
      const dot = `digraph { node [shape=box label=""]; ${lines.join("; ")} }`;
      return () => graphviz.renderString(dot, { format: "plain" });
    },
  ],
  dagre: [
    "@dagrejs/dagre/dist/dagre.min.js",
    "dagre",
    async (dagre, { nodes, edges }) => {
      const graph = new dagre.graphlib.Graph().setGraph({});
      for (const node of nodes) graph.setNode(node, { width: 60, height: 28 });
      for (const [from, to] of edges) graph.setEdge(from, to, {});
      return () => dagre.layout(graph);
    },
  ],
  elkjs: [
    "elkjs/lib/elk.bundled.js",
    "ELK",
    async (ELK, { nodes, edges }) => {
      const graph = {
        id: "root",
        layoutOptions: { "elk.algorithm": "layered", "elk.direction": "DOWN" },
        children: nodes.map((id) => ({ id, width: 60, height: 28 })),
        edges: edges.map(([from, to], id) => ({ id: `e${id}`, sources: [from], targets: [to] })),
      };
      const elk = new ELK();
      return () => elk.layout(graph);
    },
  ],
});

/** @param {string} text In the graph notation, with numbers for names. @returns {Graph} */
function parse(text) {
  const lines = text.trim().split("\n");
  const blocks = lines.map((line) => [...line.matchAll(/\d+/g)].map(([name]) => name));
  return {
    nodes: blocks.map(([name]) => name),
    edges: blocks.flatMap(([from, ...targets]) => [...new Set(targets)].map((to) => [from, to])),
  };
}

/**
 * The best of up to five runs in milliseconds, or why there is none.
 * @param {import("playwright-core").Browser} browser @param {string} peer @param {string} text
 * @returns {Promise<number | string>}
 */
export async function timePeer(browser, peer, text) {
  const [script, library, prepare] = PEERS[peer];
  const page = await browser.newPage();
  // Viz.js needs a base address to start, though it fetches nothing.
  await page.setContent('<base href="file:///">');
  await page.addScriptTag({ path: path.join(root, "node_modules", script) });
  const run = `(async () => {
    const layOut = await (${prepare})(${library}, ${JSON.stringify(parse(text))});
    const start = performance.now();
    await layOut();
    return performance.now() - start;
  })()`;
  /** @type {number[]} */
  const times = [];
  const repeat = async () => {
    while (times.length < 5) times.push(await page.evaluate(run));
  };
  const outcome = await Promise.race([
    repeat().catch((error) =>
      /call stack/.test(error.message) ? "stack overflow" : error.message.split("\n")[0],
    ),
    setTimeout(PATIENCE_MS, `over ${PATIENCE_MS / 1000} s`, { ref: false }),
  ]);
  await page.close();
  return times.length > 0 ? Math.min(...times) : String(outcome);
}
