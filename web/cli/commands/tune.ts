import { tune as tuneScene } from "../../../wasm/surveys.ts";
import { momentumOf } from "../../lab/methods.ts";
import { describeOutcome, describeSettings } from "../../surveys/questions.ts";
import { surveyCommand } from "../surveys.ts";

export const tune = surveyCommand({
  about: "Gives every run its best step size and momentum for the scene's steps. As json, it prints the tuned scene.",
  options: {},
  async ask(scene, _, watch) {
    const { scene: tuned, best } = await tuneScene(scene, watch);
    const lines = tuned.runs.map(({ label, method }, run) => {
      const trial = best[run];
      return `${label ?? method}: ${trial ? `${describeSettings(trial)} ${describeOutcome(trial)}` : "left as it was"}\n`;
    });
    return {
      table: () => lines.join(""),
      json: tuned,
      columns: {
        method: tuned.runs.map(({ method }) => method),
        lr: best.map((trial) => trial?.lr ?? NaN),
        beta: best.map((trial) => momentumOf(trial?.run) ?? NaN),
        status: best.map((trial) => trial?.status ?? ""),
        steps: best.map((trial) => trial?.steps ?? NaN),
        loss: best.map((trial) => trial?.loss ?? NaN),
      },
    };
  },
});
