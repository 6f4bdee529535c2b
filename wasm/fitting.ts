/** Which methods are tried on data that is new. */
import { least } from "d3-array";
import type { Engine } from "./engine.ts";
import { borrowing, Race } from "./handles.ts";
import type { Batch, FitProblem, Run, SceneInput } from "./scene.ts";

/** Of a few plain starts, the first that leads to as good a fit as any, with the race that gets there. */
export function raceToBestFit(engine: Engine, problem: FitProblem): Race | undefined {
  const method = problem.loss === "logistic" || problem.parameters.length > 30 ? "lbfgs" : "lm";
  const raceFrom = (value: number) => {
    const start = problem.parameters.map(() => value);
    const race = new Race(engine, { version: 1, problem, start, steps: 60, runs: [{ method }] });
    race.advance();
    return race;
  };
  const tried = [0, 1, 0.1, -0.1, 0.001].map((value) => ({
    value,
    loss: borrowing(raceFrom(value), (race) => race.result(0, true).loss.at(-1)),
  }));
  const lowest = least(tried, ({ loss }) => loss)?.loss;
  if (lowest === undefined) return undefined;
  return raceFrom(tried.find(({ loss = Infinity }) => loss <= lowest * 1.001 + 1e-12)?.value ?? 0);
}

/** Three methods, each with a step size that suits the scene. */
export const firstRuns = (engine: Engine, scene: SceneInput, batch: Batch | undefined): Run[] =>
  borrowing(new Race(engine, scene), (race) =>
    ["gd", "momentum", "adam"].map((method) => race.suggest({ method, batch } as Run)),
  );
