import { namesOf } from "../../wasm/handles.ts";
import type { Problem, Run, Scene, Window } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";
import type { Progress } from "../lab/experiment.ts";
import type { Lab } from "../lab/lab.ts";

function problemFrom(lab: Lab, old: Problem, text: string): { problem: Problem; dimension: number } {
  if (old.kind === "fit") {
    const { variables } = namesOf(lab.engine, text, Object.keys(old.data));
    if (variables.length === 0) throw new Error("The model needs a parameter to fit, such as w.");
    // The same parameters keep their axes, in whatever order they are now written.
    const isSame =
      variables.length === old.parameters.length && variables.every((name) => old.parameters.includes(name));
    const parameters = isSame ? old.parameters : variables;
    return { problem: { ...old, model: text, parameters }, dimension: parameters.length };
  }
  const { variables, needsList, constants } = namesOf(lab.engine, text);
  const kept = old.kind === "formula" ? new Map(Object.entries(old.constants ?? {})) : undefined;
  const values = Object.keys(constants).map((name) => [name, kept?.get(name) ?? 1] as const);
  return {
    problem: {
      kind: "formula",
      formula: text,
      ...(needsList ? { variables } : {}),
      ...(values.length > 0 ? { constants: Object.fromEntries(values) } : {}),
    },
    dimension: Math.max(1, variables.length),
  };
}

function windowFor(lab: Lab, origin: Scene): Window {
  const window = origin.view?.window ?? lab.view.window;
  if (lab.dimension === 1) return lab.withHeightOfCurve(window);
  const half = (window[1] - window[0]) / 2;
  return origin.start.length > 1 ? window : [window[0], window[1], -Math.max(half, 1.5), Math.max(half, 1.5)];
}

function endsOutside({ endsAt, theta, dimension }: Progress, [xMin, xMax, yMin, yMax]: Window): boolean {
  const [x = 0, y = yMin] = theta.subarray(-dimension);
  return endsAt === "minimum" && (x < xMin || x > xMax || y < yMin || y > yMax);
}

/** Whether a step size that was chosen for another function is plainly wrong for this one. */
function isUnsuited(result: Progress, lr: number, suggested: number): boolean {
  const rose = (result.loss.at(-1) ?? 0) >= (result.loss[0] ?? 0);
  return (
    result.status !== "converged" &&
    suggested !== lr &&
    (result.status !== "max-steps" || rose || suggested > 10 * lr || suggested < lr / 3)
  );
}

/**
 * Puts typed text in place of the formula or model of `origin`, the scene from before the typing
 * began, so that nothing is lost on the way through half-typed formulas. Runs that `mayRetune` get
 * settings that suit the new function if they need them. Returns the runs as they were, if any changed.
 */
export function applyText(
  lab: Lab,
  origin: Scene,
  text: string,
  mayRetune: (run: number) => boolean,
): readonly Run[] | undefined {
  const { problem, dimension } = problemFrom(lab, origin.problem, text);
  // A parameter keeps its value by name, and a variable by place. New ones start at 1, since 0 is so often a saddle.
  const placeOf = (axis: number) =>
    problem.kind === "fit" && origin.problem.kind === "fit"
      ? origin.problem.parameters.indexOf(problem.parameters[axis] ?? "")
      : axis;
  const carried = (point: ArrayLike<number>) =>
    Array.from({ length: dimension }, (_, axis) => point[placeOf(axis)] ?? 1);
  const runs = origin.runs.map((run) => (run.start ? { ...run, start: carried(run.start) } : run));
  lab.edit({ problem, start: carried(origin.start), runs }, "formula");
  lab.look({ window: windowFor(lab, origin), spacing: "auto" });

  const retuned = runs.map((run, index) => {
    const result = lab.results[index];
    if (
      !result?.theta.length ||
      !mayRetune(index) ||
      !("lr" in run) ||
      typeof run.lr !== "number" ||
      result.status === "converged"
    )
      return run;
    const { method, label, start, batch } = run;
    const suggested = lab.suggest(isTyped(run) ? run : ({ method, label, start, batch } as Run));
    return "lr" in suggested && typeof suggested.lr === "number" && isUnsuited(result, run.lr, suggested.lr)
      ? suggested
      : run;
  });
  const isChanged = retuned.some((run, index) => run !== runs[index]);
  if (isChanged) lab.edit({ runs: retuned }, "formula");
  if (lab.results.some((result) => endsOutside(result, lab.view.window))) lab.look({ window: lab.frame() });
  return isChanged ? runs : undefined;
}
