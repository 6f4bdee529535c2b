import { openSite } from "../browser/harness.mjs";
import { preset } from "../library/support.mjs";
import { report } from "./timing.mjs";

const frames = 270;

/**
 * Runs in the page. Each frame it gives one input, waits for the update, and then makes every
 * canvas that changed finish drawing, so that the time includes rasterising.
 */
async function measure(figure, { gesture, frames }) {
  const root = figure.shadowRoot;
  const painted = new Set();
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    painted.add(this.canvas);
    clearRect.apply(this, area);
  };
  const plot = root.querySelector(".map descent-lab-plot");
  const { left, top, width, height } = plot.getBoundingClientRect();
  const wave = (frame) => Math.sin(frame / 15);
  const inputs = {
    start(frame) {
      const at = {
        clientX: left + width * (0.4 + 0.2 * wave(frame)),
        clientY: top + height * (0.4 + 0.2 * wave(1.7 * frame)),
        pointerId: 1,
      };
      root.querySelector(".handle").dispatchEvent(new PointerEvent("pointermove", at));
    },
    constant(frame) {
      const slider = root.querySelector(".problem input[type=range]");
      slider.value = 60 + 40 * wave(frame);
      slider.dispatchEvent(new Event("input"));
    },
    zoom: (frame) =>
      plot.dispatchEvent(
        new WheelEvent("wheel", {
          deltaY: 20 * Math.cos(frame / 15),
          clientX: left + width / 2,
          clientY: top + height / 3,
        }),
      ),
    play() {},
  };
  // Playback moves in its own frame callback, which runs just after the one that starts the clock.
  const times = [];
  let began;
  const startClock = () => (began = performance.now());
  for (let frame = 0; frame < frames; frame++) {
    await new Promise(requestAnimationFrame);
    if (gesture !== "play") startClock();
    else began = window.frameBegan;
    inputs[gesture](frame);
    while (!(await figure.updateComplete));
    if (painted.size === 0) continue;
    for (const canvas of painted) (await createImageBitmap(canvas, 0, 0, 1, 1)).close();
    painted.clear();
    root.querySelector(".bench").getBoundingClientRect();
    times.push(performance.now() - began);
  }
  return times;
}

const site = await openSite();
const [rosenbrock, dials, logistic, line] = await Promise.all(["rosenbrock", "dials", "logistic", "line"].map(preset));
const fourRuns = { ...rosenbrock, steps: 1000, tolerance: 0, runs: [...rosenbrock.runs, { method: "adam", lr: 0.05 }] };
const x = Array.from({ length: 100_000 }, (_, row) => 1 + Math.sin(row));
const data = { x, y: x.map((value, row) => 3 * value + 4 + Math.cos(7 * row)) };
const manyRows = {
  ...line,
  problem: { ...line.problem, data, validation: undefined },
  runs: [{ method: "gd", lr: 0.1, batch: { size: 128 } }],
};
const cases = [
  ["drag the start, 4 runs of 1,000 steps", "start", fourRuns],
  ["drag a formula's constant", "constant", dials],
  [
    "drag a formula's constant, with basins",
    "constant",
    { ...dials, view: { ...dials.view, show: ["basins", "chart"] } },
  ],
  ["zoom", "zoom", rosenbrock],
  ["zoom, logistic loss of 60 rows", "zoom", logistic],
  ["zoom, 100,000 rows", "zoom", manyRows],
  ["drag the start, 100,000 rows", "start", manyRows],
  ["play a network with its decision boundary", "play", await preset("spiral")],
  ["play 100,000 steps", "play", { ...rosenbrock, steps: 100_000, tolerance: 0, runs: [{ method: "gd", lr: 1e-4 }] }],
  [
    "play 100,000 noisy steps",
    "play",
    { ...line, steps: 100_000, runs: [{ method: "gd", lr: 0.1, batch: { size: 1 } }] },
  ],
];

const rows = [];
for (const [name, gesture, scene] of cases) {
  const tab = await site.visit("playground.html", { deviceScaleFactor: 2 });
  await tab.setScene(scene);
  await tab.page.waitForTimeout(700);
  if (gesture === "start") {
    await tab.page.getByRole("button", { name: /^Start, at/ }).hover();
    await tab.page.mouse.down();
  }
  if (gesture === "play") {
    await tab.choose("Playback speed", "4");
    await tab.page.evaluate(() => {
      const mark = () => {
        window.frameBegan = performance.now();
        requestAnimationFrame(mark);
      };
      requestAnimationFrame(mark);
    });
    await tab.button("Play").click();
  }
  const times = (await tab.figure.evaluate(measure, { gesture, frames })).sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * times.length)];
  rows.push({
    name,
    updates: times.length,
    "median, ms": at(0.5),
    "95th percentile, ms": at(0.95),
    "share of a 60 Hz frame": at(0.95) / (1000 / 60),
  });
  await tab.close();
}
await site.close();
report("From input to updated picture, at 1440 × 900 and device pixel ratio 2 (aim: within a frame)", rows);
