import type { Engine } from "../../wasm/engine.ts";
import { firstRuns, raceToBestFit } from "../../wasm/fitting.ts";
import { borrowing, Landscape, namesOf, prepare, type Race } from "../../wasm/handles.ts";
import type { Columns, DataProblem, FitProblem, SceneInput } from "../../wasm/scene.ts";
import { formatNumber } from "../draw/format.ts";
import { linear } from "./models.ts";
import { evenRows, pickRows, rowCountOf } from "./rows.ts";
import { DataError } from "./table.ts";

/** What to fit to which columns. The target is the last of them. */
export interface Plan {
  data: Columns;
  /** A network has none. */
  formula: string | undefined;
  loss: NonNullable<FitProblem["loss"]>;
  holdOut: number;
  seed: number;
  standardises: boolean;
}

/** A best fit is looked for on a sample, so that it is found while the user types. */
const sampleRows = 1000;
/** With more rows than this, the runs begin in batches. */
const mostInWholeBatch = 5000;

const sampleOf = (data: Columns) => pickRows(data, evenRows(data, sampleRows));

function problemOf(
  engine: Engine,
  { data, formula, loss, holdOut, seed, standardises }: Plan,
): { problem: DataProblem; caption?: string } {
  const names = Object.keys(data);
  const [inputs, target] = [names.slice(0, -1), names.at(-1)];
  // A network starts with outputs near 0, so its target needs a scale too.
  const standardise = !standardises ? [] : formula === undefined && loss !== "logistic" ? names : inputs;
  const { scales, ...rows } = prepare(engine, { data, holdOut, seed, standardise });
  const changes = Object.entries(scales).map(
    ([name, { mean, deviation }]) =>
      `(${name} ${mean < 0 ? "+" : "−"} ${formatNumber(Math.abs(mean))})/${formatNumber(deviation)}`,
  );
  const caption = standardises ? `Standardised: the data holds ${changes.join(", ")}.` : undefined;
  if (formula === undefined)
    return { problem: { kind: "network", hidden: [8, 8], inputs, target, loss, ...rows }, caption };
  const parameters = namesOf(engine, formula, names).variables;
  if (parameters.length === 0) throw new DataError("The model needs a parameter to fit, such as w.");
  return { problem: { kind: "fit", model: formula, parameters, target, loss, ...rows }, caption };
}

function bestFit(engine: Engine, problem: FitProblem): Race {
  const race = raceToBestFit(engine, problem);
  if (race) return race;
  throw new DataError(
    "The model has no finite value on this data, as where it takes the root or logarithm of a negative number.",
  );
}

/** The model's parameters, and κ at its best fit; for a network, the κ of a linear model. Throws if the plan is refused. */
export function preview(engine: Engine, plan: Plan): { parameters: readonly string[]; kappa: number | undefined } {
  const formula = plan.formula ?? linear(Object.keys(plan.data).slice(0, -1));
  const problem = problemOf(engine, { ...plan, data: sampleOf(plan.data), formula, holdOut: 0 }).problem as FitProblem;
  const { theta, dimension } = borrowing(bestFit(engine, problem), (race) => race.result(0, true));
  const kappa = borrowing(new Landscape(engine, problem), (landscape) =>
    landscape.facts.curvatureWork < 1e8 ? landscape.curvature(theta.subarray(-dimension)).kappa : undefined,
  );
  return { parameters: problem.parameters, kappa };
}

/** A start and a window that show the way to the best fit. */
function framing(engine: Engine, problem: FitProblem): Pick<SceneInput, "start" | "view"> {
  return borrowing(bestFit(engine, { ...problem, data: sampleOf(problem.data), validation: undefined }), (race) => {
    const { start } = race.settled;
    const { window, isEven } = race.stretchedFrame();
    return {
      start,
      view: start.length === 2 ? { window, equalAxes: isEven } : start.length > 2 ? { plane: "paths" } : {},
    };
  });
}

export function sceneOf(engine: Engine, plan: Plan): SceneInput {
  const { problem, caption } = problemOf(engine, plan);
  const { start, view } = problem.kind === "fit" ? framing(engine, problem) : {};
  const rows = rowCountOf(problem.data);
  const batch =
    problem.kind === "network" && rows > 64 ? { size: 32 } : rows > mostInWholeBatch ? { size: 128 } : undefined;
  const scene: SceneInput = {
    version: 1,
    problem,
    start,
    steps: problem.kind === "network" ? 1000 : 500,
    seed: plan.seed,
    runs: [],
    view: { ...view, caption, show: ["data", "chart"], chart: problem.validation ? "both" : "loss" },
  };
  return { ...scene, runs: firstRuns(engine, scene, batch) };
}
