// Numbers from the books and courses that the presets come from, computed apart from this project.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, assertRoundsTo, pointAt, preset, runOne } from "./support.mjs";

const from = async (key, run, steps, more) => {
  const { problem, start } = await preset(key);
  return runOne(problem, start, run, steps, more);
};

test("the textbook bowl", async () => {
  const plain = await from("bowl", { method: "gd", lr: 0.085 }, 500);
  assertClose(plain.theta.slice(2, 6), [-1.98, 1.21, -1.32125, -0.4237]);
  assertClose(pointAt(plain, -1), [97 / 39, 1 / 39], 1e-6);
  assertRoundsTo(plain.loss.at(-1), "-6.256410");
  assert.equal(plain.lr.length, 90);
  assert.equal((await from("bowl", { method: "gd", lr: { kind: "exact" } }, 500)).lr.length, 49);
  assert.equal((await from("bowl", { method: "gd", lr: 0.0997 }, 1e5)).status, "converged");
  assert.equal((await from("bowl", { method: "gd", lr: 0.0999 }, 1e5)).status, "diverged");
});

test("the forms of momentum differ as course notes do", async () => {
  const second = async (run) => pointAt(await from("bowl", { beta: 0.9, ...run }, 2), 2);
  assertClose(await second({ method: "nag", lr: 0.05 }), [-1.4975, 0.243]);
  assertClose(await second({ method: "nag", lr: 0.05, form: "unscaled" }), [-3.635, -22.5]);
  const lr = { kind: "inverse", initial: 0.085, k: 1 };
  assertClose(await second({ method: "momentum", lr, form: "inside" }), [-0.732625, 2.38215]);
  assertClose(await second({ method: "momentum", lr }), [-1.191625, 1.38765]);
});

test("the quartic's maximum divides its basins", async () => {
  const { problem } = await preset("quartic");
  const endFrom = async (start) => (await runOne(problem, [start], { method: "gd", lr: 0.01 }, 1000)).theta.at(-1);
  assertRoundsTo(await endFrom(-1.4322), "-4.480268");
  assertRoundsTo(await endFrom(-1.432), "0.662381");
});

test("the sigmoid neuron", async () => {
  const firstUnder = async (run) => (await from("neuron", run, 400)).loss.findIndex((loss) => loss < 1e-4);
  assert.equal(await firstUnder({ method: "gd", lr: 1 }), 276);
  assert.equal(await firstUnder({ method: "momentum", lr: 1 }), 161);
  assert.equal(await firstUnder({ method: "nag", lr: 1 }), 96);
  assert.equal(await firstUnder({ method: "gd", lr: { kind: "candidates", values: [0.1, 0.5, 1, 5, 10] } }), 29);
  assertClose(
    pointAt(await from("neuron", { method: "lm" }, 400, { tolerance: 1e-10 }), -1),
    [1.791759, -2.282174],
    1e-6,
  );
});

test("the zigzag", async () => {
  const result = await from("zigzag", { method: "gd", lr: { kind: "exact" } }, 20);
  for (let k = 0; k <= 20; k++) assertClose(pointAt(result, k), [10 * (9 / 11) ** k, (-9 / 11) ** k], 1e-8);
});

test("the three exponentials", async () => {
  const best = 2 * Math.SQRT2 * Math.exp(-0.1);
  assertRoundsTo(best, "2.559267");
  const { loss } = await from("exponentials", { method: "gd", lr: { kind: "armijo", c: 0.1, shrink: 0.7 } }, 20);
  assert.equal((loss[20] - best).toPrecision(3), "2.24e-7");
});

test("the noisy line", async () => {
  assertClose(pointAt(await from("line", { method: "newton" }, 5), -1), [2.770113, 4.215096], 1e-6);
  assert.equal((await from("line", { method: "lm" }, 1)).status, "converged");
  assert.equal((await from("line", { method: "gd", lr: 0.5 }, 5000)).status, "diverged");
  const { problem, start } = await preset("line");
  assert.equal(
    (await runOne({ ...problem, loss: "half-squared" }, start, { method: "gd", lr: 0.5 }, 5000)).status,
    "converged",
  );
});
