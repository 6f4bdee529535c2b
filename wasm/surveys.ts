import { loadEngine } from "./engine.ts";
import type * as Found from "./findings.ts";
import { statuses } from "./findings.ts";
import { borrowing } from "./handles.ts";
import type { Status } from "./replies.ts";
import type { Scene, SceneInput } from "./scene.ts";
import { Survey, tunedRuns, withSetup } from "./survey.ts";

export interface Watch {
  /** Called about every 50 ms, and at the end, with the share that is done. */
  onProgress?: (share: number) => void;
  /** Rejects the promise with the signal's reason. With one, other tasks get their turn as the work goes on. */
  signal?: AbortSignal;
}

const slice = 50;

/** Answers a question on the calling thread. */
export async function answer<Kind extends Found.SurveyKind>(
  question: Found.Question<Kind>,
  { onProgress, signal }: Watch = {},
): Promise<Found.Surveys[Kind]["result"]> {
  const survey = new Survey(await loadEngine(), question);
  try {
    const { cells } = survey.plan;
    let due = performance.now() + slice;
    for (let first = 0, isBegun = false; first < cells;) {
      signal?.throwIfAborted();
      const count = Math.min(survey.longestStretch, cells - first);
      const { progress, records } = survey.work(slice, isBegun ? undefined : { first, count });
      const share = (first + count * progress) / cells;
      isBegun = !records;
      if (records) {
        survey.accept(first, records);
        first += count;
      }
      if (performance.now() < due || first === cells) continue;
      onProgress?.(share);
      if (signal) await new Promise((resolve) => setTimeout(resolve));
      due = performance.now() + slice;
    }
    onProgress?.(1);
    return survey.result();
  } finally {
    survey.dispose();
  }
}

export function unpack<Result>(packed: Found.Packed<Result>): Result {
  const status = new Array<Status>(packed.status.length);
  for (let run = 0; run < status.length; run++) status[run] = statuses[packed.status[run] ?? 0] as Status;
  return { ...packed, status, steps: new Float64Array(packed.steps) } as Result;
}

/** One run from each node of a grid, row after row from ymin, and where each ends. */
export async function basins(request: Found.BasinsRequest, watch?: Watch): Promise<Found.Basins> {
  return unpack(await answer({ kind: "basins", subject: request, options: {} }, watch));
}

/** One of a scene's runs, again for each pair of values of two settings. */
export async function sweep(scene: SceneInput, options: Found.SweepOptions = {}, watch?: Watch): Promise<Found.Sweep> {
  return unpack(await answer({ kind: "sweep", subject: scene, options }, watch));
}

/** The scene whose run is a cell of `sweep(scene, options)`, given that cell's values. */
export async function sceneAt(scene: Scene, options: Found.SweepOptions, x: number, y: number): Promise<Scene> {
  return borrowing(new Survey(await loadEngine(), { kind: "sweep", subject: scene, options }), (survey) =>
    withSetup(scene, options.run ?? 0, survey.setup(x, y)),
  );
}

/** Tries step sizes for one of a scene's runs: powers of ten, and then fine steps round the best. */
export async function findStepSize(
  scene: SceneInput,
  options: { run?: number } = {},
  watch?: Watch,
): Promise<Found.StepSizes> {
  const found = unpack<Found.StepSizes>(await answer({ kind: "finder", subject: scene, options }, watch));
  const { lr, coarseCount, status, steps, loss, best } = found;
  return { lr, coarseCount, status, steps, loss, ...(best ? { best } : {}) };
}

/** The scene with each run's best step size and momentum for its steps, and how each then does. */
export async function tune<Given extends SceneInput>(
  scene: Given,
  watch?: Watch,
): Promise<{ scene: Given; best: (Found.Trial | null)[] }> {
  const { best } = await answer({ kind: "tune", subject: scene, options: {} }, watch);
  return { scene: { ...scene, runs: tunedRuns(scene.runs, best) }, best };
}

/** One of a scene's runs in batches, again with each of many seeds. */
export async function cloud(scene: SceneInput, options: Found.CloudOptions = {}, watch?: Watch): Promise<Found.Cloud> {
  return unpack(await answer({ kind: "cloud", subject: scene, options }, watch));
}

/** How far the gradient of a batch strays from the full one, for each batch size. */
export function gradientVariance(
  scene: SceneInput,
  options: Found.VarianceOptions = {},
  watch?: Watch,
): Promise<Found.Variance> {
  return answer({ kind: "variance", subject: scene, options }, watch);
}
