import assert from "node:assert/strict";
import { test } from "node:test";
import { basins, catalogue, run, suggest, sweep } from "descent-lab";
import { loadEngine } from "../../wasm/engine.ts";
import { borrowing, Race } from "../../wasm/handles.ts";
import { graderOf } from "../../web/challenge/grade.ts";
import { asTyped, exampleRules } from "../../web/editor/own-rules.ts";
import { completed } from "../../web/lab/experiment.ts";
import { fragmentOf } from "../../web/share/link.ts";
import { assertClose, formula, pointAt, preset, runOne, sceneOf } from "./support.mjs";

const engine = await loadEngine();
const [himmelblau, logistic, spectrum] = await Promise.all(["himmelblau", "logistic", "spectrum"].map(preset));
const bowl = formula("x^2 + 2y^2");
const typed = (rule, more) => ({ method: "custom", rule, lr: 0.1, ...more });
const after = async (oneRun, steps) => pointAt(await runOne(bowl, [3, -1], oneRun, steps), -1);

test("each first-order method, opened as text, takes the same path", async () => {
  const methods = (await catalogue()).methods.filter(({ canBeTyped }) => canBeTyped);
  assert.equal(methods.length, 13);
  const cosine = { kind: "cosine", initial: 0.01, min: 0.001, period: 30 };
  for (const method of methods) {
    const choices = method.parameters.flatMap(({ key, type, choices }) =>
      (type === "flag" ? [true] : choices.slice(1)).map((value) => ({ [key]: value })),
    );
    const schedules = method.parameters[0]?.schedulable ? { beta: { kind: "inverse", initial: 0.9, k: 0.01 } } : {};
    for (const [scene, more] of [
      ...[{}, ...choices].map((choice) => [himmelblau, { lr: 0.002, ...choice }]),
      [logistic, { lr: cosine, batch: { size: 7 }, ...schedules }],
      [spectrum, { lr: 0.003 }],
    ]) {
      const [built] = completed(engine, { ...scene, runs: [{ method: method.key, ...more }] }).runs;
      const [theirs, ours] = (await run({ ...scene, steps: 30, runs: [built, asTyped(method, built)] })).runs;
      assertClose(ours.theta, theirs.theta, 1e-9);
      assert.deepEqual([ours.status, ours.cost.gradient], [theirs.status, theirs.cost.gradient], method.key);
    }
  }
});

test("the examples do what their names say", async () => {
  const [sign, polyak, clipped, qhm] = exampleRules.map((example) => ({ method: "custom", lr: 0.1, ...example }));
  // At the start, the loss is 11 and the gradient (6, −4).
  assertClose(await after(sign, 2), [2.8, -0.8]);
  assertClose(await after(polyak, 1), [3 - (6 * 11) / 52, -1 + (4 * 11) / 52]);
  assertClose(await after(clipped, 1), [3 - 0.6 / Math.sqrt(52), -1 + 0.4 / Math.sqrt(52)]);
  assertClose(await after(qhm, 1), [3 - 0.6 * 0.37, -1 + 0.4 * 0.37]);
  assert.equal((await runOne(bowl, [3, -1], polyak, 200)).endsAt, "minimum");
  assert.ok((await suggest(himmelblau, { ...qhm, lr: undefined })).lr > 0);
});

test("state starts at 0, t at 1, and a rule may be written as people write it", async () => {
  assertClose(await after(typed("m = beta*m + g\ntheta = theta - lr*sign(m)"), 3), [2.7, -0.7]);
  assertClose(await after(typed("n = n + t; theta = theta + n"), 3), [13, 9]);
  assertClose(await after(typed("θ ← θ − η g/2\r\n\r\n# twice\r\ntheta -= eta*grad(theta)/2"), 1), [3 * 0.81, -0.64]);
  assertClose(await after(typed("theta = theta + (1 - 0.5^t) + (1 - beta1^t)"), 2), [
    3 + 1.25 + 0.29,
    -1 + 1.25 + 0.29,
  ]);
  assertClose(await after(typed("theta = theta + (1 - beta1^t); beta1 = 0.5"), 2), [4.75, 0.75]);
  assertClose(await after(typed("theta = theta - lr scale g", { scale: -1 }), 1), [3.6, -1.4]);
});

