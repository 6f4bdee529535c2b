import { cloud as runSeeds } from "../../../wasm/surveys.ts";
import { formatCount } from "../../draw/format.ts";
import { describeEscape, noisyRun } from "../../surveys/questions.ts";
import { aligned, plain } from "../printers.ts";
import { numberIn, runIn, statusShares, surveyCommand } from "../surveys.ts";

export const cloud = surveyCommand({
  about: "Runs a run in batches with many seeds, and prints quantiles of its loss and how many seeds escape.",
  options: {
    run: ["N", "which of the scene's runs, from 0; by default the selected one, or else the first with batches"],
    seeds: ["N", "how many; by default the scene's view.seeds, or 1000"],
    frames: ["N", "how many steps to report; 101 by default, or 11 in a table"],
  },
  async ask(scene, options, watch) {
    const selected = runIn(scene, options);
    const run =
      options.run === undefined && Array.isArray(scene.runs) ? (noisyRun(scene, selected) ?? selected) : selected;
    const seeds = numberIn(options, "seeds") ?? scene.view?.seeds;
    const frames = numberIn(options, "frames") ?? ((options.format ?? "table") === "table" ? 11 : undefined);
    const found = await runSeeds(scene, { run, seeds, frames }, watch);
    const columns = { step: found.at, ...found.bands, spread: found.spread };
    const rows = Array.from(found.at, (step, frame) => [
      String(step),
      ...Object.values(columns)
        .slice(1)
        .map((column) => plain(column[frame], 4)),
    ]);
    const summary = `${formatCount(found.steps.length)} seeds: ${statusShares(found)}`;
    const escapes = scene.problem.kind === "network" ? "" : `${describeEscape(found)}\n`;
    return {
      table: () => `${summary}\n${aligned([Object.keys(columns), ...rows])}${escapes}`,
      json: found,
      columns,
    };
  },
});
