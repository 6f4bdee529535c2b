import assert from "node:assert/strict";
import { test } from "node:test";
import { findStepSize, run, tune } from "descent-lab";
import { assertClose, formula, sceneOf } from "./support.mjs";
import { bowl, neuron, only, high, low } from "./survey-support.mjs";

test("the finder tries the powers of ten, widens them if it must, and then closes in", async () => {
  const found = await findStepSize(only(bowl, { method: "gd", lr: 0.001 }));
  assert.deepEqual([...found.lr.subarray(0, found.coarseCount)], [1e-4, 1e-3, 0.01, 0.1, 1]);
  assertClose(found.best.lr, 2 / (low + high), 0.004);
  assert.equal((await run(only(bowl, found.best.run))).runs[0].lr.length, found.best.steps);
  for (const scale of [1e9, 1e-4]) {
    const { best } = await findStepSize(sceneOf(formula(`${scale} x^2/2`), [1], { method: "gd", lr: 1 }, 30));
    assertClose(best.lr * scale, 1, 0.04);
  }
  assert.equal((await findStepSize(sceneOf(formula("sqrt(x)"), [-1], { method: "gd", lr: 1 }, 30))).best, undefined);
});

test("the finder is not taken in by a leap onto a plateau", async () => {
  const { best } = await findStepSize(only(neuron, { method: "gd", lr: 1 }));
  assert.ok(best.loss < 1e-6, `${best.loss} at ${best.lr}`);
});

test("tuning improves every run that has a step size, and keeps what else it has", async () => {
  const runs = [
    { method: "gd", lr: 0.01, label: "mine", start: [2, 2] },
    { method: "momentum", lr: 0.01, form: "inside" },
    { method: "adam", lr: { kind: "exponential", initial: 0.01, k: 0.01 } },
    { method: "bfgs" },
  ];
  const scene = { ...bowl, steps: 400, runs };
  const tuned = await tune(scene);
  const [before, after] = [(await run(scene)).runs, (await run(tuned.scene)).runs];
  for (const index of [0, 1, 2]) {
    assert.deepEqual([after[index].status, after[index].lr.length], ["converged", tuned.best[index].steps]);
    assert.ok(after[index].lr.length < before[index].lr.length);
  }
  const [gd, momentum, adam, bfgs] = tuned.scene.runs;
  assert.deepEqual(
    [gd.label, gd.start, momentum.form, momentum.beta, adam.lr.k, bfgs],
    ["mine", [2, 2], "inside", 0.3, 0.01, runs[3]],
  );
  assert.deepEqual((await tune({ ...scene, runs: [] })).best, []);
});
