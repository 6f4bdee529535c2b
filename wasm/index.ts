import { loadEngine } from "./engine.ts";
import { borrowing, catalogueOf, Landscape, Race, type ContourRequest, type RunOptions } from "./handles.ts";
import { allPresets } from "./presets.ts";
import type { Catalogue, Evaluation, Preset, RunResult } from "./replies.ts";
import type { Numbers, Problem, Run, SceneInput } from "./scene.ts";

export { InputError } from "./protocol.ts";
export type { ContourRequest, RunOptions } from "./handles.ts";
export type { Catalogue, Evaluation, Preset, RunResult, Status } from "./replies.ts";
export type * from "./scene.ts";
export { basins, cloud, findStepSize, gradientVariance, sceneAt, sweep, tune, type Watch } from "./surveys.ts";
export type {
  Basins,
  BasinsRequest,
  Cloud,
  CloudOptions,
  Place,
  StepSizes,
  Sweep,
  SweepOptions,
  Trial,
  Variance,
  VarianceOptions,
} from "./findings.ts";

/** Runs each of a scene's runs to its end. */
export async function run(scene: SceneInput, options?: RunOptions): Promise<{ runs: RunResult[] }> {
  return borrowing(new Race(await loadEngine(), scene, options), (race) => {
    race.advance();
    return { runs: race.settled.runs.map((_, index) => race.result(index) as RunResult) };
  });
}

/** The objective at a point, with its exact gradient and Hessian. */
export async function evaluate(problem: Problem, point: Numbers): Promise<Evaluation> {
  return borrowing(
    new Landscape(await loadEngine(), problem, (point as Numbers | undefined)?.length ?? 0),
    (landscape) => landscape.evaluate(point),
  );
}

export interface Contour {
  level: number;
  /** Each line is x, y, x, y…, with higher ground on its left. A closed line repeats its first point. */
  lines: Float64Array[];
}

/** The contour lines of each level, in the order of `levels`. */
export async function contours(wanted: ContourRequest & { problem: Problem }): Promise<Contour[]> {
  const { problem, ...request } = { ...wanted };
  const packed = borrowing(new Landscape(await loadEngine(), problem, request.through?.length ?? 2), (landscape) =>
    landscape.contours(request),
  );
  const linesAt = new Map(Array.from(packed.levels, (level) => [level, [] as Float64Array[]]));
  packed.ends.forEach((end, line) => {
    const level = packed.levels[packed.lineLevels[line] ?? 0] ?? NaN;
    linesAt.get(level)?.push(packed.points.slice(packed.ends[line - 1] ?? 0, end));
  });
  const levels = "count" in request.levels ? packed.levels : request.levels;
  return Array.from(levels, (level) => ({ level, lines: linesAt.get(level) ?? [] }));
}

/** A run of the given method with the step size that the page would start it at, in this scene. */
export async function suggest(scene: SceneInput, draft: Pick<Run, "method"> & Partial<Run>): Promise<Run> {
  return borrowing(new Race(await loadEngine(), scene), (race) => race.suggest(draft));
}

/** The methods, schedules and line searches, each with its parameters. */
export async function catalogue(): Promise<Catalogue> {
  return catalogueOf(await loadEngine());
}

/** Ready-made scenes. */
export async function presets(): Promise<Preset[]> {
  const engine = await loadEngine();
  const startOf = (scene: SceneInput) =>
    scene.start ?? borrowing(new Race(engine, scene), (race) => race.settled.start);
  return allPresets().map((preset) => ({ ...preset, scene: { ...preset.scene, start: startOf(preset.scene) } }));
}
