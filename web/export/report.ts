import { range } from "d3-array";
import Papa from "papaparse";
import type { Engine } from "../../wasm/engine.ts";
import type { Outcome } from "../../wasm/explanations.ts";
import { borrowing, catalogueOf, Landscape, Race } from "../../wasm/handles.ts";
import type { Scene } from "../../wasm/scene.ts";
import { Pacer } from "../lab/pacer.ts";
import type { Progress } from "../lab/experiment.ts";
import { labelsOf } from "../lab/labels.ts";

export interface RunReport {
  label: string;
  result: Progress;
  outcome: Outcome;
  /** The point, loss and next step size at a step. */
  row: (step: number) => (number | undefined)[];
}

export interface Report {
  variables: string[];
  runs: RunReport[];
}

/** Runs a scene to its end, in slices that leave a page free to respond. */
export async function reportOn(engine: Engine, scene: Scene, lossEvery = 1): Promise<Report> {
  const race = new Race(engine, scene, { lossEvery });
  try {
    for (const pacer = new Pacer(race); pacer.work(100);) await new Promise((resolve) => setTimeout(resolve));
    const labels = labelsOf(catalogueOf(engine), race.settled.runs);
    const runs = labels.map((name, run): RunReport => {
      // Rows are grouped by label, so no two may share one.
      const label = labels.indexOf(name) < run ? `${name} (run ${run + 1})` : name;
      const result = race.result(run);
      const { theta, dimension, loss, lr } = result;
      return {
        label,
        result,
        outcome: race.outcome(run),
        row: (step) => [...theta.subarray(step * dimension, (step + 1) * dimension), loss[step / lossEvery], lr[step]],
      };
    });
    const { variables } = borrowing(
      new Landscape(engine, scene.problem, race.settled.start.length),
      ({ facts }) => facts,
    );
    return { variables, runs };
  } finally {
    race.dispose();
  }
}

/** Text stays text, in a spreadsheet that runs what begins like a formula or parts cells at semicolons. */
export function csvRows(rows: unknown[][]): string {
  const quotes = (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { newline: "\n", escapeFormulae: /^\s*[-=+@\t\r]/, quotes })}\n`;
}

/** In pieces, since a long run's text can pass the longest string there is. */
export function* csvOf({ variables, runs }: Report): Generator<string> {
  yield csvRows([["run", "step", ...variables, "loss", "lr", "epoch"]]);
  for (const { label, result, row } of runs) {
    const quoted = csvRows([[label]]).slice(0, -1);
    for (const first of range(0, result.epoch.length, 10_000)) {
      const steps = range(first, Math.min(first + 10_000, result.epoch.length));
      yield steps.map((step) => `${[quoted, step, ...row(step), result.epoch[step]].join()}\n`).join("");
    }
  }
}
