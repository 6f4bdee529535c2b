import type { Box, Point } from "../draw/shapes.ts";

/** Radians. With both 0, the camera looks straight down and sees the contour map. */
export interface Pose {
  turn: number;
  tilt: number;
}

/** An orthographic view of a block whose base is `box` and whose coordinates run from 0 to 1. */
export class Camera {
  /** Screen x, screen y and depth, each as weights on (u, v, height, 1). */
  readonly rows: [number[], number[], number[]];

  constructor(box: Box, { turn, tilt }: Pose) {
    const { width, height } = box;
    const tall = 0.55 * Math.min(width, height);
    const [cosTurn, sinTurn, cosTilt, sinTilt] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
    const across = [width * cosTurn, -height * sinTurn, 0];
    const away = [width * sinTurn, height * cosTurn];
    const down = [...away.map((weight) => -weight * cosTilt), -tall * sinTilt];
    const depth = [...away.map((weight) => weight * sinTilt), -tall * cosTilt];
    const span = (weights: number[]) => weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
    // Shrunk until the whole block fits, with room for labels once it is tilted.
    const fit = Math.min(width / span(across), height / span(down)) * (1 - 0.06 * sinTilt);
    const centred = (weights: number[], scale: number, middle: number) => {
      const scaled = weights.map((weight) => weight * scale);
      return [...scaled, middle - scaled.reduce((sum, weight) => sum + weight / 2, 0)];
    };
    this.rows = [
      centred(across, fit, box.left + width / 2),
      centred(down, fit, box.top + height / 2),
      centred(depth, 1.9 / span(depth), 0),
    ];
  }

  project(u: number, v: number, height: number): Point {
    const apply = ([a = 0, b = 0, c = 0, d = 0]: number[]) => a * u + b * v + c * height + d;
    return [apply(this.rows[0]), apply(this.rows[1])];
  }
}
