import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cloud, evaluate, run } from "descent-lab";
import { loadEngine } from "../../wasm/engine.ts";
import { borrowing, Landscape, Race } from "../../wasm/handles.ts";
import { assertClose, formula, pointAt, preset, runOne, sceneOf } from "./support.mjs";

const engine = await loadEngine();
const reference = (name) => JSON.parse(readFileSync(`tests/reference/${name}.json`, "utf8"));
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

test("a network's loss, gradient and Hessian are PyTorch's", async () => {
  const cases = reference("networks");
  assert.equal(cases.length, 9);
  for (const { problem, point, value, gradient, hessian } of cases) {
    const found = await evaluate(problem, point);
    assertClose([found.value, ...found.gradient, ...found.hessian], [value, ...gradient, ...hessian], 1e-11);
  }
});

test("Nelder–Mead takes SciPy's steps, at SciPy's cost", async () => {
  for (const { problem, start, size, theta, losses } of reference("simplex")) {
    const result = await runOne(problem, start, { method: "nelder-mead", size }, theta.length, { tolerance: 0 });
    assertClose(result.theta.subarray(start.length), theta.flat(), 1e-9);
    assert.deepEqual([result.cost.loss.at(-1), result.cost.gradient.at(-1)], [losses, 0]);
  }
  assert.equal(
    (await runOne(formula("|x - 1/3| + |y + 0.7| + x/2"), [1, 1], { method: "nelder-mead" }, 5000)).status,
    "stalled",
  );
});

test("a spectrum of 1,000 curvatures is what it says, turned or not", async () => {
  const spectrum = { dimension: 1000, min: 1, max: 1000, spacing: "even" };
  const [plain, turned] = await Promise.all(
    [false, true].map((isTurned) =>
      runOne({ kind: "quadratic", spectrum, turned: isTurned }, undefined, { method: "gd", lr: 0.001 }, 20),
    ),
  );
  const lossAfter = (steps) =>
    Array.from({ length: 1000 }, (_, i) => ((i + 1) / 2) * (1 - (i + 1) / 1000) ** (2 * steps)).reduce((a, b) => a + b);
  for (const { loss } of [plain, turned]) assertClose([loss[0], loss[20]], [lossAfter(0), lossAfter(20)], 1e-11);
  assert.notDeepEqual(pointAt(turned, 1), pointAt(plain, 1));
  const few = { kind: "quadratic", spectrum: { dimension: 300, min: 1, max: 10 }, turned: true };
  assert.equal((await runOne(few, undefined, { method: "cg", lr: { kind: "exact" } }, 100)).endsAt, "minimum");
});

test("a search that ends for want of digits has converged, in hundreds of variables too", async () => {
  const terms = Array.from({ length: 210 }, (_, i) => `${1 + (i % 5)}(x${i + 1} - 0.3)^2`);
  const result = await runOne(
    formula(`1e8 + ${terms.join(" + ")}`),
    terms.map(() => 1),
    { method: "gd", lr: { kind: "armijo" } },
    2000,
    { tolerance: 1e-4 },
  );
  assert.equal(result.status, "converged");
});