test("a bad rule is refused with its line and the cause", async () => {
  for (const [oneRun, message] of [
    [typed("m = g"), /runs\[0\]\.rule: The rule has to set theta/],
    [typed("m = g\ntheta = theta - (g"), /Line 2: .*clos/],
    [typed("theta"), /Line 1: Each line sets a name/],
    [typed("t = 1; theta = g"), /t is given to the rule/],
    [typed("theta = dot(g)"), /dot takes two vectors/],
    [typed("theta = theta - norm(loss)"), /take vectors/],
    [typed("theta = start"), /"start" is a field of every run/],
    [typed("theta = alert('x')"), /Line 1/],
    [typed("theta = theta - lr g", { beta: 0.5 }), /runs\[0\]\.beta: This key is unknown/],
    [typed("theta = g\n".repeat(201)), /at most 200 lines/],
  ])
    await assert.rejects(runOne(bowl, [3, -1], oneRun, 1), message);
});

test("a step is taken apart line by line, even where a name is set twice", () => {
  const scene = sceneOf(bowl, [3, -1], typed("# the slope\nd = g\nd = d/2  # halve it\ntheta = theta - lr d"), 2);
  const { lines } = borrowing(new Race(engine, scene), (race) => (race.advance(), race.step(0, 0)));
  assert.deepEqual(
    lines.map(({ inputs, values, caption }) => [inputs.d, values, caption]),
    [
      [undefined, [6, -4], "the slope"],
      [[6, -4], [3, -2], "halve it"],
      [[3, -2], [2.7, -0.8], ""],
    ],
  );
});

test("cells of basins and sweeps are the single runs, with the rule's own settings as axes", async () => {
  const oneRun = typed(
    "p = theta - lr beta m\nm = beta m + grad(p)\ntheta = theta - lr m/max(1, norm(m)/limit)/t^0.1",
    { lr: 0.01, limit: 20 },
  );
  const { problem, start } = himmelblau;
  const map = await basins({ problem, window: [-4, 4, -4, 4], size: [17, 17], steps: 300, run: oneRun });
  for (let cell = 0; cell < 289; cell += 23) {
    const single = await runOne(problem, [-4 + (cell % 17) / 2, -4 + Math.floor(cell / 17) / 2], oneRun, 300);
    assert.deepEqual(
      [...map.end.subarray(2 * cell, 2 * cell + 2), map.status[cell]],
      [...pointAt(single, -1), single.status],
    );
  }
  const swept = await sweep(sceneOf(problem, start, oneRun, 50), {
    x: { key: "limit", count: 9 },
    y: { key: "beta", count: 9 },
  });
  for (const cell of [0, 13, 80]) {
    const settings = { limit: swept.x.values[cell % 9], beta: swept.y.values[Math.floor(cell / 9)] };
    assert.equal(swept.loss[cell], (await runOne(problem, start, { ...oneRun, ...settings }, 50)).loss.at(-1));
  }
});

test("a challenge takes a typed rule only where it says so", () => {
  const verdict = (set, editable, given) => {
    const scene = completed(
      engine,
      sceneOf(bowl, [3, -1], set, 50, { challenge: { under: 1e-3, within: 50, editable } }),
    );
    return graderOf(engine, scene)(fragmentOf({ ...scene, runs: [given] })).verdict;
  };
  const [slow, cheat] = [typed("theta = theta - lr scale g", { scale: 0.01 }), typed("theta = 0 theta")];
  assert.equal(verdict({ method: "gd", lr: 0.1 }, ["method", "lr"], cheat), "fail");
  assert.equal(verdict(slow, ["method", "rule.scale"], cheat), "fail");
  assert.equal(verdict(slow, ["rule.scale"], { ...slow, scale: 1 }), "pass");
  assert.equal(verdict(slow, ["method"], { method: "gd", lr: 0.1 }), "pass");
  assert.equal(verdict(slow, ["rule"], typed("theta = theta - lr gain g", { gain: 2 })), "pass");
});
