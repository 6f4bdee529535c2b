import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { basins, catalogue, run } from "descent-lab";
import { loadEngine } from "../../wasm/engine.ts";
import { asTyped } from "../../web/editor/own-rules.ts";
import { completed } from "../../web/lab/experiment.ts";
import { preset } from "../library/support.mjs";
import { race, report } from "./timing.mjs";

const engine = await loadEngine();
const adam = (await catalogue()).methods.find(({ key }) => key === "adam");

async function ruleRows() {
  const [rosenbrock, logistic, moons, spectrum] = await Promise.all(
    ["rosenbrock", "logistic", "moons", "spectrum"].map(preset),
  );
  const ran = (scene, steps) => (oneRun) =>
    run({ ...scene, steps, tolerance: 0, runs: [oneRun] }, { lossEvery: steps });
  const mapped = (oneRun) =>
    basins({ problem: rosenbrock.problem, window: [-2, 2, -1, 3], size: [128, 128], steps: 200, run: oneRun });
  const rows = [];
  for (const [name, work, batch] of [
    ["1,000 steps on Rosenbrock", ran(rosenbrock, 1000)],
    ["100,000 steps on Rosenbrock", ran(rosenbrock, 100_000)],
    ["a logistic fit in batches of 8", ran(logistic, 20_000), { size: 8 }],
    ["a network of 105 parameters", ran(moons, 2000), { size: 20 }],
    ["a bowl in 100 dimensions", ran(spectrum, 5000)],
    ["basins, 128² starts × 200 steps", mapped],
  ]) {
    const [built] = completed(engine, { ...logistic, runs: [{ method: "adam", lr: 0.01, batch }] }).runs;
    const [typed, builtIn] = await race([() => work(asTyped(adam, built)), () => work(built)]);
    rows.push({ name, "typed, ms": typed, "built in, ms": builtIn, "times as long": typed / builtIn });
  }
  return rows;
}

/** The same steps from the same weights, with bare variables, which are quicker than `model.fit`. */
function byTensorFlow({ problem: { data }, start }, size, steps, lr) {
  let at = 0;
  const take = (shape) => tf.tensor(start.slice(at, (at += shape[0] * shape[1])), shape);
  return tf.tidy(() => {
    const layers = [
      [16, 2],
      [16, 16],
      [1, 16],
    ].map(([units, fed]) => [tf.variable(take([units, fed]).transpose()), tf.variable(take([1, units]))]);
    const [x, y] = [tf.tensor([data.x1, data.x2]).transpose(), tf.tensor(data.y, [500, 1])];
    const forward = (rows) =>
      layers.reduce((a, [w, b], layer) => (layer < 2 ? a.matMul(w).add(b).tanh() : a.matMul(w).add(b)), rows);
    const loss = (rows, targets) => tf.losses.sigmoidCrossEntropy(targets, forward(rows));
    const optimiser = tf.train.sgd(lr);
    for (let step = 0; step < steps; step++) {
      const first = (step % Math.ceil(500 / size)) * size;
      const batch = (all) => (size < 500 ? all.slice(first, Math.min(size, 500 - first)) : all);
      optimiser.minimize(() => loss(batch(x), batch(y)));
    }
    const last = loss(x, y).dataSync()[0];
    tf.dispose([layers, optimiser]);
    return last;
  });
}

async function networkRows() {
  const problem = { kind: "network", hidden: [16, 16], data: { make: "moons", rows: 500, validationRows: 0 } };
  const scene = completed(engine, { version: 1, problem, steps: 0, tolerance: 0, runs: [] });
  const rows = [];
  for (const [size, steps] of [
    [1, 500],
    [32, 320],
    [500, 100],
  ]) {
    const runs = [{ method: "gd", lr: 0.05, batch: { size, order: "sequential" } }];
    const ours = () => run({ ...scene, steps, runs }, { lossEvery: steps });
    const times = {};
    for (const backend of ["cpu", "wasm"]) {
      await tf.setBackend(backend);
      const theirs = () => byTensorFlow(scene, size, steps, 0.05);
      assert.ok(Math.abs(theirs() / (await ours()).runs[0].loss.at(-1) - 1) < 0.01);
      [times.ours, times[backend]] = await race([ours, theirs], 3);
    }
    const { cpu, wasm } = times;
    rows.push({
      name: `${steps} batches of ${size}`,
      "ours, ms": times.ours,
      "cpu, ms": cpu,
      "wasm, ms": wasm,
      "times as fast": Math.min(cpu, wasm) / times.ours,
    });
  }
  return rows;
}

function growthRows() {
  const measure = (...parts) =>
    JSON.parse(
      execFileSync(process.execPath, [
        "--import",
        "tsx",
        "--expose-gc",
        "tests/bench/growth.mjs",
        ...parts.map(String),
      ]),
    );
  return measure().map(([name, size]) => {
    const [small, large] = [size, 10 * size].map((each) => measure(name, each));
    return {
      name: `${name}: ${size}`,
      ms: small.ms,
      "× 10, ms": large.ms,
      "time grows": large.ms / small.ms,
      MB: small.mb,
      "× 10, MB": large.mb,
    };
  });
}

tf.enableProdMode();
const wanted = (part) => process.argv.length < 3 || process.argv.includes(part);
if (wanted("rule")) report("Adam as a typed rule (aim: within twice the time of the built-in)", await ruleRows());
if (wanted("network"))
  report(
    "A 2–16–16–1 network on 500 rows, against the faster back end of TensorFlow.js (aim: 2×)",
    await networkRows(),
  );
if (wanted("growth"))
  report("Time and the rise in peak memory, at a size and at ten times that (aim: tenfold at most)", growthRows());
