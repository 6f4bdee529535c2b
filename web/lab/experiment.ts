import type { Engine } from "../../wasm/engine.ts";
import type { Outcome } from "../../wasm/explanations.ts";
import { borrowing, Landscape, Race } from "../../wasm/handles.ts";
import { asJson } from "../../wasm/protocol.ts";
import type { RunResult, Status } from "../../wasm/replies.ts";
import type { Columns, Problem, Scene, SceneInput } from "../../wasm/scene.ts";
import { formatCount } from "../draw/format.ts";
import { Pacer } from "./pacer.ts";

export type Progress = RunResult<Status | "running">;

/** Rows that the full-loss curves of runs in batches may touch, before they are thinned. */
const rowsForDisplay = 2e6;

const everydayWork = 5e5;
const mostLossesKept = 1000;

function openLandscape(engine: Engine, scene: SceneInput): Landscape {
  try {
    return new Landscape(engine, scene.problem, scene.start?.length);
  } catch (error) {
    // The scene may be at fault before its problem is, and reading it whole says where.
    new Race(engine, scene).dispose();
    throw error;
  }
}

/** A long list takes several frames to copy to a worker or into the tab's history, and a typed array takes none. */
function withPackedRows(problem: Problem): Problem {
  const isLong = (column: unknown) => Array.isArray(column) && column.length > 5000;
  const packed = { ...problem } as Problem & Partial<Record<"data" | "validation", Columns>>;
  for (const key of ["data", "validation"] as const) {
    const columns = Object.entries(packed[key] ?? {});
    if (columns.some(([, column]) => isLong(column)))
      packed[key] = Object.fromEntries(columns.map(([name, column]) => [name, Float64Array.from(column)]));
  }
  return packed;
}

/** A scene being run: its wasm objects, and the results so far. */
export class Experiment {
  readonly landscape: Landscape;
  readonly race: Race;
  /** With every default written out. */
  readonly scene: Scene;
  readonly lossEvery: number;
  results: Progress[] = [];
  outcomes: Outcome[] = [];
  isRunning = true;
  readonly #pacer: Pacer;
  readonly #losses = new Map<string, number>();

  /** Throws if the scene is refused. It shares the landscape of a `previous` one with the same problem. */
  constructor(engine: Engine, scene: SceneInput, previous?: Experiment, mostWork?: number) {
    const isShared =
      previous && previous.scene.problem === scene.problem && previous.scene.start.length === scene.start?.length;
    this.landscape = isShared ? previous.landscape : openLandscape(engine, scene);
    try {
      const hasBatches = Array.isArray(scene.runs) && scene.runs.some((run: { batch?: unknown } | null) => run?.batch);
      const { rowCount, work } = this.landscape.facts;
      // A challenge is judged on every loss.
      this.lossEvery =
        hasBatches && !scene.challenge
          ? Math.ceil((scene.steps * Math.max(rowCount, work / 40)) / rowsForDisplay) || 1
          : 1;
      this.race = new Race(engine, scene, { lossEvery: this.lossEvery, mostWork }, this.landscape);
    } catch (error) {
      if (!isShared) this.landscape.dispose();
      throw error;
    }
    const problem = isShared
      ? scene.problem
      : withPackedRows({ ...scene.problem, ...this.landscape.facts.defaults } as Problem);
    this.scene = { version: 1, problem, ...this.race.settled };
    // An everyday scene is finished whatever the clock says, so that a slow moment cannot show half a race.
    const { steps, start, runs } = this.scene;
    const isEveryday = steps * runs.length * start.length ** 2 * (this.landscape.facts.work / 10 + 10) <= everydayWork;
    this.#pacer = new Pacer(this.race, isEveryday ? steps + 1 : undefined);
  }

  /** Runs for about this many milliseconds. */
  work(budget: number): void {
    this.isRunning &&= this.#pacer.work(budget);
  }

  /** Copies the results out of wasm. */
  publish(): void {
    this.results = this.scene.runs.map((_, run) => this.race.result(run, true));
    this.outcomes = this.scene.runs.map((_, run) => this.race.outcome(run));
  }

  /** Leaves the runs where they have got to. */
  halt(reason = ""): void {
    this.isRunning = false;
    this.outcomes = this.outcomes.map((outcome, run) => {
      const { status, lr } = this.results[run] ?? {};
      const headline = `Stopped after ${formatCount(lr?.length ?? 0)} steps`;
      return status === "running" ? { headline, reason, isTroubled: false } : outcome;
    });
  }

  /** The loss on all rows at a step, which is worked out if it was not recorded. */
  lossAt(run: number, step: number): number {
    const { loss, theta, dimension = 0 } = this.results[run] ?? {};
    const point = theta?.subarray(step * dimension, (step + 1) * dimension) ?? [];
    const known = loss?.[step / this.lossEvery] ?? this.#losses.get(`${run} ${step}`);
    const value = known ?? this.landscape.sample(point).values[0] ?? NaN;
    if (this.#losses.size > mostLossesKept) this.#losses.clear();
    if (known === undefined) this.#losses.set(`${run} ${step}`, value);
    return value;
  }

  /** Frees everything that its `successor` does not share. */
  dispose(successor?: Experiment): void {
    this.race.dispose();
    if (successor?.landscape !== this.landscape) this.landscape.dispose();
  }
}

/** With every default written out, so that it keeps its numbers when those change. Throws if it is refused. */
export const completed = (engine: Engine, scene: SceneInput): Scene =>
  borrowing(new Experiment(engine, scene), (experiment) => asJson(experiment.scene));
