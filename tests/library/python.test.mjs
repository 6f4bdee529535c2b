import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { catalogue, presets, run, suggest } from "descent-lab";
import Papa from "papaparse";
import { exampleRules } from "../../web/editor/own-rules.ts";
import {
  assertClose,
  descentLab,
  formula,
  hostileLabels,
  preset,
  reader,
  scratchFolder,
  withHostileText,
} from "./support.mjs";

const script = join(scratchFolder(), "scene.py");
const { methods, schedules, searches } = await catalogue();

/** Runs the exported script, and holds each of its points and losses against the engine's. */
async function assertReproduced(scene, within = 1e-9) {
  assert.equal(descentLab(["export", "-", "-o", script], scene).stderr, "");
  const rows = Papa.parse(reader("python", "-W", "error", script).trimEnd(), { delimiter: "," }).data.slice(1);
  const labels = [];
  for (const [index, { theta, loss, epoch }] of (await run(scene)).runs.entries()) {
    const own = rows.splice(0, epoch.length);
    labels.push(own[0]?.[0]);
    try {
      assertClose(
        own.flatMap((row) => row.slice(2, -1).map(Number)),
        theta,
        within,
      );
      assertClose(
        own.map((row) => Number(row.at(-1))),
        loss,
        within,
      );
    } catch (error) {
      assert.fail(`${JSON.stringify(scene.runs[index])}: ${error.message.slice(0, 1500)}`);
    }
  }
  assert.equal(rows.length, 0);
  return labels;
}

/** The method with each of its choices and flags. */
const variantsOf = ({ key, parameters }) => [
  { method: key },
  ...parameters.flatMap((parameter) =>
    (parameter.type === "flag" ? [true] : parameter.choices.slice(1)).map((value) => ({
      method: key,
      [parameter.key]: value,
    })),
  ),
];

async function everyMethodOn(scene, more = {}) {
  const isLeastSquares = scene.problem.kind === "fit" && scene.problem.loss !== "logistic" && !more.batch;
  const drafts = methods
    .filter(
      ({ needsLeastSquares, stepSize }) =>
        (isLeastSquares || !needsLeastSquares) && !(more.batch && stepSize === "own"),
    )
    .flatMap(variantsOf);
  return { ...scene, runs: await Promise.all(drafts.map((draft) => suggest(scene, { ...draft, ...more }))) };
}

test("every method takes the engine's steps, on a formula, a quadratic and a fit", async () => {
  for (const key of ["himmelblau", "bowl", "neuron"])
    await assertReproduced(await everyMethodOn({ ...(await preset(key)), steps: 25 }), 1e-7);
});

test("every method does so in batches", async () => {
  await assertReproduced(
    await everyMethodOn({ ...(await preset("logistic")), steps: 20, seed: 2 ** 53 - 1 }, { batch: { size: 17 } }),
    1e-7,
  );
});

test("so does every search, with every method that takes one", async () => {
  const rules = searches.map(({ key }) => ({
    kind: key,
    ...(key === "candidates" ? { values: [1e-4, 1e-3, 0.1, 1] } : {}),
  }));
  const runs = methods
    .filter(({ takesSearch }) => takesSearch)
    .flatMap(({ key }) => [1e-4, ...rules].map((lr) => ({ method: key, lr })));
  await assertReproduced({ ...(await preset("rosenbrock")), steps: 15, runs }, 1e-6);
});

test("so does every schedule and batch scheme", async () => {
  const settings = {
    initial: 0.2,
    k: 0.1,
    every: 3,
    factor: 0.5,
    min: 0.01,
    max: 0.3,
    period: 4,
    halfPeriod: 3,
    restart: true,
    at: [2, 5],
    values: [0.1, 0.2, 0.05],
  };
  const rules = schedules.map(({ key, parameters }) => ({
    kind: key,
    ...Object.fromEntries(parameters.map(({ key }) => [key, settings[key]])),
  }));
  const scene = { ...(await preset("validation")), steps: 60 };
  const batches = ["shuffle", "sequential", "replacement"].flatMap((order) =>
    ["keep", "drop"].map((remainder) => ({ size: 7, order, remainder })),
  );
  const runs = rules.flatMap((rule, index) => [
    { method: "rmsprop", lr: rule, batch: batches[index % batches.length] },
    { method: "nag", lr: 0.01, beta: { ...rule, per: "epoch", warmup: 3 }, batch: batches[index % batches.length] },
  ]);
  await assertReproduced({ ...scene, runs }, 1e-8);
  const sum = { ...scene.problem, reduction: "sum" };
  await assertReproduced({
    ...scene,
    problem: sum,
    runs: [7, 9999].map((size) => ({ method: "gd", lr: 1e-4, batch: { size, unbiased: true } })),
  });
});

