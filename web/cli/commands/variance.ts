import { gradientVariance } from "../../../wasm/surveys.ts";
import { aligned, plain } from "../printers.ts";
import { numbersIn, runIn, runOption, surveyCommand } from "../surveys.ts";

export const variance = surveyCommand({
  about: "Measures how far the gradient of a batch strays from the full one, for each batch size.",
  options: { ...runOption, point: ["A,B", "where; by default at the run's start"], sizes: ["A,B", "the batch sizes"] },
  async ask(scene, options, watch) {
    const asked = {
      run: runIn(scene, options),
      point: numbersIn(options, "point"),
      sizes: numbersIn(options, "sizes"),
    };
    const found = await gradientVariance(scene, asked, watch);
    const { sizes, measured, predicted } = found;
    const rows = Array.from(sizes, (size, row) => [String(size), plain(measured[row], 4), plain(predicted[row], 4)]);
    return {
      table: () => aligned([["size", "measured", "predicted"], ...rows]),
      json: found,
      columns: { size: sizes, measured, predicted },
    };
  },
});
