import assert from "node:assert/strict";
import { test } from "node:test";
import { contours } from "descent-lab";
import { formula, preset } from "./support.mjs";

const square = { window: [-2, 2, -2, 2], size: [65, 65] };

test("levels come back in the order given, each with its lines", async () => {
  const result = await contours({ problem: formula("x^2 + y^2"), ...square, levels: [1, 100, 0.25, 1] });
  assert.deepEqual(
    result.map(({ level, lines }) => [level, lines.length]),
    [
      [1, 1],
      [100, 0],
      [0.25, 1],
      [1, 1],
    ],
  );
  const [circle] = result[0].lines;
  assert.ok(circle instanceof Float64Array);
  assert.deepEqual(circle.slice(0, 2), circle.slice(-2));
  for (let at = 0; at < circle.length; at += 2) assert.ok(Math.abs(Math.hypot(circle[at], circle[at + 1]) - 1) < 1e-3);
});

test("a quadratic, a fit and a slice are traced like the formulas that they equal", async () => {
  const traced = async (problem, more) =>
    (await contours({ problem, ...square, levels: [3], ...more }))[0].lines.map((line) =>
      Array.from(line, (value) => value.toFixed(9)),
    );
  assert.deepEqual(await traced((await preset("bowl")).problem), await traced(formula("x^2 + xy + 10y^2 - 5x - 3y")));
  const fit = {
    kind: "fit",
    model: "w x + b",
    parameters: ["w", "b"],
    reduction: "sum",
    data: { x: [1, -2], y: [0.1, 0.3] },
  };
  assert.deepEqual(await traced(fit), await traced(formula("(w + b - 0.1)^2 + (b - 2w - 0.3)^2")));
  assert.deepEqual(await traced(formula("x^2 + z y^2"), { through: [0, 0, 2] }), await traced(formula("x^2 + 2y^2")));
});

test("a bad request names its field", async () => {
  const request = { problem: formula("x y"), ...square, levels: [0] };
  await assert.rejects(contours({ ...request, size: [1, 9] }), /size\[0\]/);
  await assert.rejects(contours({ ...request, size: [1e5, 1e5] }), /size\[0\]/);
  await assert.rejects(contours({ ...request, window: [0, 0, 0, 1] }), /window/);
  await assert.rejects(contours({ ...request, levels: undefined }), /levels/);
  await assert.rejects(contours({ ...request, problem: formula("x y z") }), /through/);
  await assert.rejects(contours(), { name: "InputError" });
});
