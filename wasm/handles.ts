import type { Engine } from "./engine.ts";
import type * as Explained from "./explanations.ts";
import type { Place } from "./findings.ts";
import type { ProblemHandle, RaceHandle } from "./generated/engine.mjs";
import { encode, encodeApart, unwrap } from "./protocol.ts";
import type * as Replies from "./replies.ts";
import type {
  Columns,
  LineSearch,
  Numbers,
  PlaneKind,
  Problem,
  Run,
  Scene,
  SceneInput,
  Schedule,
  Window,
} from "./scene.ts";

export interface ContourRequest {
  window: Window;
  /** `[nx, ny]` nodes, edges included. */
  size: readonly [number, number];
  /** The values to trace, or how many to choose and how. */
  levels: Numbers | { count: number; spacing?: Replies.Spacing | "auto" };
  /** With more than two variables: a point that the slice passes through. */
  through?: Numbers;
  /** How far a line may stray from its level, in cells. The default is 0.1. */
  tolerance?: number;
}

/** Runs `open` on a new handle, which is deleted if that fails. */
function opened<Reply>(handle: { delete(): void }, open: () => object): Reply {
  try {
    return unwrap(open());
  } catch (error) {
    handle.delete();
    throw error;
  }
}

/** Calls `use`, and then frees what it used. */
export function borrowing<Owner extends { dispose(): void }, Result>(
  owner: Owner,
  use: (owner: Owner) => Result,
): Result {
  try {
    return use(owner);
  } finally {
    owner.dispose();
  }
}

/** A function that is made from a problem, only to be drawn. */
export type Derivation =
  | { slice: Replies.Slice }
  /** The piecewise cubic through values at the nodes of a grid. */
  | { grid: { window: Window; columns: number; values: Numbers } }
  /** A network's output, as a function of its inputs. */
  | { prediction: { theta: Numbers; asProbability: boolean } };

/** A compiled problem. Its memory is held until `dispose`. */
export class Landscape {
  readonly handle: ProblemHandle;
  readonly facts: Replies.ProblemFacts;

  constructor(engine: Engine, problem: Problem, dimension?: number);
  constructor(engine: Engine, derivation: Derivation, from: Landscape);
  constructor(engine: Engine, problem: Problem | Derivation, dimension: number | Landscape = 0) {
    const handle = (this.handle = new engine.ProblemHandle());
    this.facts = opened(handle, () =>
      typeof dimension === "number"
        ? handle.open(...encodeApart({ problem, dimension }))
        : handle.derive(...encodeApart(problem), dimension.handle),
    );
  }

  evaluate(point: Numbers, hessian = true): Replies.Evaluation {
    const reply = unwrap<Record<keyof Replies.Evaluation, Float64Array>>(
      this.handle.evaluate(encode({ point, hessian })),
    );
    return { ...reply, value: reply.value[0] ?? NaN };
  }

  /** The values, and if asked the gradients, at points given one after another. */
  sample(points: Numbers, gradients = false): { values: Float64Array; gradients: Float64Array } {
    return unwrap(this.handle.sample(...encodeApart({ points, gradients })));
  }

  contours(request: ContourRequest & { shading?: boolean }): Replies.PackedContours {
    return unwrap(this.handle.contours(encode(request)));
  }

  /** The graph of a function of one variable. */
  curve(from: number, to: number, count: number): Replies.Curve {
    return unwrap(this.handle.curve(encode({ from, to, count })));
  }

  /** The height of each value, on the scale of `PackedContours.heights`. */
  relief(values: Numbers, levels: Numbers): Float64Array {
    return unwrap<{ heights: Float64Array }>(this.handle.relief(...encodeApart({ values, levels }))).heights;
  }

  /** The exact expressions for a formula, or for one row of a fit. */
  expressions(product: Replies.Product): Replies.Expressions {
    return unwrap(this.handle.expressions(encode({ product })));
  }

  /** The minima, saddles and maxima in a window, for one or two variables. */
  landmarks(window: Window): Place[] {
    return unwrap<{ places: Place[] }>(this.handle.landmarks(encode({ window }))).places;
  }

  curvature(point: Numbers): Explained.Curvature {
    return unwrap(this.handle.curvature(encode({ point })));
  }

  dispose(): void {
    this.handle.delete();
  }
}

/** Opens a handle that takes a problem which has been read already, or else an empty one. */
export function openedOn<Reply>(
  engine: Engine,
  landscape: Landscape | undefined,
  handle: { delete(): void },
  open: (problem: ProblemHandle) => object,
): Reply {
  const problem = landscape?.handle ?? new engine.ProblemHandle();
  try {
    return opened(handle, () => open(problem));
  } finally {
    if (!landscape) problem.delete();
  }
}

/** A scene without its problem, and with every default written out. */
export type Settled = Required<Omit<Scene, "version" | "problem" | "view" | "challenge">> &
  Pick<Scene, "view" | "challenge">;

