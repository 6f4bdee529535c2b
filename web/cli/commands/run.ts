import { loadEngine } from "../../../wasm/engine.ts";
import { reportOn } from "../../export/report.ts";
import { UsageError, type Command } from "../command.ts";
import { dataHelp, dataOptions } from "../data.ts";
import { sceneFrom } from "../input.ts";
import { printers, formatIn } from "../printers.ts";

export const run: Command = {
  usage: "SCENE [--data FILE.csv] [--format table|json|csv] [--loss-every N]",
  help: `Runs a scene and prints the result.

${dataHelp}
  --format table    each run's outcome, with its first and last points (the default)
  --format json     the whole result, as the library's run() gives it
  --format csv      every point of every run, at full precision
  --loss-every N    records the full loss at every Nth point only`,
  takes: ["one scene"],
  options: { ...dataOptions, format: { type: "string" }, "loss-every": { type: "string" } },
  async run([source = ""], options) {
    const print = printers[formatIn(options)];
    const lossEvery = Number(options["loss-every"] ?? 1);
    if (!Number.isInteger(lossEvery) || lossEvery < 1)
      throw new UsageError("--loss-every must be a whole number from 1 up.");
    const report = await reportOn(await loadEngine(), await sceneFrom(source, options), lossEvery);
    for (const piece of print(report)) process.stdout.write(piece);
  },
};