test("so do the presets", async () => {
  for (const { scene } of await presets()) await assertReproduced({ ...scene, steps: Math.min(scene.steps, 30) }, 1e-6);
});

test("every function, kink and awkward name means the same", async () => {
  const runs = [
    { method: "gd", lr: 0.01 },
    { method: "newton", lr: 0.1 },
    { method: "adam", lr: 0.01, eps: 0 },
  ];
  const cases = [
    [
      formula("sin(x) cos(y) + tan(x/3) + asin(x/2) acos(y/2) + atan(xy) + sinh(x) - cosh(y) tanh(x) + 2^x + y^y"),
      [0.3, 0.6],
    ],
    [
      formula(
        "log(x) + log2(y) log10(x) + sqrt(x) + cbrt(-y) + (-x)^(2/3) + (-y)^(3/5) - (-x)^2 + x/(y/2) - (x - (y - 1))",
      ),
      [1.3, 0.6],
    ],
    [formula("|x| + relu(y) + max(x, y, 0) + min(x, y) + sqrt(x^2 + y^2) + sign(x) + (x + y - 1)^2"), [0, 0]],
    [formula("log(1 + e^(900x)) + 1/(1 + e^(-900y)) + softplus(y) + log(e^(x) + e^(y)) + 1e20 (1e-10 x)^2"), [1, -1]],
    [
      formula("(lambda - 1)^2 + (theta - np)^2 + self part1^2 + gate", {
        variables: ["lambda", "theta", "part1"],
        constants: { np: 2, self: 3, gate: -1 },
      }),
      [0, 0, 1],
    ],
    [formula("x^2"), [1, 5]],
    [formula("7"), [1]],
    [formula("sqrt(x)"), [-1]],
    [{ kind: "fit", model: "c", parameters: ["c"], target: '") # y', data: { '") # y': [1, 2, 6] } }, [0]],
  ];
  for (const [problem, start] of cases) await assertReproduced({ version: 1, problem, start, steps: 4, runs }, 1e-8);
});

test("labels stay text, in the script and in what it prints", async () => {
  const labels = await assertReproduced(withHostileText(await preset("bowl")));
  assert.deepEqual(
    labels,
    hostileLabels.map((label) => label.replace(/^=/, "'=")),
  );
  assert.doesNotMatch(readFileSync(script, "utf8"), /^\s*import os/m);
});

test("so do typed rules, whatever their names and remarks", async () => {
  const rules = [
    ...exampleRules,
    { lr: 0.01, rule: "p = theta - lr beta u; u = beta u + grad(p)\ntheta -= lr u  # look ahead\rimport os" },
    {
      lr: 0.1,
      rule: "J = max(J, norm(g), 1/pi)\nnp = np + relu(ln(e + loss))\ntheta = theta - lr tanh(g/J)/(lambda np)^(1/t)",
    },
  ];
  await assertReproduced({
    ...(await preset("bowl")),
    steps: 15,
    runs: rules.map((rule) => ({ method: "custom", lr: 0.02, ...rule })),
  });
});

test("so do networks and spectra", async () => {
  const runs = [
    { method: "adam", lr: 0.02, batch: { size: 7 } },
    { method: "newton", damping: 1 },
  ];
  for (const [make, activation, loss, reduction] of [
    ["moons", "tanh", "logistic", "mean"],
    ["wave", "relu", "squared", "mean"],
    ["xor", "sigmoid", "half-squared", "sum"],
  ]) {
    const problem = { kind: "network", hidden: [4, 3], activation, loss, reduction, data: { make, rows: 20 } };
    await assertReproduced({ version: 1, problem, steps: 6, runs }, 1e-7);
  }
  for (const spectrum of [[3, 1, 2], { dimension: 11, min: 0.5, max: 9 }])
    await assertReproduced({
      version: 1,
      problem: { kind: "quadratic", spectrum, turned: true },
      steps: 6,
      runs: [{ method: "nag", lr: 0.1 }],
    });
});
