import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { catalogue, evaluate, InputError, run } from "descent-lab";
import fc from "fast-check";
import { assertClose, formula, preset, runOne, sceneOf } from "./support.mjs";

const { methods, schedules, searches } = await catalogue();
const bowl = await preset("bowl");
const line = await preset("line");

const rules = [
  { kind: "exponential", initial: 0.05, k: 0.01 },
  { kind: "inverse", initial: 0.05, k: 0.1, warmup: 4 },
  { kind: "step", initial: 0.05, every: 2, factor: 0.5, per: "epoch" },
  { kind: "on-rise", initial: 0.05, factor: 0.5 },
  { kind: "cosine", initial: 0.05, min: 0, period: 7, restart: true },
  { kind: "triangular", min: 0.01, max: 0.05, halfPeriod: 3 },
  { kind: "piecewise", at: [3], values: [0.05, 0.01] },
  { kind: "sutskever", max: 0.05 },
  { kind: "exact" },
  { kind: "candidates", values: [0.01, 0.1] },
  { kind: "armijo" },
  { kind: "wolfe" },
];
const batches = [
  undefined,
  { size: 1 },
  { size: 30, order: "sequential", remainder: "drop" },
  { size: 200, order: "replacement" },
];
const isSearch = (rule) => searches.some(({ key }) => key === rule.kind);

test("every method, rule and batch scheme combine, or are refused with the reason", async () => {
  assert.equal(methods.length, 20);
  assert.deepEqual(
    rules.map(({ kind }) => kind),
    [...schedules, ...searches].map(({ key }) => key),
  );
  for (const { key: method, takesSearch, stepSize } of methods) {
    for (const lr of rules) {
      for (const batch of batches) {
        const result = runOne(line.problem, line.start, { method, lr, batch }, 6);
        if (stepSize === "own") await assert.rejects(result, /runs\[0\]\.lr: .*takes no lr/);
        else if (isSearch(lr) && !takesSearch)
          await assert.rejects(result, /runs\[0\]\.lr: .*only with gd, newton, bfgs, lbfgs and cg/);
        else
          assert.ok(
            (await result).lr.length > 0 && (await result).theta.every(Number.isFinite),
            JSON.stringify({ method, lr, batch }),
          );
      }
    }
  }
  for (const beta of rules.filter((rule) => !isSearch(rule))) {
    const [asBeta, asLr] = (
      await run({
        ...line,
        steps: 9,
        runs: [
          { method: "nag", lr: 0.01, beta },
          { method: "gd", lr: beta },
        ],
      })
    ).runs;
    assert.deepEqual(asBeta.beta, asLr.lr);
  }
});

test("a refusal gives the path and what would be right", async () => {
  const withRun = (one, scene = bowl) => ({ ...scene, runs: [{ method: "gd", lr: 0.1 }, one] });
  const fit = (change) => ({ ...line, problem: { ...line.problem, ...change } });
  const refusals = [
    [undefined, /must be an object/],
    [{ ...bowl, version: undefined }, /^version: This is missing/],
    [{ ...bowl, step: 5 }, /^step: .*Did you mean "steps"/],
    [{ ...bowl, steps: 1.5 }, /^steps: Must be a whole number from 0 to 10000000, not 1.5/],
    [{ ...bowl, steps: 1e7 }, /^steps: .*would not fit in memory/],
    [{ ...bowl, start: [NaN, 1] }, /^start\[0\]: Must be a finite number, not "NaN"/],
    [{ ...bowl, tolerance: -1 }, /^tolerance: .*at least 0/],
    [{ ...bowl, view: { window: [1, 0, 0, 1] } }, /^view\.window: .*min below its max/],
    [{ ...bowl, view: { show: ["charts"] } }, /^view\.show\[0\]: .*Did you mean "chart"/],
    [{ ...bowl, problem: formula("x + y"), start: [1] }, /^start: Must hold 2 numbers, for x and y, not 1/],
    [{ ...bowl, problem: formula("x + )") }, /^problem\.formula, character 5: /],
    [
      { ...bowl, problem: formula("a x", { variables: ["x", "a"], constants: { a: 1 } }) },
      /^problem\.constants\.a: .*used twice/,
    ],
    [withRun({ method: "Adam", lr: 1 }), /^runs\[1\]\.method: .*Did you mean "adam"/],
    [withRun({ method: "adam" }), /^runs\[1\]\.lr: This is missing/],
    [withRun({ method: "gd", lr: 0 }), /^runs\[1\]\.lr: Must be a number above 0/],
    [withRun({ method: "gd", lr: "0.1" }), /^runs\[1\]\.lr: .*not "0.1"/],
    [withRun({ method: "gd", lr: 1, beta: 0.9 }), /^runs\[1\]\.beta: This key is unknown/],
    [withRun({ method: "momentum", lr: 1, form: "unscaled" }), /^runs\[1\]\.form: .*"outside" or "inside"/],
    [withRun({ method: "rmsprop", lr: 1, beta: 1 }), /^runs\[1\]\.beta: .*below 1/],
    [withRun({ method: "nag", lr: 1, beta: { kind: "wolfe" } }), /^runs\[1\]\.beta\.kind: /],
    [
      withRun({ method: "nag", lr: 1, beta: { kind: "inverse", initial: 2, k: 1 } }),
      /^runs\[1\]\.beta\.initial: .*from 0 to 1/,
    ],
    [
      withRun({ method: "nag", lr: 1, beta: { kind: "step", initial: 0.5, every: 1, factor: 2 } }),
      /^runs\[1\]\.beta: .*without bound/,
    ],
    [withRun({ method: "gd", lr: { kind: "piecewise", at: [1], values: [1] } }), /^runs\[1\]\.lr\.values: .*one more/],
    [withRun({ method: "cg", lr: { kind: "wolfe", c1: 0.5 } }), /^runs\[1\]\.lr\.c1: Must be below c2/],
    [withRun({ method: "lm" }), /^runs\[1\]\.method: .*squared loss/],
    [withRun({ method: "lm", batch: { size: 2 } }, line), /^runs\[1\]\.batch: .*takes no batch/],
    [
      withRun({ method: "gd", lr: 1, batch: { size: 2, unbiased: true } }, line),
      /^runs\[1\]\.batch\.unbiased: .*"sum"/,
    ],
    [fit({ loss: "logistic" }), /^problem\.data\.y\[0\]: .*from 0 to 1/],
    [fit({ target: "height" }), /^problem\.data: There is no column "height"/],
    [fit({ data: { x: [1, 2], y: [1] } }), /^problem\.data\.x: Must hold 1 number/],
    [fit({ validation: { y: [1] } }), /^problem\.validation\.x: This is missing/],
    [fit({ model: "w q + b" }), /^problem\.model, character 3: .*"q"/],
  ];
  for (const [scene, message] of refusals) {
    await assert.rejects(
      run(scene),
      (error) => error instanceof InputError && (assert.match(error.message, message), true),
    );
  }
  await assert.rejects(run(bowl, { lossEvery: 0 }), /options\.lossEvery/);
  await assert.rejects(evaluate(bowl.problem, [1]), /point: Must hold 2 numbers/);
});

