import type { Curve, RuleLine } from "./replies.ts";
import type { QuadraticProblem, Run } from "./scene.ts";

/** A number, or null where it is not finite. */
export type Measure = number | null;

export interface Outcome {
  headline: string;
  /** Why, in this run's numbers. */
  reason: string;
  isTroubled: boolean;
}

export interface Remedy {
  label: string;
  run: Run;
  start: number[];
}

/** The Hessian's eigenvalues, rising; none if it is not finite. */
export interface Curvature {
  values: number[];
  /** The eigenvectors of the first and the last. */
  flattest?: number[];
  steepest?: number[];
  /** 2/λmax */
  stepLimit?: number;
  kappa?: number;
  axisRatio?: number;
}

/** A line of the update rule, and the same in MathML with a step's numbers. */
export interface WorkedLine extends Omit<RuleLine, "when"> {
  numbers: string[];
  result: string;
  inputs: Record<string, number[]>;
  values: number[];
}

export interface DescentTest {
  direction: number[];
  gradient: number[];
  /** sᵀ∇J */
  slope: Measure;
  /** Between s and −∇J, in degrees. */
  angle: Measure;
}

export interface Step extends DescentTest {
  wasTaken: boolean;
  from: number[];
  move: number[];
  lr: number;
  lines: WorkedLine[];
  /** Moves that add up to the step. */
  parts: { name: string; move: number[] }[];
  /** Another place where the gradient was taken. */
  probe?: { name: string; move: number[]; gradient: number[] };
  /** Sets of corners, before the step and after it; and points that were tried. */
  outlines?: { name: string; moves: number[][] }[];
  tried?: { name: string; moves: number[][] }[];
  /** The step size of each coordinate. */
  rates?: number[];
  /** The quadratic whose flat point the step aims at. */
  model?: { problem: QuadraticProblem; levels: number[]; aim: number[] };
  /** This batch's rows and gradient, those that others could give, and their mean. */
  batch?: { rows: number[]; gradient: number[]; draws: number[][]; mean: number[] };
}

export interface Trial {
  alpha: number;
  value: Measure;
}

/** φ(α) from 0 to `reach`. */
export interface Line extends Curve, DescentTest {
  loss: number;
  reach: number;
  /** The heights at `reach` of the tangent and of the line of sufficient decrease. */
  tangentEnd: number;
  armijoEnd?: number;
  trials: Trial[];
  acceptable: [number, number][];
  choice?: Trial;
}

/** A quadratic's flattest and steepest axes. Along each, J is ½·curvature·z² − pull·z. */
export interface Modes {
  modes: { curvature: number; pull: number; centre: Measure; predicted: Measure; measured: Measure }[];
  z: Record<number, Float64Array>;
  errors: Record<number, Float64Array>;
}
