import { range, sort } from "d3-array";
import { findStepSize } from "../../../wasm/surveys.ts";
import { describeOutcome } from "../../surveys/questions.ts";
import { aligned, plain } from "../printers.ts";
import { runIn, runOption, surveyCommand } from "../surveys.ts";

export const find = surveyCommand({
  about: "Looks for a run's best step size: powers of ten first, and then finely round the best of those.",
  options: runOption,
  async ask(scene, options, watch) {
    const found = await findStepSize(scene, { run: runIn(scene, options) }, watch);
    const { lr, status, steps, loss, coarseCount, best } = found;
    const rows = sort(range(coarseCount), (trial) => lr[trial]).map((trial) => [
      plain(lr[trial]),
      status[trial] ?? "",
      String(steps[trial]),
      Number.isNaN(loss[trial]) ? "" : plain(loss[trial]),
    ]);
    const verdict = best
      ? `Best of ${lr.length} tried: lr = ${plain(best.lr)}, which ${describeOutcome(best)}`
      : "No step size works from this start.";
    return {
      table: () => `${aligned([["lr", "status", "steps", "loss"], ...rows])}${verdict}\n`,
      json: found,
      columns: { lr, status, steps, loss },
    };
  },
});
