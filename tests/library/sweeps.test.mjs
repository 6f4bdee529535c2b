import assert from "node:assert/strict";
import { test } from "node:test";
import { run, sceneAt, sweep } from "descent-lab";
import { assertClose, formula, sceneOf } from "./support.mjs";
import { assertSameEnd, bowl, dials, every, himmelblau, line, neuron, only, high, low } from "./survey-support.mjs";

test("a cell of a hyperparameter map equals the scene that it loads, whatever the axes", async () => {
  const decaying = { method: "nag", lr: { kind: "cosine", initial: 0.05, min: 0.01, period: 40 } };
  const constant = `constants.${Object.keys(dials.problem.constants)[0]}`;
  const holed = sceneOf(
    formula("x^2 + sqrt(a + y) + y^2/a", { constants: { a: 1 } }),
    [1, 1],
    { method: "newton" },
    40,
  );
  for (const [scene, x, y] of [
    [bowl, { key: "lr" }, { key: "beta" }],
    [only(bowl, { method: "adam", lr: 0.1 }), { key: "beta2" }, { key: "eps" }],
    [only(bowl, decaying), { key: "lr" }, { key: "lr.period" }],
    [only(bowl, { method: "gd", lr: { kind: "armijo" } }), { key: "lr.c" }, { key: "start.y" }],
    [
      only(bowl, { method: "momentum", lr: 0.05, beta: { kind: "sutskever", max: 0.9 } }),
      { key: "beta.max" },
      { key: "lr" },
    ],
    [sceneOf(himmelblau, [0, 0], { method: "lbfgs" }, 30), { key: "memory" }, { key: "start.x" }],
    [only(line, { method: "gd", lr: 0.1 }, { steps: 60 }), { key: "lr" }, { key: "batch.size" }],
    [only(line, { method: "momentum", lr: 0.1 }, { steps: 60 }), { key: "batch.size" }, { key: "beta" }],
    [dials, { key: constant }, { key: "lr" }],
    [holed, { key: "constants.a", from: -2, to: 2 }, { key: "damping" }],
  ]) {
    const options = { x: { ...x, count: 21 }, y: { ...y, count: 15 } };
    const found = await sweep(scene, options);
    const nx = found.x.values.length;
    for (const cell of every(found.steps.length, 8)) {
      const loaded = await sceneAt(scene, options, found.x.values[cell % nx], found.y.values[Math.floor(cell / nx)]);
      assertSameEnd(found, cell, (await run(loaded)).runs[0], loaded.start, `${x.key} × ${y.key}`);
    }
  }
});

const root = Math.sqrt(high / low);
const nesterovRoot = Math.sqrt((3 * high) / low + 1);

for (const [method, limitAt, optimum] of [
  [
    "momentum",
    (beta) => (2 * (1 + beta)) / high,
    [4 / (Math.sqrt(low) + Math.sqrt(high)) ** 2, ((root - 1) / (root + 1)) ** 2],
  ],
  [
    "nag",
    (beta) => (2 * (1 + beta)) / (high * (1 + 2 * beta)),
    [4 / (3 * high + low), (nesterovRoot - 2) / (nesterovRoot + 2)],
  ],
]) {
  test(`on the bowl, the measured map of ${method} agrees with its stability boundary and optimum`, async () => {
    const axes = {
      x: { key: "lr", from: 0.005, to: 0.21, count: 124 },
      y: { key: "beta", from: 0, to: 0.9, count: 91 },
    };
    const { x, y, status, best, theory } = await sweep(
      only(bowl, { method, lr: 0.01 }, { steps: 20_000, tolerance: 1e-12 }),
      axes,
    );
    for (const at of every(theory.boundary.length, 2))
      assertClose(theory.boundary[at], limitAt(theory.boundary[at + 1]));
    assertClose(theory.optimum, optimum, 1e-6);
    status.forEach((ending, cell) => {
      const share = x.values[cell % 124] / limitAt(y.values[Math.floor(cell / 124)]);
      if (Math.abs(share - 1) > 0.01) assert.equal(ending, share < 1 ? "converged" : "diverged");
    });
    // A finite run favours a little more momentum than the limit does, where a repeated root slows the start.
    assertClose(x.values[best % 124], optimum[0], 0.005);
    assertClose(y.values[Math.floor(best / 124)], optimum[1], 0.04);
  });
}

test("the measured map of gd agrees with theory as a constant changes the curvature", async () => {
  const scene = sceneOf(
    formula("x^2/2 + k y^2/2", { constants: { k: 5 } }),
    [1, 1],
    { method: "gd", lr: 0.1 },
    30_000,
    { tolerance: 1e-10 },
  );
  const axes = {
    x: { key: "lr", from: 0.01, to: 1.1, scale: "linear", count: 219 },
    y: { key: "constants.k", from: 2, to: 10, count: 9 },
  };
  const { x, y, status, steps, theory, best } = await sweep(scene, axes);
  for (const at of every(theory.boundary.length, 2)) {
    assertClose(theory.boundary[at], 2 / theory.boundary[at + 1]);
    assertClose(theory.optimum[at], 2 / (1 + theory.optimum[at + 1]), 1e-9);
  }
  y.values.forEach((k, row) => {
    const counts = Array.from(x.values, (lr, column) => {
      if (Math.abs((lr * k) / 2 - 1) > 0.01)
        assert.equal(status[219 * row + column], lr < 2 / k ? "converged" : "diverged");
      return status[219 * row + column] === "converged" ? steps[219 * row + column] : Infinity;
    });
    assertClose(x.values[counts.lastIndexOf(Math.min(...counts))], 2 / (1 + k), 0.012);
  });
  assert.equal(best, undefined);
  for (const other of [
    only(bowl, { method: "adam", lr: 0.1 }),
    neuron,
    only(line, { method: "gd", lr: 0.1, batch: { size: 5 } }, { steps: 5 }),
  ])
    assert.equal((await sweep(other, { x: { count: 3 }, y: { count: 3 } })).theory, undefined);
});