export interface RunOptions {
  /** Record the full loss at every nth point only. The default is 1. */
  lossEvery?: number;
}

/** A scene's runs. Their memory is held until `dispose`. */
export class Race {
  readonly settled: Settled;
  readonly #handle: RaceHandle;

  /** A `landscape` stands in for the scene's problem, which is then not read again. */
  constructor(
    engine: Engine,
    scene: SceneInput,
    options: RunOptions & { mostWork?: number } = {},
    landscape?: Landscape,
  ) {
    const handle = (this.#handle = new engine.RaceHandle());
    const request = landscape ? { ...scene, problem: undefined } : scene;
    this.settled = openedOn(engine, landscape, handle, (problem) =>
      handle.open(...encodeApart(request), encode(options), problem),
    );
  }

  /** Takes up to `count` more steps in each run. True while any may have more. */
  advance(count = 1e9): boolean {
    return unwrap<{ goesOn: boolean }>(this.#handle.advance(encode({ count }))).goesOn;
  }

  /** One that `isHurried` goes without `endsAt` where finding that would hold up a page. */
  result(run: number, isHurried = false): Replies.RunResult<Replies.Status | "running"> {
    return unwrap(this.#handle.result(encode({ run, isHurried })));
  }

  /** `run` with a step size that suits this scene. */
  suggest(run: { method: string }): Run {
    return unwrap(this.#handle.suggest(encode({ run })));
  }

  /** A window round the start and the paths. */
  frame(): Window {
    return unwrap<{ window: Window }>(this.#handle.frame("{}")).window;
  }

  /** The same, stretched to suit the curvature where the first run ends if that is far from even. */
  stretchedFrame(): { window: Window; isEven: boolean } {
    return unwrap(this.#handle.frame(encode({ stretches: true })));
  }

  /** Unless it is one of `coordinates`, the plane passes through the end of `run`. */
  plane(kind: PlaneKind, axes: readonly number[], run: number): Replies.Projection {
    return unwrap(this.#handle.plane(encode({ kind, axes, run })));
  }

  outcome(run: number): Explained.Outcome {
    return unwrap(this.#handle.outcome(encode({ run })));
  }

  /** A change that has been tried on this run and seen to help. It takes several runs to find. */
  remedy(run: number, window?: Window): Explained.Remedy | undefined {
    return unwrap<{ remedy?: Explained.Remedy }>(this.#handle.remedy(encode({ run, window }))).remedy;
  }

  /** At each recorded loss: the gradient's norm, or the gap to the `best` known minimum. */
  series(run: number, name: "gradient" | "gap"): { values: Float64Array; best?: number | null } {
    return unwrap(this.#handle.series(encode({ run, name })));
  }

  /** The step that leaves point number `step`. */
  step(run: number, step: number): Explained.Step {
    return unwrap(this.#handle.step(encode({ run, step })));
  }

  /** The loss along that step's direction, or for a distance `reach` at an `angle` in degrees. */
  line(run: number, step: number, chosen?: { angle: number; reach: number }): Explained.Line {
    return unwrap(this.#handle.line(encode({ run, step, ...chosen })));
  }

  /** The weight of each gradient in that step, newest first. */
  memory(run: number, step: number): { weights: Float64Array; total: number } {
    return unwrap(this.#handle.memory(encode({ run, step })));
  }

  modes(run: number): Explained.Modes {
    return unwrap(this.#handle.modes(encode({ run })));
  }

  dispose(): void {
    this.#handle.delete();
  }
}

export function catalogueOf(engine: Engine): Replies.Catalogue {
  return unwrap(engine.catalogue("{}"));
}

/** Sorts a formula's names into variables and constants. For a model, pass its data's columns. */
export function namesOf(engine: Engine, text: string, columns: string[] = []): Replies.FormulaNames {
  return unwrap(engine.formula(encode({ text, columns })));
}

/** The method that a typed rule makes. Throws if it is refused. */
export function methodOfRule(engine: Engine, rule: string): Replies.Method {
  return unwrap(engine.method(encode({ rule })));
}

/** Holds out a seeded share of the rows, and gives the named columns mean 0 and deviation 1 in the rest. */
export function prepare(
  engine: Engine,
  request: { data: Columns; holdOut: number; seed: number; standardise: string[] },
): Replies.Prepared {
  return unwrap(engine.prepare(...encodeApart(request)));
}

/** A line of an update rule, parsed. */
export function assignmentOf(engine: Engine, text: string): { target: string; value: Replies.Syntax } {
  return unwrap(engine.assignment(encode({ text })));
}

/** A schedule or line search of this kind, to replace the constant `level`. */
export function suggestRule(
  engine: Engine,
  request: { kind: string; method: string; level: number; steps: number },
): Schedule | LineSearch {
  return unwrap(engine.rule(encode(request)));
}
