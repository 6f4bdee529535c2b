import type { Problem, Scene, Window } from "./scene.ts";

export type Status = "converged" | "max-steps" | "stalled" | "diverged" | "undefined";

/** After k steps there are k + 1 points. */
export interface RunResult<State = Status> {
  status: State;
  endsAt?: "minimum" | "maximum" | "saddle" | "flat";
  dimension: number;
  /** The points, one after another. */
  theta: Float64Array;
  /** The full objective at each point, or at every `lossEvery`th. */
  loss: Float64Array;
  /** The step size of each step. */
  lr: Float64Array;
  /** Each step's β, where it follows a schedule. */
  beta?: Float64Array;
  /** Like `loss`, where there is a validation set. */
  validationLoss?: Float64Array;
  /** The epochs done at each point. */
  epoch: Float64Array;
  /** The evaluations made, and rows touched, on the way to each point. */
  cost: Record<"loss" | "gradient" | "hessian" | "rows", Float64Array>;
  /** The numbers, from 1, of the steps at which each thing happened. */
  flagged: Record<"uphillDirection" | "uphillStep" | "skippedUpdate" | "restart", Float64Array>;
}

export interface Evaluation {
  value: number;
  gradient: Float64Array;
  /** Row after row. */
  hessian: Float64Array;
}

export type Spacing = "even" | "log" | "quantile";

/** Contour lines end to end in `points`. Line i stops at `ends[i]` and has the level `levels[lineLevels[i]]`. */
export interface PackedContours {
  spacing: Spacing;
  levels: Float64Array;
  points: Float64Array;
  ends: Float64Array;
  lineLevels: Float64Array;
  /** If shading was asked for: each node's height from 0 to 1, with the levels evenly spaced; NaN in a hole. */
  heights?: Float64Array;
}

/** `points` is t, value, t, value…, with NaN values where the line breaks. */
export interface Curve {
  points: Float64Array;
  low: number;
  high: number;
}

export interface ProblemFacts {
  variables: string[];
  /** The variables, for labels. */
  symbols: string[];
  /** The columns that a model reads. */
  features: string[];
  text: string;
  /** Term by term, so that it can wrap. */
  mathml: string[];
  defaults: Partial<Problem>;
  rowCount: number;
  validationRowCount: number;
  /** Rough nanoseconds for a value and gradient, and for the Hessian's eigenvectors. They depend on sizes alone. */
  work: number;
  curvatureWork: number;
  sumsRows: boolean;
  isLeastSquares: boolean;
  isQuadratic: boolean;
}

/** The points `origin` + x·`across` + y·`up`. The three are at right angles, and the last two have length 1. */
export type Slice = Record<"origin" | "across" | "up", number[]>;

export interface Projection {
  slice: Slice;
  /** Each run's x, y, x, y… */
  paths?: Record<number, Float64Array>;
  window: Window;
  /** The Hessian's eigenvalues along the axes, or the share of the paths' variance along each. */
  curvatures?: [number, number];
  shares?: [number, number];
}

export interface Prepared {
  data: Record<string, Float64Array>;
  validation?: Record<string, Float64Array>;
  scales: Record<string, { mean: number; deviation: number }>;
}

export interface FormulaNames {
  variables: string[];
  /** Whether a scene has to list these variables, since they are of no usual family. */
  needsList: boolean;
  /** The other names, each with its label. */
  constants: Record<string, string>;
}

/** A formula as it was written. `joins` has the sign before each part of a sum or product. */
export interface Syntax {
  kind: "number" | "name" | "sum" | "product" | "negation" | "power" | "call";
  text: string;
  joins: string;
  parts: Syntax[];
}

/** A matrix comes as its lower triangle, row after row, and a gradient after the value. */
export type Product = "value" | "gradient" | "hessian" | "gauss-newton";

/** Operands come before their users. Inputs are numbered: variables, then columns and the target, or constants. */
export interface Expressions {
  /** Each node's operation and operands. */
  nodes: [operation: string, ...operands: number[]][];
  /** For each node: a literal's value, or an input's number. */
  values: Float64Array;
  outputs: number[];
}

export interface Slider {
  min: number;
  max: number;
  scale: "linear" | "log" | "near-one";
}

export interface Parameter {
  key: string;
  label: string;
  /** MathML, or empty. */
  symbol: string;
  /** What a method's rule calls it, or empty. */
  nameInRules: string;
  help: string;
  type: "real" | "integer" | "flag" | "choice" | "reals" | "integers";
  /** The values it takes, in words. */
  valid: string;
  choices: string[];
  schedulable: boolean;
  /** In a schedule: a value of the thing that is scheduled. */
  isLevel: boolean;
  slider: Slider;
  default?: number | boolean | string;
}

export interface CatalogueEntry {
  key: string;
  name: string;
  parameters: Parameter[];
}

export interface RuleLine {
  text: string;
  /** MathML for the name that it sets, and for each term of its formula. */
  target: string;
  symbols: string[];
  caption: string;
  /** `key=value` if the line depends on a setting. */
  when: string;
}

export interface Method extends CatalogueEntry {
  family: string;
  summary: string;
  source: string;
  stepSize: "required" | "one" | "searched" | "own";
  /** Whether each run has a `rule` of its own. */
  isTyped: boolean;
  /** Whether its rule works as typed text, with `typedForm` in place of any branches. */
  canBeTyped: boolean;
  typedForm: string;
  takesSearch: boolean;
  needsLeastSquares: boolean;
  rule: RuleLine[];
}

export interface StepRule extends CatalogueEntry {
  equation: string;
}

export interface Catalogue {
  methods: Method[];
  schedules: StepRule[];
  searches: StepRule[];
  stepSize: Parameter;
  /** What every schedule takes. */
  timing: Parameter[];
  batch: Parameter[];
  /** What a challenge asks. */
  goal: Parameter[];
  view: Parameter[];
  panels: string[];
  controls: string[];
  series: string[];
  axes: string[];
}

export interface Preset {
  key: string;
  name: string;
  group: string;
  note: string;
  scene: Scene;
}
