// The built page in headless Chromium: layout beside its peers, opening, frames, tools and loading.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { App, dist, launch, root, serve } from "../tests/browser/harness.js";
import { PEERS, timePeer } from "./peers.js";
import { timeFirstStep, timeFrames, timeLayouts, timeOpening, timeTask } from "./probes.js";
import { graph, ms, program, row, seed, table } from "./support.js";

/** iongraph is no package, so its figures are quoted: see docs/speed.md. */
const IONGRAPH = new Map([
  [100, 3.6],
  [1000, 51],
]);
const [site, browser] = [await serve(), await launch()];

/** @param {number[]} times @param {number} share */
const quantile = (times, share) =>
  times.toSorted((a, b) => a - b)[Math.round((times.length - 1) * share)];

/** @template T @param {(page: import("playwright-core").Page) => Promise<T>} measure */
async function onFreshPage(measure) {
  const viewport = { width: 1440, height: 900 };
  // Without glides, all that a step costs falls into one frame.
  const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
  await new App(page).visit(site);
  return measure(page).finally(() => page.close());
}

/** @param {import("playwright-core").Page} page @param {string} text @param {string} prefix */
async function open(page, text, prefix) {
  const named = text.replace(/\d+/g, `${prefix}$&`);
  const time = await page.evaluate(timeOpening, { text: named, prefix });
  await new App(page).settled();
  return time;
}

async function layout() {
  const peers = Object.keys(PEERS);
  table("Layout: ours of all views, theirs of the graph alone", [
    "blocks",
    "ours",
    "iongraph",
    ...peers,
  ]);
  for (const blocks of [100, 1000, 10_000]) {
    const text = graph("shader", blocks);
    const ours = await onFreshPage(async (page) => {
      const times = await page.workers()[0].evaluateHandle(timeLayouts);
      for (const prefix of "abcdefghijklmnopqrst") await open(page, text, prefix);
      return Math.min(...(await times.jsonValue()));
    });
    const theirs = [IONGRAPH.get(blocks) ?? "over 30 s"];
    for (const peer of peers) theirs.push(await timePeer(browser, peer, text));
    /** @param {number | string} time */
    const beside = (time) =>
      typeof time === "string" ? time : `${ms(time)} (${(time / ours).toFixed(0)}x)`;
    row([blocks, ms(ours), ...theirs.map(beside)]);
  }
}

async function opening() {
  table("From choosing a file to all views painted", [
    "graph",
    "first file",
    "later files",
    "goal",
  ]);
  /** @type {[string, number, number, string][]} */
  const cases = [
    ["shader", 1000, 5, "100 ms"],
    ["shader", 10_000, 3, "1 s"],
    ["shader", 100_000, 1, "10 s"],
    ["nest", 100_000, 1, "no overflow"],
  ];
  for (const [family, blocks, repeats, goal] of cases) {
    const texts = Array.from({ length: repeats + 1 }, (_, run) => graph(family, blocks, run));
    /** @param {string[]} texts */
    const openInTurn = (texts) =>
      onFreshPage(async (page) => {
        const times = [];
        for (const [run, text] of texts.entries()) {
          // Nobody picks a file sooner, and the browser is still busy with the last one.
          await page.waitForTimeout(1000);
          times.push(await open(page, text, "abcdef"[run]));
        }
        return times;
      });
    const [first, ...later] = await openInTurn(texts);
    const firsts = [first];
    for (const text of texts.slice(2)) firsts.push(...(await openInTurn([text])));
    const medians = [firsts, later].map((times) => ms(quantile(times, 0.5)));
    row([`${family} ${blocks.toLocaleString("en")}`, ...medians, goal]);
  }
}

async function frames() {
  const title =
    "One frame at 10,000 blocks, from the event to the end of painting; the goal is 16 ms";
  table(title, ["action", "median", "9 in 10", "slowest"]);
  await onFreshPage(async (page) => {
    await open(page, graph("shader", 10_000), "a");
    for (const action of /** @type {const} */ (["step", "seek", "pan", "zoom"])) {
      const times = await page.evaluate(timeFrames, action);
      row([action, ...[0.5, 0.9, 1].map((share) => ms(quantile(times, share)))]);
    }
  });
}

