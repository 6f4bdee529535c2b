/** One job at one size in a process of its own, so that its peak memory can be told. With no arguments, lists the jobs. */
import { contours, evaluate, run } from "descent-lab";
import { readTable } from "../../web/data/table.ts";
import { valuesOf } from "../../web/data/values.ts";
import { fragmentOf, readScene } from "../../web/share/link.ts";
import { race } from "./timing.mjs";

const rowsOf = (count) => {
  const x = Float64Array.from({ length: count }, (_, row) => 3 * Math.sin(row));
  return { x, y: x.map((value, row) => Number(value + Math.cos(7 * row) > 0.3)) };
};
const fitOf = (count) => ({ kind: "fit", model: "sigmoid(w x + b)", parameters: ["w", "b"], data: rowsOf(count) });
const bowl = { kind: "formula", formula: "x^2 + 3y^2 + sin(x y)" };
const descent = (problem, start, steps, count = 1) => {
  const runs = Array(count).fill({ method: "adam", lr: 0.01 });
  return () => run({ version: 1, problem, start, steps, tolerance: 0, runs });
};

/** Each has its usual size, and makes the work for a size. */
const jobs = {
  "rows of a fit, 50 steps": [10_000, (rows) => descent(fitOf(rows), [0, 0], 50)],
  "rows of a network, 5 steps": [
    10_000,
    (rows) => descent({ kind: "network", hidden: [16, 16], data: rowsOf(rows) }, undefined, 5),
  ],
  "rows of a CSV file": [
    10_000,
    (rows) => {
      const text = `x;y\n${Array.from(rowsOf(rows).x, (x) => `${x};${x * x}`.replaceAll(".", ",")).join("\n")}`;
      return () => valuesOf(...((table) => [table, table.columns, {}])(readTable(text)));
    },
  ],
  "terms of a formula, with its Hessian": [
    400,
    (terms) => () =>
      evaluate(
        { kind: "formula", formula: Array.from({ length: terms }, (_, k) => `sin(${k}x+y)^2`).join("+") },
        [1, 2],
      ),
  ],
  "dimensions, 1,000 steps": [
    100,
    (dimension) => descent({ kind: "quadratic", spectrum: { dimension, min: 1, max: 9 } }, undefined, 1000),
  ],
  "runs of 10,000 steps": [10, (count) => descent(bowl, [1, 2], 10_000, count)],
  steps: [100_000, (steps) => descent(bowl, [1, 2], steps)],
  "cells of a grid, in 20 levels": [
    250_000,
    (cells) => () =>
      contours({
        problem: bowl,
        window: [-3, 3, -3, 3],
        size: Array(2).fill(Math.round(cells ** 0.5)),
        levels: { count: 20 },
      }),
  ],
  "rows in a link, there and back": [
    2000,
    (rows) =>
      (
        (scene) => () =>
          readScene(fragmentOf(scene))
      )({ problem: fitOf(rows) }),
  ],
};

const [name, size] = process.argv.slice(2);
if (name === undefined) console.log(JSON.stringify(Object.entries(jobs).map(([key, [usual]]) => [key, usual])));
else {
  await jobs[name][1](Math.ceil(size / 50))();
  const work = jobs[name][1](Number(size));
  globalThis.gc();
  const before = process.memoryUsage.rss();
  let peak = 0;
  const once = async () => {
    const kept = await work();
    peak ||= process.memoryUsage.rss();
    return kept;
  };
  const [ms] = await race([once], 5);
  console.log(JSON.stringify({ ms, mb: Math.max(0, peak - before) / 1e6 }));
}
