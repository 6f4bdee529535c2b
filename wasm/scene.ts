import type { Control, Goal, Run, ViewOptions } from "./generated/catalogue.ts";

export type { Axis, Batch, Control, LineSearch, Panel, Run, Schedule, Series } from "./generated/catalogue.ts";

export type Numbers = readonly number[] | Float64Array;

/** `[xmin, xmax, ymin, ymax]` */
export type Window = readonly [number, number, number, number];

export interface FormulaProblem {
  kind: "formula";
  formula: string;
  variables?: readonly string[];
  constants?: Readonly<Record<string, number>>;
}

/** ½θᵀQθ − bᵀθ − c */
export interface QuadraticProblem {
  kind: "quadratic";
  Q: readonly Numbers[];
  b?: Numbers;
  c?: number;
}

/** ½θᵀΛθ, where Λ holds the `spectrum`; or if `turned`, the same bowl with every axis askew. */
export interface SpectralProblem {
  kind: "quadratic";
  spectrum: Numbers | { dimension: number; min: number; max: number; spacing?: "log" | "even" };
  turned?: boolean;
}

export type Columns = Readonly<Record<string, Numbers>>;

interface OnRows {
  target?: string;
  loss?: "squared" | "half-squared" | "logistic";
  reduction?: "mean" | "sum";
  validation?: Columns;
}

export interface FitProblem extends OnRows {
  kind: "fit";
  /** A formula in the parameters and the names of columns. */
  model: string;
  parameters: readonly string[];
  data: Columns;
}

export interface MadeUpData {
  make: "moons" | "circles" | "xor" | "spiral" | "wave";
  rows?: number;
  validationRows?: number;
  noise?: number;
  seed?: number;
}

/** A multilayer perceptron with one output. */
export interface NetworkProblem<Data = Columns | MadeUpData> extends OnRows {
  kind: "network";
  /** The width of each hidden layer. */
  hidden: readonly number[];
  activation?: "tanh" | "relu" | "sigmoid";
  /** By default, every column but the target. */
  inputs?: readonly string[];
  data: Data;
}

export type Problem = FormulaProblem | QuadraticProblem | SpectralProblem | FitProblem | NetworkProblem;

/** A problem with rows, once its defaults are written out. */
export type DataProblem = FitProblem | NetworkProblem<Columns>;

export type PlaneKind = "coordinates" | "hessian" | "paths";

/** A number to vary, and over what. Whatever is left out is chosen to suit the run. */
export interface SweepAxis {
  /** A path from the run, such as `lr`, `beta`, `batch.size` or `lr.k`; or `constants.a` or `start.x`. */
  key: string;
  from?: number;
  to?: number;
  scale?: "linear" | "log" | "near-one";
}

/** How a figure shows its scene. Nothing here changes a number. */
export interface View extends ViewOptions {
  window?: Window;
  /** With more than two variables: the plane that the map shows. */
  plane?: PlaneKind;
  /** The indices of the two variables in a plane of `coordinates`. */
  axes?: readonly [number, number];
  /** The controls of an embedded figure. A setting of the runs, such as `lr` or `runs[1].beta`, gets a slider. */
  controls?: readonly (Control | (string & {}))[];
  /** The axes and colouring of the hyperparameter map. */
  sweep?: { x?: SweepAxis; y?: SweepAxis; color?: "steps" | "loss" };
  caption?: string;
  /** What a screen reader says of the picture, in place of the generated description. */
  alt?: string;
  /** The `[min, max]` of a constant's slider. */
  sliders?: Readonly<Record<string, readonly [number, number]>>;
}

/** Makes a scene homework. */
export interface Challenge extends Goal {
  /** The index of the run that is judged. The default is 0. */
  run?: number;
  /** What a student may change, such as `lr`, `beta`, `method` or `start`. */
  editable: readonly string[];
  student?: string;
}

/** One experiment. The same scene always gives the same numbers. */
export interface Scene {
  version: 1;
  problem: Problem;
  start: Numbers;
  steps: number;
  runs: readonly Run[];
  tolerance?: number;
  seed?: number;
  view?: View;
  challenge?: Challenge;
}

/** A network or a spectrum has a start of its own, so its scene may leave that out. */
export type SceneInput = Omit<Scene, "start"> & { start?: Numbers };
