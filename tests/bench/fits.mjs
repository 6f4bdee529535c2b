import assert from "node:assert/strict";
import { run } from "descent-lab";
import { race, report } from "./timing.mjs";

/** Descent on a sigmoid neuron's mean squared loss, written out by hand, with the path kept. */
function byHand(xs, ys, size, steps, lr) {
  const path = new Float64Array(2 * (steps + 1));
  let [w, b, first] = [0, 0, 0];
  for (let step = 1; step <= steps; step++) {
    let [dw, db] = [0, 0];
    for (let row = first; row < first + size; row++) {
      const p = 1 / (1 + Math.exp(-(w * xs[row] + b)));
      const slope = 2 * (p - ys[row]) * p * (1 - p);
      dw += slope * xs[row];
      db += slope;
    }
    first = (first + size) % xs.length;
    path[2 * step] = w -= (lr * dw) / size;
    path[2 * step + 1] = b -= (lr * db) / size;
  }
  return path;
}

const rows = [];
for (const [count, size, steps] of [
  [100, 100, 2000],
  [100_000, 100_000, 200],
  [10_000, 50, 100_000],
  [10_000, 1, 300_000],
]) {
  const x = Float64Array.from({ length: count }, (_, row) => 3 * Math.sin(row));
  const y = x.map((value, row) => Number(value + Math.cos(7 * row) > 0.3));
  const problem = { kind: "fit", model: "sigmoid(w x + b)", parameters: ["w", "b"], data: { x, y } };
  const scene = {
    version: 1,
    problem,
    start: [0, 0],
    steps,
    tolerance: 0,
    runs: [{ method: "gd", lr: 0.1, batch: { size, order: "sequential" } }],
  };
  const contenders = [
    async () => (await run(scene, { lossEvery: steps })).runs[0].theta,
    () => byHand(x, y, size, steps, 0.1),
  ];
  assert.ok(Math.abs((await contenders[0]()).at(-1) - contenders[1]().at(-1)) < 1e-9);
  const [ours, theirs] = await race(contenders, 5);
  rows.push({
    name: `${count} rows, ${steps} steps of ${size}`,
    "ours, ms": ours,
    "by hand, ms": theirs,
    "times as fast": theirs / ours,
  });
}
report("Fitting a typed sigmoid model, against JavaScript written for that model alone", rows);