test("each plane has unit axes at right angles, the paths on it, and the function on it", async () => {
  const Q = [
    [4, 1, 0, 0],
    [1, 3, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 9],
  ];
  const scene = {
    version: 1,
    problem: { kind: "quadratic", Q },
    start: [1, 2, 3, 4],
    steps: 30,
    runs: [{ method: "nag", lr: 0.05 }],
  };
  const landscape = new Landscape(engine, scene.problem);
  const race = new Race(engine, scene);
  race.advance();
  const result = race.result(0);
  for (const kind of ["coordinates", "hessian", "paths"]) {
    const { slice, paths, curvatures, shares } = race.plane(kind, [3, 1], 0);
    const { origin, across, up } = slice;
    assertClose([dot(across, across), dot(up, up), dot(across, up)], [1, 1, 0]);
    assertClose(
      paths[0].subarray(10, 12),
      [across, up].map((axis) => dot(axis, pointAt(result, 5))),
    );
    const point = origin.map((value, i) => value + 0.3 * across[i] - 2 * up[i]);
    borrowing(new Landscape(engine, { slice }, landscape), (cut) => {
      assertClose(cut.evaluate([0.3, -2], false).value, landscape.evaluate(point, false).value);
      // It passes through the start, or the run's end.
      const step = kind === "coordinates" ? 0 : 30;
      assertClose(cut.evaluate(paths[0].subarray(2 * step, 2 * step + 2), false).value, result.loss[step]);
    });
    if (kind === "coordinates")
      assert.deepEqual(
        [across, up],
        [
          [0, 0, 0, 1],
          [0, 1, 0, 0],
        ],
      );
    if (kind === "hessian") assertClose([...curvatures, across[2], Math.abs(up[3])].map(Math.abs), [1, 9, 1, 1]);
    if (kind === "paths") assert.ok(shares[0] > shares[1] && shares[1] > 0 && shares[0] + shares[1] < 1);
  }
  for (const each of [race, landscape]) each.dispose();
  // A path that keeps to two coordinates lies wholly in its plane.
  const { shares } = borrowing(
    new Race(engine, { ...scene, start: [0, 0, 3, 4] }),
    (flat) => (flat.advance(), flat.plane("paths", [], 0)),
  );
  assertClose(shares[0] + shares[1], 1);
});

test("a lattice of 4 × 4 values gives a quadratic exactly", () => {
  const f = (x, y) => 3 * x * x - x * y + y * y + x;
  const values = [0, 1, 2, 3].flatMap((y) => [-1, 1, 3, 5].map((x) => f(x, y)));
  borrowing(new Landscape(engine, formula("x^2 + y^2"), 2), (source) =>
    borrowing(new Landscape(engine, { grid: { window: [-1, 5, 0, 3], columns: 4, values } }, source), (grid) =>
      assertClose(grid.sample([0.3, 2.2, 7, -1]).values, [f(0.3, 2.2), f(7, -1)]),
    ),
  );
});

test("a seed of a network's cloud is its single run", async () => {
  const scene = { ...(await preset("xor")), steps: 20 };
  const { loss } = await cloud(scene, { run: 2, seeds: 3, at: [], escape: false });
  assert.equal(loss[2], (await run({ ...scene, seed: 3 })).runs[2].loss.at(-1));
});

test("bad networks and spectra are refused, with the place and the cause", async () => {
  const network = { kind: "network", hidden: [4], data: { make: "moons" } };
  for (const [problem, message] of [
    [{ ...network, hidden: [40, 40] }, /hidden: A problem has 1 to 1000 variables, not 1801/],
    [{ ...network, hidden: [0] }, /hidden\[0\]/],
    [{ ...network, activation: "tan" }, /Did you mean "tanh"/],
    [{ ...network, data: { make: "moons", rows: 1e9 } }, /data\.rows/],
    [{ ...network, data: { y: [1] } }, /needs a column of inputs/],
    [{ ...network, inputs: ["x3"] }, /inputs\[0\]/],
    [{ kind: "quadratic", spectrum: { dimension: 1001, min: 1, max: 2 } }, /spectrum\.dimension/],
    [{ kind: "quadratic", spectrum: { dimension: 5, min: 0, max: 2 } }, /spectrum\.min: Must be a number above 0/],
  ])
    await assert.rejects(runOne(problem, undefined, { method: "gd", lr: 0.1 }, 1), message);
});

test("a network's cloud counts escapes only on request", async () => {
  const scene = sceneOf(
    { kind: "network", hidden: [2], data: { make: "xor", rows: 12 } },
    undefined,
    { method: "gd", lr: 0.1, batch: { size: 2 } },
    5,
  );
  assert.equal((await cloud(scene, { seeds: 3 })).escape, undefined);
  assert.equal((await cloud(scene, { seeds: 3, escape: true })).escape.bottoms.length, 3);
});