test("a scene with any part replaced gives finite numbers or a clear error, and the engine lives on", async () => {
  const scene = {
    ...line,
    steps: 5,
    runs: [{ method: "momentum", lr: rules[6], beta: rules[0], batch: { size: 3 }, start: [1, 1], label: "a" }],
  };
  const pathsIn = (value, path) => [
    path,
    ...(typeof value === "object"
      ? Object.keys(value)
          .slice(0, 8)
          .flatMap((key) => pathsIn(value[key], [...path, key]))
      : []),
  ];
  const replaced = (value, [key, ...rest], part) =>
    key === undefined
      ? part
      : Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: replaced(value[key], rest, part) });
  const parts = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.double(),
    fc.string({ unit: "binary" }),
    fc.constant(undefined),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...pathsIn(scene, [])), parts, async (path, part) => {
      const outcome = await run(replaced(scene, path, part)).catch((error) => error);
      if (outcome instanceof Error) assert.ok(outcome instanceof InputError, outcome.stack);
      else assert.ok(outcome.runs.every(({ theta, loss, lr }) => [...theta, ...loss, ...lr].every(Number.isFinite)));
    }),
    { seed: 1, numRuns: 2500 },
  );
});

test("any string of formula symbols is a formula or a clear error", async () => {
  const symbols = [..."xy2.,+-*/^()[]{}|_=√²θ ", "sin", "max", "\\frac", "\\sqrt", "\\left", "e", "1e", "np.", "⁻"];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...symbols), { maxLength: 9 }), async (parts) => {
      const outcome = await evaluate(formula(parts.join("")), [0.5, 2]).catch((error) => error);
      assert.ok(outcome instanceof InputError || outcome.hessian?.length === 4, outcome.stack);
    }),
    { seed: 1, numRuns: 20_000 },
  );
});

test("a formula may have a thousand variables", async () => {
  const terms = Array.from({ length: 999 }, (_, i) => `(1 - x${i + 1})^2 + 10(x${i + 2} - x${i + 1}^2)^2`);
  const { value, gradient, hessian } = await evaluate(formula(terms.join(" + ")), new Float64Array(1000));
  assert.deepEqual([value, gradient[0], gradient[999], hessian[1001], hessian.length], [999, -2, 0, 22, 1e6]);
});

test("the seed alone fixes the draws, and runs with one batch scheme see the same rows", async () => {
  const batch = { size: 7 };
  const pair = async (seed) =>
    (
      await run({
        ...line,
        seed,
        steps: 40,
        runs: [
          { method: "gd", lr: 0.1, batch },
          { method: "momentum", beta: 0, lr: 0.1, batch },
        ],
      })
    ).runs;
  const [[first, twin], [again], [other]] = [await pair(5), await pair(5), await pair(6)];
  assert.deepEqual(twin.theta, first.theta);
  assert.deepEqual(again.theta, first.theta);
  assert.notDeepEqual(other.theta, first.theta);
});

test("the native and wasm builds agree to 1e-9 over 20 steps of every method", async () => {
  const problem = { ...line.problem, model: "10 tanh(w x/10) + b + sin(w)/9" };
  const scenes = methods.flatMap(({ key: method, stepSize }) => {
    const one = { method, ...(stepSize === "required" ? { lr: 0.03 } : {}) };
    return (stepSize === "own" ? [one] : [one, { ...one, batch: { size: 30 } }]).map((each) =>
      sceneOf(problem, [0.5, 1], each, 20),
    );
  });
  const native = JSON.parse(execFileSync("build/native/tests/core/native_run", { input: JSON.stringify(scenes) }));
  for (const [index, scene] of scenes.entries()) {
    const [wasm] = (await run(scene)).runs;
    assert.equal(wasm.status, native[index].status);
    assertClose(wasm.theta, native[index].theta, 1e-9);
  }
});
