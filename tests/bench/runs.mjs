/* global gc */
import assert from "node:assert/strict";
import { run } from "descent-lab";
import { build } from "esbuild";
import { race, report } from "./timing.mjs";

// fmin's published build exports nothing under Node, so its source is bundled.
const bundled = await build({
  entryPoints: ["node_modules/fmin/src/gradientDescent.js"],
  bundle: true,
  format: "esm",
  write: false,
});
const { gradientDescent } = await import(`data:text/javascript,${encodeURIComponent(bundled.outputFiles[0].text)}`);

function rosenbrock([x, y], gradient) {
  gradient[0] = -2 * (1 - x) - 400 * x * (y - x * x);
  gradient[1] = 200 * (y - x * x);
  return (1 - x) * (1 - x) + 100 * (y - x * x) * (y - x * x);
}

/** The bytes that a result keeps alive. */
async function retained(make) {
  const inUse = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers);
  const before = inUse();
  const kept = await make();
  return kept && inUse() - before;
}

const rows = [];
for (const steps of [1000, 100_000, 1_000_000]) {
  // Small enough that neither side converges and stops early.
  const lr = Math.min(1e-3, 10 / steps);
  const problem = { kind: "formula", formula: "(1-x)^2 + 100(y-x^2)^2" };
  const contenders = [
    async () => {
      const { runs } = await run({ version: 1, problem, start: [-1.2, 1], steps, runs: [{ method: "gd", lr }] });
      assert.equal(runs[0].lr.length, steps);
      return runs;
    },
    () => {
      const history = [];
      gradientDescent(rosenbrock, [-1.2, 1], { learnRate: lr, maxIterations: steps, history });
      assert.equal(history.length, steps);
      return history;
    },
  ];
  const [ours, theirs] = await race(contenders, Math.min(300, 3e6 / steps));
  rows.push({
    name: `${steps} steps`,
    "ours, ns a step": (ours * 1e6) / steps,
    "fmin, ns a step": (theirs * 1e6) / steps,
    "times as fast": theirs / ours,
    "share of its memory": steps > 1000 ? (await retained(contenders[0])) / (await retained(contenders[1])) : "",
  });
}
report("One run of gradient descent on Rosenbrock, history kept (aim: 1× at 100,000 steps)", rows);
