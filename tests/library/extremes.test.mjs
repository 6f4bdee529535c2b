import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, InputError, run } from "descent-lab";
import fc from "fast-check";
import { loadEngine } from "../../wasm/engine.ts";
import { borrowing } from "../../wasm/handles.ts";
import { Poster } from "../../web/export/poster.ts";
import { csvOf, reportOn } from "../../web/export/report.ts";
import { svgOf } from "../../web/export/svg.ts";
import { flatViews } from "../../web/extras/views.ts";
import { completed } from "../../web/lab/experiment.ts";
import { fragmentOf, readScene } from "../../web/share/link.ts";
import { chart } from "../../web/views/chart.ts";
import { extremes } from "./extremes.mjs";

const engine = await loadEngine();
const { methods } = await catalogue();
const views = [chart, ...flatViews];
// The maps of many runs are slow in a file, and the browser's tests draw them on these scenes.
const show = views.map(({ key }) => key).filter((key) => key !== "basins" && key !== "sweep");

/** The first such number with its surroundings. Base64 may spell anything. */
const notFinite = (text) => /.{0,80}(NaN|Infinity).{0,80}/.exec(text.replace(/base64,[^"]*/g, ""))?.[0];

for (const [name, scene] of Object.entries(extremes))
  test(`every view is exported with finite coordinates: ${name}`, async () => {
    for (const step of [undefined, 0]) {
      const poster = await Poster.of(engine, { ...scene, view: { ...scene.view, show, step } }, views);
      assert.equal(notFinite(svgOf(borrowing(poster, () => poster.picture()))), undefined);
    }
    assert.equal(notFinite([...csvOf(await reportOn(engine, scene))].join("")), undefined);
  });

const number = fc
  .oneof(fc.double({ min: -3, max: 3, noNaN: true }), fc.double({ noNaN: true, noDefaultInfinity: true }))
  .map((value) => value + 0);
const numbers = (length) => fc.array(number, { minLength: length, maxLength: length });
const stepSize = fc.oneof(fc.double({ min: 1e-4, max: 2, noNaN: true }), fc.constantFrom(1e-300, 1e300));
const { term } = fc.letrec((tie) => ({
  term: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("x", "y", "2", "1e-200", "1e200"),
    fc.tuple(tie("term"), fc.constantFrom(..."+-*/^"), tie("term")).map((parts) => `(${parts.join("")})`),
    fc
      .tuple(fc.constantFrom("exp", "log", "sqrt", "tan", "abs", "tanh", "sigmoid"), tie("term"))
      .map(([name, part]) => `${name}(${part})`),
  ),
}));
const data = fc.record({ x: numbers(4), y: numbers(4) });
const problem = fc.oneof(
  term.map((formula) => ({ kind: "formula", formula })),
  numbers(3).map(([a, b, c]) => ({
    kind: "quadratic",
    Q: [
      [a, b],
      [b, c],
    ],
  })),
  numbers(2).map((spectrum) => ({ kind: "quadratic", spectrum, turned: true })),
  fc.tuple(term, data).map(([model, columns]) => ({
    kind: "fit",
    model: `w*${model.replaceAll("y", "b")}`,
    parameters: ["w", "b"],
    data: columns,
  })),
  data.map((columns) => ({ kind: "network", hidden: [], data: columns })),
);
const runOf = fc
  .record({
    method: fc.constantFrom(...methods),
    lr: fc.oneof(
      stepSize,
      stepSize.map((initial) => ({ kind: "inverse", initial, k: 1 })),
      fc.constantFrom({ kind: "exact" }, { kind: "wolfe" }, { kind: "armijo" }),
    ),
    label: fc.string({ unit: "binary" }),
  })
  .map(({ method: { key, stepSize: kind, takesSearch }, lr, label }) => ({
    method: key,
    label,
    ...(kind === "own" ? {} : { lr: takesSearch || !lr.kind || lr.k ? lr : 0.1 }),
  }));
const scenes = fc.record({
  version: fc.constant(1),
  problem,
  start: numbers(2),
  steps: fc.nat(20),
  seed: fc.nat(),
  runs: fc.array(runOf, { maxLength: 3 }),
});

test("a random scene gives finite numbers or a clear error, and gives the same from its link", async () => {
  let valid = 0;
  const property = fc.asyncProperty(scenes, async (scene) => {
    const outcome = await run(scene).catch((error) => error);
    if (outcome instanceof Error)
      return assert.ok(outcome instanceof InputError && /^runs\[\d]\.method: lm/.test(outcome.message), outcome.stack);
    valid++;
    for (const { theta, loss, lr } of outcome.runs) assert.ok([...theta, ...loss, ...lr].every(Number.isFinite));
    const whole = completed(engine, scene);
    const opened = readScene(fragmentOf(whole));
    assert.deepEqual(opened, JSON.parse(JSON.stringify(whole)));
    assert.deepEqual(await run(opened), outcome);
  });
  await fc.assert(property, { seed: 9, numRuns: 600 });
  assert.ok(valid > 500);
});
