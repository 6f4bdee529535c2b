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

const rows = [];
for (const steps of [1000, 100_000, 1_000_000]) {
  // Small enough that neither side converges and stops early.
  const lr = Math.min(1e-3, 10 / steps);
  const problem = { kind: "formula", formula: "(1-x)^2 + 100(y-x^2)^2" };
  const [ours, theirs] = await race(
    [
      async () => {
        const { runs } = await run({ version: 1, problem, start: [-1.2, 1], steps, runs: [{ method: "gd", lr }] });
        if (runs[0].lr.length !== steps) throw new Error("Our run stopped early.");
      },
      () => {
        const history = [];
        gradientDescent(rosenbrock, [-1.2, 1], { learnRate: lr, maxIterations: steps, history });
        if (history.length !== steps) throw new Error("fmin stopped early.");
      },
    ],
    steps > 1e5 ? 5 : 25,
  );
  const each = 1e6 / steps;
  rows.push({
    name: `${steps} steps`,
    "ours, ns a step": ours * each,
    "fmin, ns a step": theirs * each,
    "times as fast": theirs / ours,
  });
}
report("One run of gradient descent on Rosenbrock, history kept (aim: 1× at 100,000 steps)", rows);
