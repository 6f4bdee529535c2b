import { sum } from "d3-array";
import type { Axis, Series } from "../../wasm/scene.ts";
import type { Lab } from "../lab/lab.ts";
import { momentumOf } from "../lab/methods.ts";

/** One run's line on a chart. Value i belongs to step i·every, which lies at `xOf` that step. */
export interface Column {
  values: Float64Array;
  every: number;
  xOf: (step: number) => number;
}

/** The gradients along the paths are found afresh, and all at once. */
const mostGradientWork = 1e9;

export function seriesOn(lab: Lab): Partial<Record<Series, string>> {
  const hasBeta = lab.scene.runs.some((run) => "beta" in run || "beta1" in run);
  const points = sum(lab.results, ({ loss }) => loss.length);
  return {
    loss: "Loss",
    gap: "Loss above the best known",
    ...(lab.landscape.facts.validationRowCount > 0
      ? { validation: "Validation loss", both: "Training and validation loss" }
      : {}),
    ...(points * lab.landscape.facts.work < mostGradientWork ? { gradient: "Gradient norm" } : {}),
    lr: "Step size η",
    ...(hasBeta ? { beta: "Momentum β" } : {}),
  };
}

export function axesOn(lab: Lab): Partial<Record<Axis, string>> {
  // With data, an evaluation's price is the rows that it touches.
  return lab.landscape.facts.rowCount > 0
    ? { steps: "steps", epochs: "epochs", evaluations: "rows evaluated" }
    : { steps: "steps", evaluations: "evaluations" };
}

/** As far as the view says that the chart goes. */
export function columnOf(lab: Lab, run: number, series: Series, axis: Axis): Column {
  const { values, every, xOf } = wholeColumnOf(lab, run, series, axis);
  const { until } = lab.view;
  const beyond = until === undefined ? -1 : values.findIndex((_, index) => xOf(index * every) > until);
  return { values: beyond < 0 ? values : values.subarray(0, beyond), every, xOf };
}

function wholeColumnOf(lab: Lab, run: number, series: Series, axis: Axis): Column {
  const result = lab.results[run];
  if (!result) return { values: new Float64Array(), every: 1, xOf: (step) => step };
  const { cost, epoch } = result;
  const evaluations = (step: number) =>
    (cost.loss[step] ?? NaN) + (cost.gradient[step] ?? NaN) + (cost.hessian[step] ?? NaN);
  const xOf = {
    steps: (step: number) => step,
    epochs: (step: number) => epoch[step] ?? NaN,
    evaluations: lab.landscape.facts.rowCount > 0 ? (step: number) => cost.rows[step] ?? NaN : evaluations,
  }[axis];
  if (series === "lr") return { values: result.lr, every: 1, xOf };
  if (series === "beta") {
    const constant = momentumOf(lab.scene.runs[run]);
    const values = result.beta ?? new Float64Array(constant === undefined ? 0 : result.lr.length).fill(constant ?? 0);
    return { values, every: 1, xOf };
  }
  const recorded = series === "loss" ? result.loss : result.validationLoss;
  const values =
    series === "gap" || series === "gradient"
      ? lab.race.series(run, series).values.subarray(0, result.loss.length)
      : recorded;
  return { values: values ?? new Float64Array(), every: lab.experiment.lossEvery, xOf };
}
