import assert from "node:assert/strict";
import { test } from "node:test";
import { basins, catalogue } from "descent-lab";
import fc from "fast-check";
import { assertClose, assertRoundsTo, formula, preset, runOne } from "./support.mjs";
import { assertSameEnd, every, himmelblau, neuron, node } from "./survey-support.mjs";

async function assertCellsAreRuns(request, stride) {
  const found = await basins(request);
  const {
    problem,
    window,
    size: [nx, ny],
    steps,
    tolerance,
    run: oneRun,
  } = request;
  for (const cell of every(nx * ny, stride)) {
    const start = [node(window[0], window[1], cell % nx, nx), node(window[2], window[3], Math.floor(cell / nx), ny)];
    const single = await runOne(problem, start, oneRun, steps, { tolerance });
    assertSameEnd(found, cell, single, start, JSON.stringify([problem.formula, oneRun]));
  }
  return found;
}

test("a start of a basin map equals the single run from it, for every method and kind of step", async () => {
  // It has a hole, a cliff and a minimum, so runs end at all times and in all ways.
  const rough = formula("x^2 + cos(2y) + sin(x y)/2 + y^2/9 + log(x + 2) - exp(y - 3)^2");
  const fit = { ...neuron.problem, data: { x: [0.5, 2.5, 1, -1, 2], y: [0.2, 0.9, 0.4, 0.1, 0.7] } };
  const seen = new Set();
  for (const { key: method, stepSize, takesSearch, needsLeastSquares, parameters } of (await catalogue()).methods) {
    const plain = { method, ...(stepSize === "required" ? { lr: 0.1 } : {}) };
    const decays = { kind: "on-rise", initial: 0.8, factor: 0.01 };
    const cases = [
      [fit, plain],
      ...(needsLeastSquares ? [] : [[rough, plain]]),
      ...(stepSize === "own"
        ? []
        : [
            [rough, { method, lr: decays }],
            [fit, { ...plain, batch: { size: 2 } }],
          ]),
      ...(takesSearch ? ["armijo", "exact"].map((kind) => [rough, { method, lr: { kind } }]) : []),
      ...(parameters[0]?.schedulable ? [[rough, { ...plain, beta: { kind: "inverse", initial: 0.9, k: 0.1 } }]] : []),
    ];
    for (const [problem, oneRun] of cases) {
      const request = { problem, window: [-3, 3, -4, 5], size: [23, 15], steps: 90, tolerance: 1e-3, run: oneRun };
      for (const status of (await assertCellsAreRuns(request, 11)).status) seen.add(status);
    }
  }
  assert.deepEqual([...seen].sort(), ["converged", "diverged", "max-steps", "stalled", "undefined"]);
});

test("it does with so many rows that they, and not the starts, fill the lanes", async () => {
  const x = every(301, 1).map((row) => Math.sin(row));
  for (const loss of ["squared", "logistic"]) {
    const problem = {
      ...neuron.problem,
      loss,
      data: { x, y: x.map((value, row) => Number(value > Math.cos(3 * row))) },
    };
    for (const oneRun of [
      { method: "gd", lr: 0.01 },
      { method: "newton" },
      { method: "gd", lr: 0.1, batch: { size: 150 } },
    ])
      await assertCellsAreRuns(
        { problem, window: [-2, 2, -2, 2], size: [9, 9], steps: 30, tolerance: 1e-3, run: oneRun },
        7,
      );
  }
});

