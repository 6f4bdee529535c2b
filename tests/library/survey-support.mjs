import assert from "node:assert/strict";
import { formula, pointAt, preset } from "./support.mjs";

export const himmelblau = formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2");
export const [bowl, line, sharp, neuron, dials] = await Promise.all(
  ["bowl", "line", "sharp", "neuron", "dials"].map(preset),
);
export const only = (scene, oneRun, more) => ({ ...scene, runs: [oneRun], ...more });
export const node = (low, high, index, count) =>
  index === count - 1 ? high : low + (high - low) * (index / (count - 1));
export const every = (count, stride) => Array.from({ length: Math.ceil(count / stride) }, (_, index) => index * stride);

/** Bit for bit. A run that fails at its start has no point of its own, and the survey gives the start. */
export function assertSameEnd(found, cell, single, start, note) {
  const hasFailed = ["diverged", "undefined"].includes(single.status);
  assert.deepEqual(
    [
      found.status[cell],
      found.steps[cell],
      pointAt({ theta: found.end, dimension: found.dimension }, cell),
      found.loss[cell],
    ],
    [
      single.status,
      single.lr.length,
      single.theta.length > 0 ? pointAt(single, -1) : [...start],
      hasFailed ? NaN : single.loss.at(-1),
    ],
    `${note}, cell ${cell}`,
  );
}

/** The curvatures of `bowl`. */
export const [low, high] = [11 - Math.sqrt(82), 11 + Math.sqrt(82)];
