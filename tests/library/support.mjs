import assert from "node:assert/strict";
import { presets, run } from "descent-lab";

export const formula = (text, more) => ({ kind: "formula", formula: text, ...more });

export const sceneOf = (problem, start, oneRun, steps, more) => ({
  version: 1,
  problem,
  start,
  steps,
  runs: [oneRun],
  ...more,
});

export const runOne = async (...parts) => (await run(sceneOf(...parts))).runs[0];

export const preset = async (key) => (await presets()).find((each) => each.key === key).scene;

export const pointAt = ({ theta, dimension }, step) =>
  Array.from(step < 0 ? theta.subarray(-dimension) : theta.subarray(step * dimension, (step + 1) * dimension));

/** Within `within` of each expected number, or of 1 where that is larger. */
export function assertClose(actual, expected, within = 1e-12) {
  const [got, wanted] = [actual, expected].map((numbers) =>
    typeof numbers === "number" ? [numbers] : Array.from(numbers),
  );
  const isClose =
    got.length === wanted.length &&
    wanted.every((value, i) => Math.abs(got[i] - value) <= within * Math.max(1, Math.abs(value)));
  assert.ok(isClose, `${got} is not within ${within} of ${wanted}`);
}

/** Equal to the digits that `printed` has. */
export function assertRoundsTo(actual, printed) {
  assert.equal(actual.toFixed(printed.split(".")[1]?.length ?? 0), printed);
}