test("it still does once a formula has run long enough to be compiled", async () => {
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 5, depthSize: "large" },
      fc.constantFrom("x", "y", "x", "y", "0.3", "2"),
      fc
        .tuple(tie("term"), fc.constantFrom("+", "-", "*", "/"), tie("term"))
        .map(([a, sign, b]) => `(${a} ${sign} ${b})`),
      fc.tuple(tie("term"), fc.constantFrom("+", "*"), tie("term")).map(([a, sign, b]) => `(${a} ${sign} ${b})^2`),
      fc
        .tuple(
          fc.constantFrom("sin", "cos", "sigmoid", "abs", "sqrt", "exp", "-", "relu", "softplus", "tanh", "sign"),
          tie("term"),
        )
        .map(([name, a]) => `${name}(${a})`),
      fc.tuple(fc.constantFrom("min", "max"), tie("term"), tie("term")).map(([name, a, b]) => `${name}(${a}, ${b})`),
      fc.tuple(tie("term"), tie("term")).map(([a, b]) => `sqrt(${a}^2 + ${b}^2)`),
    ),
  }));
  const { Module } = WebAssembly;
  let compiled = 0;
  WebAssembly.Module = new Proxy(Module, { construct: (_, parts) => (compiled++, new Module(...parts)) });
  const check = async (a, b) => {
    const problem = formula(`${a} + ${b} + x y`);
    const request = {
      problem,
      window: [-2, 2, -1, 3],
      size: [80, 80],
      steps: 100,
      tolerance: 0,
      run: { method: "adam", lr: 0.01 },
    };
    await assertCellsAreRuns(request, 499);
  };
  await fc
    .assert(fc.asyncProperty(term, term, check), { seed: 6, numRuns: 60 })
    .finally(() => (WebAssembly.Module = Module));
  assert.ok(compiled > 60, `${compiled} kernels`);
});

test("Himmelblau's function has four basins, four saddles and a maximum", async () => {
  const request = {
    problem: himmelblau,
    window: [-5, 5, -5, 5],
    size: [40, 40],
    steps: 500,
    run: { method: "gd", lr: 0.005 },
  };
  const { places, basin, end, status } = await basins(request);
  const pointsOf = (kind) => places.filter((place) => place.kind === kind).map(({ point }) => point);
  assertClose(
    pointsOf("minimum")
      .sort(([a], [b]) => a - b)
      .flat(),
    [-3.77931, -3.283186, -2.805118, 3.131313, 3, 2, 3.584428, -1.848127],
    1e-6,
  );
  assertClose(pointsOf("maximum").flat(), [-0.270845, -0.923039], 1e-6);
  assert.equal(pointsOf("saddle").length, 4);
  assert.deepEqual(new Set(status), new Set(["converged"]));
  basin.forEach((place, cell) => assertClose(end.subarray(2 * cell, 2 * cell + 2), places[place].point, 1e-6));
  const raw = await basins({ ...request, run: { method: "newton", hessian: "raw" } });
  assert.equal(new Set(raw.basin.filter((place) => place >= 0)).size, 9);
});

test("kinks, flats, level valleys and minima out of view are each sorted as they should be", async () => {
  const map = (text, window = [-2, 2.1, -2, 2.1]) =>
    basins({ problem: formula(text), window, size: [12, 12], steps: 3000, run: { method: "gd", lr: 0.02 } });
  const kinds = async (...parts) => (await map(...parts)).places.map(({ kind }) => kind).sort();
  assert.deepEqual(await kinds("abs(x) + abs(y)"), ["minimum"]);
  assert.deepEqual(await kinds("x^4 + y^4"), ["flat"]);
  assert.deepEqual(await kinds("x + y"), []);
  assert.deepEqual(await kinds("1/x + y^2"), []);
  assert.deepEqual(await kinds("(x^2 + y^2 - 1)^2"), ["maximum"]);
  const outside = await map("(x - 9)^2 + y^2");
  assertClose(
    outside.places.flatMap(({ point }) => point),
    [9, 0],
    1e-5,
  );
  assert.deepEqual(new Set(outside.basin), new Set([0]));
});

test("the quartic's maximum divides its basins, and more variables take a slice", async () => {
  const { problem } = await preset("quartic");
  const found = await basins({
    problem,
    window: [-6, 2, 0, 1],
    size: [801, 1],
    steps: 2000,
    run: { method: "gd", lr: 0.002 },
  });
  found.basin.forEach((place, cell) =>
    assertRoundsTo(found.places[place].point[0], node(-6, 2, cell, 801) < -1.432112 ? "-4.480268" : "0.662381"),
  );
  const slice = {
    problem: formula("x^2 + y^2 + (z^2 - 1)^2"),
    window: [-1, 1, -1, 1],
    size: [3, 3],
    steps: 500,
    run: { method: "gd", lr: 0.1 },
  };
  assertClose((await basins({ ...slice, through: [0, 0, -0.2] })).end.subarray(0, 3), [0, 0, -1], 1e-6);
  await assert.rejects(basins(slice), /through: This problem has 3 variables/);
});
