import { ticks } from "d3-array";
import type { Window } from "../../wasm/scene.ts";
import { formatNumber, superscript } from "./format.ts";
import { roundTo, clamp } from "./scale.ts";
import { line, text, type Box, type Point, type Shape, type Size } from "./shapes.ts";
import type { Theme } from "./theme.ts";

/** A window of the plane, shown in a box of pixels. */
export class Frame {
  constructor(
    readonly box: Box,
    readonly window: Window,
  ) {}

  /** The smallest frame round `window` that has one scale on both axes. */
  static undistorted(box: Box, [xMin, xMax, yMin, yMax]: Window): Frame {
    const unit = Math.max((xMax - xMin) / box.width, (yMax - yMin) / box.height);
    const padX = (unit * box.width - (xMax - xMin)) / 2;
    const padY = (unit * box.height - (yMax - yMin)) / 2;
    return new Frame(box, [xMin - padX, xMax + padX, yMin - padY, yMax + padY]);
  }

  x(value: number): number {
    return this.box.left + ((value - this.window[0]) / (this.window[1] - this.window[0])) * this.box.width;
  }

  y(value: number): number {
    return this.box.top + ((this.window[3] - value) / (this.window[3] - this.window[2])) * this.box.height;
  }

  place(x: number, y: number): Point {
    return [this.x(x), this.y(y)];
  }

  /** A vector's first two coordinates, in pixels. */
  move(vector: ArrayLike<number>): Point {
    const [width, height] = this.pixel;
    return [(vector[0] ?? 0) / width, -(vector[1] ?? 0) / height];
  }

  valueAt([x, y]: Point): Point {
    const [width, height] = this.pixel;
    return [this.window[0] + (x - this.box.left) * width, this.window[3] - (y - this.box.top) * height];
  }

  /** The value under a pointer, without digits finer than a pixel. */
  roundValueAt(at: Point): Point {
    const [x, y] = this.valueAt(at);
    return [roundTo(x, this.pixel[0]), roundTo(y, this.pixel[1])];
  }

  /** The size of a pixel along each axis. */
  get pixel(): Point {
    return [(this.window[1] - this.window[0]) / this.box.width, (this.window[3] - this.window[2]) / this.box.height];
  }

  /** Pairs of values as pairs of pixels, held within what a canvas can draw. */
  placeAll(values: ArrayLike<number>): Float32Array {
    const points = new Float32Array(values.length);
    for (let at = 0; at < values.length; at += 2) {
      points[at] = this.x(values[at] ?? NaN);
      points[at + 1] = clamp(this.y(values[at + 1] ?? NaN), -1e5, 1e5);
    }
    return points;
  }
}

export function boxWithin({ width, height }: Size, left = 46, top = 8, right = 10, bottom = 22): Box {
  return { left, top, width: Math.max(1, width - left - right), height: Math.max(1, height - top - bottom) };
}

/** A range with some room at each end, even if it is a single value. */
export function padded(low: number, high: number, share = 0.06): [number, number] {
  if (!(low <= high && high - low < Infinity)) return [0, 1];
  const room = high - low > 1e-13 * Math.abs(high) ? (high - low) * share : Math.abs(high) * 0.1 || 1;
  return [low - room, high + room];
}

export interface AxisOptions {
  xName?: string;
  yName?: string;
  /** The frame's y is a power of ten. */
  isLog?: boolean;
  wholeX?: boolean;
  grid?: boolean;
}

function labelled(low: number, high: number, count: number): [number, string][] {
  const digits = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low))) + 3;
  return ticks(low, high, Math.max(2, count)).map((value) => [value, formatNumber(value, Math.min(17, digits))]);
}

export function axes(
  frame: Frame,
  { colors }: Theme,
  { xName, yName, isLog, wholeX, grid }: AxisOptions = {},
): Shape[] {
  const { left, top, width, height } = frame.box;
  const [xMin, xMax, yMin, yMax] = frame.window;
  const bottom = top + height;
  const style = { color: colors.muted };
  const rules = [left, top, left, bottom, left + width, bottom];
  const shapes: Shape[] = [];
  const nameRoom = xName ? 7 * xName.length + 16 : 0;
  for (const [value, label] of labelled(xMin, xMax, width / 80)) {
    const x = frame.x(value);
    if (wholeX && !Number.isInteger(value)) continue;
    rules.push(NaN, NaN, x, bottom, x, bottom + 4);
    if (x + 3.5 * label.length < left + width - nameRoom + 8)
      shapes.push(text([x, bottom + 13], label, { ...style, align: "center" }));
  }
  for (const [value, label] of labelled(
    yMin,
    yMax,
    Math.min(height / (height > 300 ? 80 : 44), isLog ? yMax - yMin : Infinity),
  )) {
    const y = frame.y(value);
    if (isLog && !Number.isInteger(value)) continue;
    rules.push(NaN, NaN, left - 4, y, grid ? left + width : left, y);
    const words = isLog ? (Math.abs(value) < 3 ? formatNumber(10 ** value) : `10${superscript(value)}`) : label;
    // A label too long for the margin goes inside.
    const fits = 7.4 * words.length < left - 4;
    if (yName && y < top + 22) continue;
    shapes.push(
      fits
        ? text([left - 7, y], words, { ...style, align: "right" })
        : text([left + 4, y], words, { ...style, halo: colors.paper }),
    );
  }
  const name = { color: colors.ink, bold: true, align: "right" } as const;
  if (xName) shapes.push(text([left + width, bottom + 13], xName, name));
  const isLong = yName && 8 * yName.length > left;
  if (isLong) shapes.push(text([left + 5, top + 9], yName, { ...name, align: "left", halo: colors.paper }));
  else if (yName) shapes.push(text([left - 7, top + 7], yName, name));
  return [line(rules, { color: colors.rule, width: 1 }), ...shapes];
}
