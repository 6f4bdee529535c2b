import {
  statuses,
  type BasinsRequest,
  type Cloud,
  type Outcomes,
  type Packed,
  type Place,
  type Trial,
} from "../../wasm/findings.ts";
import type { Status } from "../../wasm/replies.ts";
import type { Run, Scene, Window } from "../../wasm/scene.ts";
import { formatCount, formatNumber, formatPoint } from "../draw/format.ts";
import { momentumOf } from "../lab/methods.ts";

/** One of a scene's runs, from every node of a grid. Variables past the second start as the run's do. */
export function basinsOf(scene: Scene, run: Run, window: Window, [nx, ny]: readonly [number, number]): BasinsRequest {
  const { problem, steps, tolerance, seed } = scene;
  const start = run.start ?? scene.start;
  return {
    problem,
    window,
    size: [nx, start.length === 1 ? 1 : ny],
    steps,
    tolerance,
    seed,
    run: { ...run, start: undefined, label: undefined },
    through: Array.from(start, (value, axis) => (axis < 2 ? 0 : value)),
  };
}

export const statusWords: Record<Status, string> = {
  converged: "converged",
  "max-steps": "unfinished",
  stalled: "stalled",
  diverged: "diverged",
  undefined: "undefined",
};

/** What a run is judged by. */
export const measures = { steps: "steps to converge", loss: "final loss" };
export type Measure = keyof typeof measures;

export const placeWords: Record<Place["kind"], string> = {
  minimum: "minimum",
  maximum: "maximum",
  saddle: "saddle",
  flat: "flat point",
};

/** Never rounded to none or to all unless it is. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.01) return share < 0.001 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;
  return share < 1 && share > 0.995 ? "over 99%" : `${Math.round(100 * share)}%`;
}

export const outcomeOf = (
  { status, steps, loss }: Packed<Outcomes>,
  run: number,
): Pick<Trial, "status" | "steps" | "loss"> => ({
  status: statuses[status[run] ?? 0] as Status,
  steps: steps[run] ?? 0,
  loss: loss[run] ?? NaN,
});

/** How a run ended, to follow its subject. */
export function describeOutcome({ status, steps, loss }: { status: Status; steps: number; loss: number }): string {
  const count = `${formatCount(steps)} ${steps === 1 ? "step" : "steps"}`;
  if (status === "converged") return `converges in ${count}`;
  if (status === "max-steps") return `reaches a loss of ${formatNumber(loss, 3)} in ${count}`;
  return `${{ stalled: "stalls", diverged: "diverges", undefined: "becomes undefined" }[status]} after ${count}`;
}

export function describeSettings({ lr, run }: Trial): string {
  const beta = momentumOf(run);
  const name = "beta1" in run ? "β₁" : "β";
  return `${typeof (run as { lr?: unknown }).lr === "number" ? "η" : "peak η"} = ${formatNumber(lr)}${beta === undefined ? "" : `, ${name} = ${beta}`}`;
}

/** The selected run if it has batches, or else the first that has. */
export function noisyRun({ runs }: Scene, selected: number): number | undefined {
  return [selected, ...runs.keys()].find((run) => "batch" in { ...runs[run] });
}

export function describeEscape({ escape }: Pick<Cloud, "escape">): string {
  if (!escape) return "Without batches this run fails, so there is no minimum to escape from.";
  const trap = `Without batches it ends in the basin of ${formatPoint(escape.point, 3)}, where the loss is ${formatNumber(escape.loss, 3)}.`;
  return `${trap} ${escape.share > 0 ? `Of the seeds, ${formatShare(escape.share)} escape to a deeper one.` : "No seed finds a deeper one."}`;
}
