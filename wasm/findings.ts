import type { Status } from "./replies.ts";
import type { Numbers, Problem, Run, SceneInput, SweepAxis, Window } from "./scene.ts";

/** The core gives a status as its index here. */
export const statuses = ["running", "converged", "max-steps", "stalled", "diverged", "undefined"] as const;

/** How many runs ended, with an entry for each. */
export interface Outcomes {
  status: Status[];
  steps: Float64Array;
  /** The full objective at the end. NaN if the run diverged or became undefined. */
  loss: Float64Array;
}

export interface Ends extends Outcomes {
  dimension: number;
  /** Each run's last good point, one after another. */
  end: Float64Array;
}

/** As the core gives it, with whole numbers in half the memory. */
export type Packed<Result> = Omit<Result, "status" | "steps"> & { status: Int32Array; steps: Int32Array };

export interface BasinsRequest {
  problem: Problem;
  window: Window;
  /** `[nx, ny]` nodes, edges included; `[nx, 1]` for one variable. */
  size: readonly [number, number];
  steps: number;
  run: Run;
  tolerance?: number;
  seed?: number;
  /** With more than two variables: a point that the slice of starts passes through. */
  through?: Numbers;
}

export interface Place {
  kind: "minimum" | "maximum" | "saddle" | "flat";
  point: number[];
  loss: number;
}

export interface Basins extends Ends {
  /** The critical points in the window, and any others that runs came to rest at. */
  places: Place[];
  /** For each start, the index of the place it converged to, or of the minimum it was near when it stopped; or −1. */
  basin: Int32Array;
}

export interface SweepOptions {
  /** The index of the scene's run. The default is 0. */
  run?: number;
  /** `count` is 64 by default. An axis of whole numbers may have fewer values. */
  x?: Partial<SweepAxis> & { count?: number };
  y?: Partial<SweepAxis> & { count?: number };
}

export interface SettledAxis extends Required<SweepAxis> {
  label: string;
  /** The scene's own value; null where a schedule sets it. */
  now: number | null;
  /** The keys that this axis could have, each with its label. */
  choices: Record<string, string>;
}

/** Cells go row after row, with x changing fastest. */
export interface Sweep extends Ends {
  x: SettledAxis & { values: Float64Array };
  y: SettledAxis & { values: Float64Array };
  /** The cell that did best, unless all failed or an axis changes the function or the start. */
  best?: number;
  /** On a convex quadratic, for `gd`, `momentum` and `nag`. Points are x, y, x, y… */
  theory?: {
    /** Larger step sizes diverge. */
    boundary: Float64Array;
    /** One point against β; otherwise the best step size for each value of the other axis. */
    optimum: Float64Array;
    /** At that one point, the factor by which each step shrinks the error. */
    rate?: number;
  };
}

/** What a scene needs in order to hold one of a survey's runs. */
export interface Setup {
  run: Run;
  start: number[];
  constants?: Record<string, number>;
}

export interface Trial {
  lr: number;
  run: Run;
  status: Status;
  steps: number;
  loss: number;
}

export interface StepSizes extends Outcomes {
  /** In the order tried. A schedule is scaled to peak at each. */
  lr: Float64Array;
  /** How many of the first are the powers of ten. */
  coarseCount: number;
  best?: Trial;
}

export interface CloudOptions {
  run?: number;
  /** How many, counting up from the scene's. The default is 1000. */
  seeds?: number;
  /** The steps to keep the cloud at, in rising order. */
  at?: Numbers;
  /** Without `at`: how many steps to choose, closer together early on. The default is 101. */
  frames?: number;
  /** Whether to find which seeds escape, which takes a descent on all rows from each. The default is true, except for a network. */
  escape?: boolean;
}

export interface Cloud extends Ends {
  at: Float64Array;
  /** For each of `at`, each seed's first two coordinates (with one variable, it and the loss). NaN once it has failed. */
  points: Float64Array;
  /** Quantiles of the full loss at each of `at`. A seed that has failed counts as infinitely high. */
  bands: Record<"p5" | "p25" | "median" | "p75" | "p95", Float64Array>;
  /** At each of `at`, the root mean square distance of `points` from their mean. */
  spread: Float64Array;
  escape?: {
    /** The bottom of the basin that the run ends in without batches. */
    point: number[];
    loss: number;
    /** The loss at the bottom of the basin that each seed ends in. */
    bottoms: Float64Array;
    /** The share of those that are lower than `loss`. */
    share: number;
  };
}

export interface VarianceOptions {
  /** The run whose start and order of batches to use. */
  run?: number;
  point?: Numbers;
  /** By default, up to 16 from 1 to all the rows. */
  sizes?: Numbers;
  /** The batches to draw at each size. The default is 1000. */
  draws?: number;
}

/** The mean squared distance of a batch's gradient from the full one. */
export interface Variance {
  sizes: Float64Array;
  measured: Float64Array;
  predicted: Float64Array;
  withReplacement: boolean;
  /** The squared length of the full gradient. */
  signal: number;
}

/** For each kind of survey: what it is about, its options, what is known before it runs, and its result. */
export interface Surveys {
  basins: { subject: BasinsRequest; options: { places?: Place[] }; plan: object; result: Packed<Basins> };
  sweep: { subject: SceneInput; options: SweepOptions; plan: Record<"x" | "y", SettledAxis>; result: Packed<Sweep> };
  finder: { subject: SceneInput; options: { run?: number }; plan: { now: number }; result: Packed<StepSizes> };
  tune: { subject: SceneInput; options: object; plan: object; result: { best: (Trial | null)[] } };
  cloud: { subject: SceneInput; options: CloudOptions; plan: object; result: Packed<Cloud> };
  variance: { subject: SceneInput; options: VarianceOptions; plan: object; result: Variance };
}

export type SurveyKind = keyof Surveys;

export interface Question<Kind extends SurveyKind = SurveyKind> {
  kind: Kind;
  subject: Surveys[Kind]["subject"];
  options: Surveys[Kind]["options"];
}
