import assert from "node:assert/strict";
import { test } from "node:test";
import { basins, cloud, findStepSize, gradientVariance, run, sweep } from "descent-lab";
import { bowl, himmelblau, line, only } from "./survey-support.mjs";

test("long work reports its progress, and can be called off", async () => {
  const request = {
    problem: himmelblau,
    window: [-5, 5, -5, 5],
    size: [2000, 2000],
    steps: 1000,
    run: { method: "adam", lr: 0.01 },
  };
  const stop = new AbortController();
  const shares = [];
  const onProgress = (share) => shares.push(share) === 3 && setTimeout(() => stop.abort(new Error("Enough")));
  await assert.rejects(basins(request, { onProgress, signal: stop.signal }), /Enough/);
  assert.ok(shares[0] > 0 && shares[1] > shares[0] && shares.at(-1) < 1);
});

test("bad requests are refused, with the place and the cause", async () => {
  const map = { problem: himmelblau, window: [-5, 5, -5, 5], size: [4, 4], steps: 5, run: { method: "gd", lr: 0.01 } };
  const noisy = only(line, { method: "gd", lr: 0.1, batch: { size: 5 } });
  const wide = { kind: "formula", formula: "x1^2 + x600^2" };
  const view = (sweepView) => run({ ...bowl, view: { sweep: sweepView } });
  for (const [attempt, message] of [
    [() => basins(), /must be an object/],
    [() => basins({ ...map, size: [5000, 4] }), /size\[0\]: .* from 1 to 4097/],
    [() => basins({ ...map, size: [1, 4] }), /size: Must be at least 2 each way/],
    [() => basins({ ...map, run: { method: "gd" } }), /run\.lr: This is missing/],
    [() => basins({ ...map, step: 3 }), /Did you mean "steps"/],
    [
      () => basins({ ...map, problem: wide, through: new Float64Array(600), run: { method: "bfgs" } }),
      /would hold \d+ numbers/,
    ],
    [() => basins({ ...map, problem: wide, through: new Float64Array(600), size: [999, 999] }), /at most \d+ runs/],
    [() => sweep(bowl, { x: { key: "eps" } }), /options\.x\.key: "eps" is unknown\. It must be "lr", "beta"/],
    [() => sweep(bowl, { x: { key: "lr" }, y: { key: "lr" } }), /cannot be varied together with "lr"/],
    [() => sweep(bowl, { y: { key: "beta", to: 1.5 } }), /y\.to: Must be a number from 0 to 1/],
    [() => sweep(bowl, { x: { key: "lr", from: 2, to: 1 } }), /"from" must be below "to"/],
    [() => sweep(bowl, { y: { key: "beta", scale: "log" } }), /log scale must start above 0/],
    [() => sweep(bowl, { run: 9 }), /options\.run/],
    [() => sweep({ ...bowl, runs: [] }), /at least one run/],
    [() => findStepSize(only(line, { method: "lm" })), /takes no step size/],
    [() => cloud(bowl), /kind "fit"/],
    [() => cloud(only(line, { method: "gd", lr: 0.1 })), /no "batch"/],
    [() => cloud(noisy, { at: [3, 2] }), /rising order/],
    [() => cloud({ ...noisy, steps: 9000 }, { seeds: 1e5, frames: 200 }), /Seeds times frames/],
    [() => gradientVariance(noisy, { sizes: [101] }), /from 1 to 100/],
    [() => view({ x: { key: "speed" } }), /view\.sweep\.x\.key/],
    [() => view({ y: { key: "beta", from: 1, to: 0 } }), /view\.sweep\.y\.to/],
    [() => view({ color: "red" }), /"steps" or "loss"/],
  ])
    await assert.rejects(attempt, message);
});
