// Stopwatches that run inside the page or its worker. Each stands alone, as it is sent there as text.

/**
 * Lists the time between the worker's second and third reply to each job: it lays out all views
 * then, and encodes the results.
 */
export function timeLayouts() {
  /** @type {number[]} */
  const times = [];
  const post = self.postMessage.bind(self);
  let [replies, last] = [0, 0];
  /** @param {any} reply @param {any} transfer */
  const timed = (reply, transfer) => {
    replies = reply === null ? 0 : replies + 1;
    if (replies === 3) times.push(performance.now() - last);
    post(reply, transfer);
    last = performance.now();
  };
  Object.assign(self, { postMessage: timed });
  return times;
}

/** @param {{ text: string, prefix: string }} file All its names start with the prefix and a digit. */
export async function timeOpening({ text, prefix }) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("input[type=file]"));
  const chosen = new DataTransfer();
  chosen.items.add(new File([text], `${prefix}.cfg`));
  /** @param {string} pane */
  const isDrawn = (pane) =>
    document.querySelector(`[data-pane=${pane}] [data-block="${prefix}1"]`) !== null;
  const start = performance.now();
  input.files = chosen.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
  while (!["cfg", "dominators", "intervals"].every(isDrawn)) {
    const alert = document.querySelector("[role=alert]");
    if (alert) throw new Error(alert.textContent);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((painted) => setTimeout(painted));
  if (!document.querySelector("[data-pane=structure] .row")) throw new Error("no structure");
  return performance.now() - start;
}

/** @param {"step" | "seek" | "pan" | "zoom"} action */
export async function timeFrames(action) {
  const COUNT = 60;
  const scrubber = /** @type {HTMLInputElement} */ (document.querySelector("input[type=range]"));
  const canvas = /** @type {Element} */ (document.querySelector("[data-pane=cfg] .canvas"));
  const { x, y, width, height } = canvas.getBoundingClientRect();
  /** @param {WheelEventInit} turn */
  const wheel = (turn) => {
    const at = { clientX: x + width / 2, clientY: y + height / 2 };
    canvas.dispatchEvent(new WheelEvent("wheel", { ...at, ...turn, cancelable: true }));
  };
  /** Visits every stage, in no order. @param {number} run */
  const seek = (run) => {
    scrubber.valueAsNumber = Math.floor(((run * 0.618034) % 1) * Number(scrubber.max));
    scrubber.dispatchEvent(new InputEvent("input", { bubbles: true }));
  };
  /** @type {(run: number) => void} */
  const act = {
    step: () => {
      document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }),
      );
    },
    seek,
    pan: () => wheel({ deltaY: 120 }),
    // Out until the whole graph is in sight, and in again.
    zoom: (/** @type {number} */ run) =>
      wheel({ deltaY: run <= COUNT / 2 ? 25 : -25, ctrlKey: true }),
  }[action];
  /** A message posted during a frame arrives once that is painted. @param {() => void} change */
  const frame = async (change) => {
    await new Promise(requestAnimationFrame);
    const [start, { port1, port2 }] = [performance.now(), new MessageChannel()];
    change();
    port1.postMessage(null);
    await new Promise((painted) => Object.assign(port2, { onmessage: painted }));
    return performance.now() - start;
  };
  const times = [];
  for (let run = 1; run <= COUNT; run++) {
    if (action === "step" || run === 1) await frame(() => seek(run + 0.5));
    times.push(await frame(() => act(run)));
  }
  return times;
}

/**
 * Times the next click or choice of files, until no work is left and `result` is painted. The second
 * time is the longest between two frames, for which the page does not respond.
 * @param {string} result
 */
export function timeTask(result) {
  const measure = async () => {
    await new Promise((begun) => {
      for (const kind of ["click", "change"]) addEventListener(kind, begun, true);
    });
    const times = [performance.now()];
    do {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      times.push(performance.now());
    } while (document.querySelector(".work") || !document.querySelector(result));
    const gaps = times.slice(1).map((time, frame) => time - times[frame]);
    return [performance.now() - times[0], Math.max(...gaps)];
  };
  return { times: measure() };
}

/** Steps back as soon as there is a step, and gives the time since navigation once that shows. */
export async function timeFirstStep() {
  const narration = () => document.querySelector("[data-narration]")?.textContent;
  while (!narration()) await new Promise(requestAnimationFrame);
  const first = narration();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true }));
  while (narration() === first) await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return performance.now();
}
