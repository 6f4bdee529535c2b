import { formula } from "./support.mjs";

const runs = [{ method: "gd", lr: 0.25 }, { method: "adam", lr: 0.1 }, { method: "bfgs" }, { method: "nelder-mead" }];
const sceneOf = (problem, start, view = {}, more = {}) => ({
  version: 1,
  problem,
  start,
  steps: 12,
  runs,
  view: { seeds: 20, ...view },
  ...more,
});
const onRows = (x, y) =>
  sceneOf(
    { kind: "fit", model: "w x + b", parameters: ["w", "b"], data: { x, y } },
    [0, 0],
    {},
    { runs: [{ method: "gd", lr: 0.1, batch: { size: 2 } }] },
  );

/** Scenes at the edges of what doubles and pictures can hold. */
export const extremes = {
  "a constant": sceneOf(formula("3 + 0x + 0y"), [1, 1]),
  "a constant of one variable": sceneOf(formula("0"), [1]),
  "nowhere defined": sceneOf(formula("sqrt(-1 - x^2 - y^2)"), [1, 1]),
  "nowhere defined, in four variables": sceneOf(formula("log(-1 - x4^2)"), [1, 1, 1, 1], { plane: "paths" }),
  "values near 1e300": sceneOf(formula("1e300(1 + x^2 + y^2)"), [1, 1]),
  "values near 1e-300": sceneOf(formula("1e-300(x^2 + y^2)"), [1, 1], {}, { tolerance: 0 }),
  "a start near 1e300": sceneOf(formula("x^2 + y^2"), [1e300, -1e300]),
  "a window near 1e-300": sceneOf(formula("x^2 + y^2"), [1e-300, 1e-300], {
    window: [-2e-300, 2e-300, -2e-300, 2e-300],
  }),
  "a loss of exactly 0": sceneOf(formula("2x^2 + 2y^2"), [1, 1], {}, { tolerance: 0 }),
  "a zoom down to rounding error": sceneOf(formula("(x-1)^2 + (y-1)^2 + 1"), [1, 1], {
    window: [1 - 2e-16, 1 + 5e-16, 1 - 2e-16, 1 + 5e-16],
  }),
  "a plane far from 0": sceneOf(formula("x + y + z"), [1e30, 1e30, 1e30], { plane: "paths" }),
  "data that is fitted exactly": onRows([1, 1, 1], [0, 0, 0]),
  "data near 1e300": onRows([1e300, -1e300, 1e-300], [1e300, 0, 1]),
};
