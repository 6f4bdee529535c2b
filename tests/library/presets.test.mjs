import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, presets, run, suggest } from "descent-lab";
import { pointAt, preset, runOne } from "./support.mjs";

const all = await presets();

/** Pairs that do not close 90% of the gap, each with its reason. */
const exceptions = {
  rosenbrock: {
    radam:
      "Its first five steps are not normalised, so the steep walls force a tiny step size, which its warm-up then shrinks further.",
  },
};

/** How much of the way down a run got, to the local minimum that lies below its end. */
async function shareClosed({ problem }, result) {
  const below = await runOne(problem, pointAt(result, -1), { method: "gd", lr: { kind: "exact" } }, 30);
  const bottom = await runOne(problem, pointAt(below, -1), { method: "newton", lr: { kind: "armijo" } }, 200);
  return (result.loss[0] - result.loss.at(-1)) / (result.loss[0] - bottom.loss.at(-1));
}

const [flat, wide] = [true, false].map((isFlat) => all.filter(({ scene }) => scene.start.length <= 2 === isFlat));

test("in many dimensions, a preset's best run cuts the loss to a fifth, on unseen rows too, and each run lowers it", async () => {
  assert.equal(wide.length, 6);
  for (const { key, scene } of wide) {
    const { runs } = await run(scene, { lossEvery: 10 });
    for (const { loss } of runs) assert.ok(loss.at(-1) < loss[0], key);
    assert.ok(
      runs.some(({ loss, validationLoss = loss }) => Math.max(loss.at(-1), validationLoss.at(-1)) < loss[0] / 5),
      key,
    );
  }
});

for (const { key, scene } of flat) {
  test(`${key}: its own runs, and every method as the page starts it, close 90% of the gap`, async () => {
    const isLeastSquares = scene.problem.kind === "fit" && scene.problem.loss !== "logistic";
    const methods = (await catalogue()).methods.filter((method) => isLeastSquares || !method.needsLeastSquares);
    const starting = await Promise.all(methods.map((method) => suggest(scene, { method: method.key })));
    const { runs } = await run({ ...scene, runs: starting });
    const short = [];
    for (const [index, result] of runs.entries())
      if (!((await shareClosed(scene, result)) >= 0.9)) short.push(methods[index].key);
    assert.deepEqual(short, Object.keys(exceptions[key] ?? {}));

    const [xmin, xmax, ymin, ymax] = scene.view.window;
    for (const result of (await run(scene)).runs) {
      const [x, y = result.loss.at(-1)] = pointAt(result, -1);
      assert.ok(x > xmin && x < xmax && y > ymin && y < ymax, `a run ends outside the window, at ${x}, ${y}`);
      assert.ok(result.loss.at(-1) < result.loss[0]);
    }
  });
}

test("small batches leave the sharp minimum that full-batch descent stays in", async () => {
  const scene = await preset("sharp");
  const [whole, batched] = scene.runs;
  assert.equal(whole.lr, batched.lr);
  const stuck = await runOne(scene.problem, scene.start, whole, scene.steps);
  assert.equal(stuck.endsAt, "minimum");
  for (const start of [scene.start, pointAt(stuck, -1)]) {
    let escapes = 0;
    for (let seed = 1; seed <= 100; seed++) {
      // With no tolerance, or a run that starts at the minimum would stop there at once.
      const { loss } = await runOne(scene.problem, start, batched, scene.steps, { seed, tolerance: 0 });
      if (loss.at(-1) < stuck.loss.at(-1) / 2) escapes++;
    }
    assert.ok(escapes >= 70, `only ${escapes} seeds of 100 escape from ${start}`);
  }
});

test("AdaGrad finds the sparse feature's weight long before plain descent does", async () => {
  const { runs } = await run({ ...(await preset("sparse")), steps: 100 });
  const [plain, adaptive] = runs.map((result) => Math.abs(pointAt(result, -1)[1] - 3));
  assert.ok(adaptive < plain / 4, `${adaptive} against ${plain}`);
});

test("the validation loss falls and then rises, and cutting the step size holds it down", async () => {
  const [plain, cut] = (await run(await preset("validation"))).runs.map((result) => result.validationLoss);
  assert.ok(Math.min(...plain) < plain[0] / 4 && Math.min(...plain) < plain.at(-1) / 4);
  assert.ok(cut.at(-1) < plain.at(-1) / 4);
});