/**
 * Uses each tool once, on a graph and then on the SPIR-V that the page exports for it.
 * @param {import("playwright-core").Page} page @param {number} blocks
 */
async function useTools(page, blocks) {
  page.setDefaultTimeout(300_000);
  const [app, cells] = [new App(page), new Map()];
  /** @param {string} name @param {string} result @param {() => Promise<unknown>} act */
  const time = async (name, result, act) => {
    const watch = await page.evaluateHandle(timeTask, result);
    await act();
    const [whole, longest] = await watch.evaluate((it) => it.times);
    cells.set(name, `${ms(whole)}, ${ms(longest)}`);
  };
  /** @param {string | RegExp} name */
  const click = (name) => page.getByRole("button", { name }).last().click();
  await open(page, graph("shader", blocks), "a");
  await app.press("b");
  await time("fold to a neighbourhood", ".folded", () => click("Focus on the selection"));
  await app.press("n", "Escape", "Home", "End");
  await click("Export");
  await time("export the graph as SVG", "main", () => click("Control-flow graph as SVG"));
  await click("Export");
  await time("export SPIR-V", "main", () => click("SPIR-V"));
  const broken = program("spirv", "shader", blocks);
  const structurize = path.join(root, "target/release/structurize");
  const valid = execFileSync(structurize, ["repair", "-"], {
    input: broken,
    maxBuffer: 2 ** 28,
    stdio: "pipe",
  });
  await time("open SPIR-V in Inspect", ".row.statement", () => app.bring({ "a.spv": valid }));
  await page.locator(".strategy > button").click();
  await time("change the strategy", "main[aria-busy=false] .row", () => click(/^ramsey/));
  await app.bring({ "b.spv": broken });
  await time("repair it without merges", "dialog .lines", () => click("Repair the module"));
  await app.press("Escape");
  await time("check the two", ".pair .node", () => app.bring({ before: broken, after: valid }));
  return cells;
}

async function tools() {
  const title = "From a click to the result, and the longest frame meanwhile";
  table(title, ["action", "100 blocks", "10,000"]);
  const small = await onFreshPage((page) => useTools(page, 100));
  const large = await onFreshPage((page) => useTools(page, 10_000));
  for (const [name, cell] of small) row([name, cell, large.get(name)]);
}

/** @param {string} name */
function gzipped(name) {
  const file = gzipSync(readFileSync(path.join(dist, name)));
  /** @type {import("../tests/browser/harness.js").Sender} */
  const send = (response) => response.setHeader("content-encoding", "gzip").end(file);
  return { name, send, bytes: file.length };
}

async function loading() {
  const title = "From the address to a working first step, at 10 Mbit/s and 40 ms, nothing cached";
  table(title, ["host", "sent", "median of 5", "goal"]);
  const files = ["index.html", "structurizer.wasm"].map(gzipped);
  const plain = files.map(({ name }) => ({ bytes: statSync(path.join(dist, name)).size }));
  const compressing = await serve(Object.fromEntries(files.map((it) => [it.name, it.send])));
  for (const { host, url, sent } of [
    { host: "with gzip", url: compressing, sent: files },
    { host: "without", url: site, sent: plain },
  ]) {
    const times = [];
    for (let run = 0; run < 5; run++) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      const session = await page.context().newCDPSession(page);
      const line = { latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
      await session.send("Network.enable");
      await session.send("Network.emulateNetworkConditions", { offline: false, ...line });
      await page.goto(url);
      times.push(await page.evaluate(timeFirstStep));
      await page.close();
    }
    const bytes = sent.reduce((sum, file) => sum + file.bytes, 0);
    row([host, `${Math.round(bytes / 1000)} kB`, ms(quantile(times, 0.5)), "1,500 ms"]);
  }
}

console.log(`\nThe page in Chromium ${browser.version()}, with SEED=${seed}`);
const chosen = process.argv.slice(2);
for (const part of [layout, opening, frames, tools, loading]) {
  if (chosen.length === 0 || chosen.includes(part.name)) await part();
}
await browser.close();
