import type { Engine } from "./engine.ts";
import type { Question, Setup, SurveyKind, Surveys, Trial } from "./findings.ts";
import type { SurveyHandle } from "./generated/engine.mjs";
import { openedOn, type Landscape } from "./handles.ts";
import { encode, encodeApart, unwrap } from "./protocol.ts";
import type { Run, Scene } from "./scene.ts";

export interface Stretch {
  first: number;
  count: number;
}

/** The numbers in a stretch's records are kept near this, so that they stay small beside the result. */
const numbersInStretch = 2 ** 16;

/**
 * A question whose answer is made of independent cells. Any copy can `work` out any stretch of them, and
 * one copy must `accept` them all. Its memory is held until `dispose`.
 */
export class Survey<Kind extends SurveyKind = SurveyKind> {
  /** `grain` is the fewest cells worth working on together. */
  readonly plan: Surveys[Kind]["plan"] & { cells: number; grain: number; recordWidth: number };
  readonly #handle: SurveyHandle;

  /** A `landscape` stands in for the subject's problem, which is then not read again. */
  constructor(engine: Engine, { kind, subject, options }: Question<Kind>, landscape?: Landscape) {
    const handle = (this.#handle = new engine.SurveyHandle());
    const request = { kind, subject: landscape ? { ...subject, problem: undefined } : (subject ?? null), options };
    this.plan = openedOn(engine, landscape, handle, (problem) => handle.open(...encodeApart(request), problem));
  }

  /** The most cells that a stretch should have. */
  get longestStretch(): number {
    const { grain, recordWidth } = this.plan;
    return grain * Math.ceil(numbersInStretch / recordWidth / grain);
  }

  /** Begins a `stretch`, or goes on with the last. Its `records` come once it is done. */
  work(milliseconds: number, stretch?: Stretch): { progress: number; records?: Float64Array } {
    return unwrap(this.#handle.work(encode({ milliseconds, ...stretch })));
  }

  accept(first: number, records: Float64Array): void {
    unwrap(this.#handle.accept(encode({ first }), records));
  }

  result(): Surveys[Kind]["result"] {
    return unwrap(this.#handle.result("{}"));
  }

  /** The run at these values of a sweep's axes, or at a finder's step size `x`. */
  setup(x: number, y = 0): Setup {
    return unwrap(this.#handle.setup(encode({ x, y })));
  }

  dispose(): void {
    this.#handle.delete();
  }
}

/** The scene with one of its runs, and its start and constants, as a survey had them. */
export function withSetup(scene: Scene, index: number, { run, start, constants }: Setup): Scene {
  const old = scene.runs[index];
  const { problem } = scene;
  const isSame = (name: string) => problem.kind === "formula" && problem.constants?.[name] === constants?.[name];
  return {
    ...scene,
    problem: Object.keys(constants ?? {}).every(isSame) ? problem : ({ ...problem, constants } as Scene["problem"]),
    start: old?.start ? scene.start : start,
    runs: scene.runs.with(index, { ...inPlaceOf(old, run), ...(old?.start ? { start } : {}) }),
  };
}

function inPlaceOf(old: Run | undefined, run: Run): Run {
  return {
    ...run,
    ...(old?.label === undefined ? {} : { label: old.label }),
    ...(old?.start ? { start: old.start } : {}),
  };
}

/** Each run with the settings that did best, where any were tried. */
export const tunedRuns = (runs: readonly Run[], best: (Trial | null)[]): Run[] =>
  runs.map((old, index) => (best[index] ? inPlaceOf(old, best[index].run) : old));
