import type { Engine } from "../../../wasm/engine.ts";
import { borrowing, catalogueOf, Landscape } from "../../../wasm/handles.ts";
import type { Run, Scene } from "../../../wasm/scene.ts";
import type { Report } from "../report.ts";
import { definitionsFor } from "./library.ts";
import { objectiveOf } from "./objective.ts";
import { runOf } from "./run.ts";
import { bracketed, indented, literal } from "./spelling.ts";

const introduction = `"""A scene from Descent Lab, in NumPy. Run it to print every iterate as CSV.

Each run takes as many steps as it took there. The derivatives are exact.
"""`;

const mainOf = (variables: string[]) =>
  [
    "def main():",
    ...indented([
      'table = csv.writer(sys.stdout, lineterminator="\\n")',
      ...bracketed("table.writerow([", ["run", "step", ...variables, "loss"].map(literal), "])"),
      "for label, run in RUNS:",
      '    if label.lstrip().startswith(("=", "+", "-", "@")):  # A spreadsheet would take it for a formula.',
      `        label = "'" + label`,
      "    for step, theta in enumerate(run()):",
      "        table.writerow([label, step, *theta.tolist(), float(OBJECTIVE.loss(theta))])",
    ]),
  ].join("\n");

const ending = `if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    with np.errstate(all="ignore"):  # Trial points may be undefined.
        main()
`;

/** The scene must have every default written out. */
export function scriptOf(engine: Engine, scene: Scene, report: Report): string {
  return borrowing(new Landscape(engine, scene.problem, scene.start.length), (landscape) => {
    const setting = { engine, catalogue: catalogueOf(engine), scene, facts: landscape.facts };
    const runs = report.runs.map(({ result, outcome }, index) =>
      runOf(setting, scene.runs[index] as Run, `run_${index + 1}`, result.epoch.length - 1, outcome.headline),
    );
    const main = mainOf(report.variables);
    const code = [...runs, ...definitionsFor(runs.join("\n")), main].join("\n");
    const objective = objectiveOf(scene.problem, landscape, code);
    // A problem's class is called at once, and the other definitions only from within the runs.
    const early = /^OBJECTIVE = (Network|Spectral)/m.test(objective) ? definitionsFor(objective) : [];
    const definitions = definitionsFor([objective, ...runs].join("\n")).filter((each) => !early.includes(each));
    const list = bracketed(
      "RUNS = [",
      report.runs.map(({ label }, index) => `(${literal(label)}, run_${index + 1})`),
      "]",
    );
    const hasTuples = definitions.some((definition) => definition.includes("namedtuple"));
    const imports = [
      "import csv",
      "import sys",
      ...(hasTuples ? ["from collections import namedtuple"] : []),
      "",
      "import numpy as np",
    ];
    return [
      `${introduction}\n\n${imports.join("\n")}`,
      ...early,
      objective,
      ...runs,
      list.join("\n"),
      ...definitions,
      main,
      ending,
    ].join("\n\n\n");
  });
}
