import assert from "node:assert/strict";
import { test } from "node:test";
import {
  basins,
  catalogue,
  cloud,
  evaluate,
  findStepSize,
  gradientVariance,
  run,
  sceneAt,
  sweep,
  tune,
} from "descent-lab";
import fc from "fast-check";
import { assertClose, assertRoundsTo, formula, pointAt, preset, runOne, sceneOf } from "./support.mjs";

const himmelblau = formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2");
const [bowl, line, sharp, neuron, dials] = await Promise.all(["bowl", "line", "sharp", "neuron", "dials"].map(preset));
const only = (scene, oneRun, more) => ({ ...scene, runs: [oneRun], ...more });
const node = (low, high, index, count) => (index === count - 1 ? high : low + (high - low) * (index / (count - 1)));
const every = (count, stride) => Array.from({ length: Math.ceil(count / stride) }, (_, index) => index * stride);

/** Bit for bit. A run that fails at its start has no point of its own, and the survey gives the start. */
function assertSameEnd(found, cell, single, start, note) {
  const hasFailed = ["diverged", "undefined"].includes(single.status);
  assert.deepEqual(
    [
      found.status[cell],
      found.steps[cell],
      pointAt({ theta: found.end, dimension: found.dimension }, cell),
      found.loss[cell],
    ],
    [
      single.status,
      single.lr.length,
      single.theta.length > 0 ? pointAt(single, -1) : [...start],
      hasFailed ? NaN : single.loss.at(-1),
    ],
    `${note}, cell ${cell}`,
  );
}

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
        .tuple(fc.constantFrom("sin", "cos", "sigmoid", "abs", "sqrt", "exp", "-", "relu", "softplus"), tie("term"))
        .map(([name, a]) => `${name}(${a})`),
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

const [low, high] = [11 - Math.sqrt(82), 11 + Math.sqrt(82)];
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

test("each seed of a cloud is the single run with that seed, and the bands are their quantiles", async () => {
  for (const [order, lr, tolerance] of [
    ["shuffle", 0.1, 0.3],
    ["replacement", 0.62, 1e-6],
  ]) {
    const scene = only(
      line,
      { method: "momentum", lr, beta: 0.5, batch: { size: 3, order } },
      { steps: 700, seed: 7, tolerance },
    );
    const found = await cloud(scene, { seeds: 141, at: [0, 1, 33, 700] });
    const singles = await Promise.all(
      every(141, 1).map(async (seed) => (await run({ ...scene, seed: 7 + seed })).runs[0]),
    );
    singles.forEach((single, seed) => assertSameEnd(found, seed, single, scene.start, order));
    found.at.forEach((step, frame) => {
      const last = (single) => Math.min(step, single.lr.length);
      const isLost = (single) => single.status === "diverged" && step > single.lr.length;
      const points = singles.flatMap((single) => (isLost(single) ? [NaN, NaN] : pointAt(single, last(single))));
      assert.deepEqual([...found.points.subarray(282 * frame, 282 * (frame + 1))], points);
      const losses = Float64Array.from(singles, (single) =>
        isLost(single) ? Infinity : single.loss[last(single)],
      ).sort();
      assert.deepEqual(
        Object.values(found.bands).map((band) => band[frame]),
        [7, 35, 70, 105, 133].map((rank) => losses[rank]),
      );
    });
  }
});

test("small batches escape the sharp minimum and large ones do not; a decaying step shrinks the cloud", async () => {
  const shareAt = async (size) =>
    (await cloud(only(sharp, { ...sharp.runs[1], batch: { size } }), { seeds: 100, frames: 2 })).escape;
  const [small, large] = [await shareAt(2), await shareAt(20)];
  assert.ok(small.share > 0.5, `${small.share}`);
  assert.equal(large.share, 0);
  assertClose(small.point, pointAt((await run(sharp)).runs[0], -1), 1e-3);
  const cloudAt = (lr) =>
    cloud(only(line, { method: "gd", lr, batch: { size: 1, order: "replacement" } }, { steps: 3000 }), {
      seeds: 100,
      frames: 3,
    });
  const [steady, decaying] = [await cloudAt(0.05), await cloudAt({ kind: "inverse", initial: 0.05, k: 0.01 })];
  assert.deepEqual([steady.escape.share, steady.spread[0], steady.at.at(-1)], [0, 0, 3000]);
  assert.ok(decaying.spread.at(-1) < steady.spread.at(-1) / 3);
});

test("the variance of a batch's gradient falls as theory says, and vanishes only with all the rows", async () => {
  const { data } = line.problem;
  const rows = await Promise.all(
    data.x.map((x, row) => evaluate({ ...line.problem, data: { x: [x], y: [data.y[row]] } }, [1, 2])),
  );
  const full = (await evaluate(line.problem, [1, 2])).gradient;
  const single = rows.reduce((sum, { gradient: [w, b] }) => sum + (w - full[0]) ** 2 + (b - full[1]) ** 2, 0) / 100;
  const sizes = [1, 10, 50, 100];
  for (const [order, reduction] of [
    ["shuffle", "mean"],
    ["replacement", "mean"],
    ["shuffle", "sum"],
  ]) {
    const scene = only(
      line,
      { method: "gd", lr: 0.1, batch: { size: 5, order } },
      { problem: { ...line.problem, reduction } },
    );
    const { measured, predicted } = await gradientVariance(scene, { point: [1, 2], sizes, draws: 20_000 });
    const expected = sizes.map(
      (size) => (reduction === "sum" ? 1e4 : 1) * (single / size) * (order === "shuffle" ? (100 - size) / 99 : 1),
    );
    assertClose(predicted, expected, 1e-10);
    expected.forEach((value, index) => assert.ok(Math.abs(measured[index] - value) <= 0.05 * value + 1e-18));
  }
});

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
